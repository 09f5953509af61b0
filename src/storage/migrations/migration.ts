import type { CreateTableBuilder } from "kysely";
import type { Db, Dialect } from "../database.ts";

export interface Migration {
  name: string;
  up(db: Db, dialect: Dialect): Promise<void>;
}

type Column =
  "text" | "text?" | "integer" | "integer?" | "real" | "real?" | "blob" | "blob?" | "seq" | "flag" | "empty";

interface TableKeys {
  unique?: string[][];
  indexes?: string[][];
}

/**
 * Creates a table on either driver. "?" allows null; "seq" is the primary key, counting up and never reused;
 * "flag" defaults to 0 and "empty" to "".
 */
export async function createTable(
  { db, dialect }: { db: Db; dialect: Dialect },
  table: string,
  columns: Record<string, Column>,
  { unique = [], indexes = [] }: TableKeys = {},
): Promise<void> {
  const sqlite = dialect === "sqlite";
  const types = {
    text: "text",
    integer: "integer",
    real: "double precision",
    blob: sqlite ? "blob" : "bytea",
  } as const;
  let builder: CreateTableBuilder<string, string> = db.schema.createTable(table);
  for (const [name, kind] of Object.entries(columns)) {
    if (kind === "seq" && sqlite) builder = builder.addColumn(name, "integer", (c) => c.primaryKey().autoIncrement());
    else if (kind === "seq") builder = builder.addColumn(name, "serial", (c) => c.primaryKey());
    else if (kind === "flag") builder = builder.addColumn(name, "integer", (c) => c.notNull().defaultTo(0));
    else if (kind === "empty") builder = builder.addColumn(name, "text", (c) => c.notNull().defaultTo(""));
    else {
      const type = types[kind.replace("?", "") as keyof typeof types];
      builder = builder.addColumn(name, type, (c) => (kind.endsWith("?") ? c : c.notNull()));
    }
  }
  await builder.execute();
  for (const key of [...unique, ...indexes]) {
    const index = db.schema
      .createIndex(`${table}_by_${key.join("_")}`)
      .on(table)
      .columns(key);
    await (unique.includes(key) ? index.unique() : index).execute();
  }
}
