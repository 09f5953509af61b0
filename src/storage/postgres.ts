import { Kysely, PostgresDialect, sql } from "kysely";
import pg from "pg";
import type { Database, Db } from "./database.ts";
import { migrate } from "./migrate.ts";
import type { Migration } from "./migrations/migration.ts";
import { CHECKPOINTS, PostgresCheckpointer } from "./postgres-checkpointer.ts";
import { Client, SCHEMA, settingsFor, unreachable } from "./postgres-client.ts";
import { PostgresPresence } from "./postgres-presence.ts";
import type { Tables } from "./tables.ts";

const BACKUP = `${SCHEMA}_format_`;

async function tablesIn(db: Db, schema: string): Promise<string[]> {
  const { rows } = await sql<{ name: string }>`
    select tablename as name from pg_tables where schemaname = ${schema}`.execute(db);
  return rows.map(({ name }) => name);
}

async function versionOf(db: Db): Promise<number> {
  if (!(await tablesIn(db, SCHEMA)).includes("migrations")) return 0;
  return (await db.selectFrom("migrations").select("number").execute()).length;
}

/** A transaction that only one process at a time can be in. */
const exclusively = (db: Db, work: (db: Db) => Promise<void>): Promise<void> =>
  db.transaction().execute(async (alone) => {
    await sql`select pg_advisory_xact_lock(hashtext('steward:setup'))`.execute(alone);
    await work(alone);
  });

/** Copies every table into the schema steward_format_N. */
async function backUp(db: Db, version: number): Promise<void> {
  if ((await versionOf(db)) > version) return;
  const copy = BACKUP + version;
  await db.schema.dropSchema(copy).ifExists().cascade().execute();
  await db.schema.createSchema(copy).execute();
  for (const table of await tablesIn(db, SCHEMA))
    await sql`create table ${sql.id(copy, table)} as table ${sql.id(SCHEMA, table)}`.execute(db);
}

export async function backupSchemas(db: Db): Promise<string[]> {
  const { rows } = await sql<{ name: string }>`
    select nspname as name from pg_namespace where starts_with(nspname, ${BACKUP})`.execute(db);
  return rows.map(({ name }) => `PostgreSQL: ${name}`);
}

/** Frees the space of deleted rows for reuse. The server's log and its backups are out of Steward's reach. */
async function vacuum(db: Db): Promise<void> {
  for (const schema of [SCHEMA, CHECKPOINTS])
    for (const table of await tablesIn(db, schema)) await sql`vacuum ${sql.id(schema, table)}`.execute(db);
}

/** Hands out no connection to a process whose runs were given to another. */
function fenced(pool: pg.Pool, presence: PostgresPresence, address: string): pg.Pool {
  const connect = async (): Promise<pg.PoolClient> => {
    try {
      await presence.ensure();
      return await pool.connect();
    } catch (error) {
      throw unreachable(address, error);
    }
  };
  const query = (text: string, values?: unknown[]) => presence.ensure().then(() => pool.query(text, values));
  return { connect, query, end: () => pool.end() } as pg.Pool;
}

export async function openPostgres(address: string, migrations?: Migration[]): Promise<Database> {
  let opened: pg.Pool | undefined;
  try {
    const settings = settingsFor(address);
    // An idle connection that breaks is dropped, and the next query opens another.
    opened = new pg.Pool({ ...settings, Client }).on("error", () => {});
    const presence = new PostgresPresence(opened, settings);
    const pool = fenced(opened, presence, address);
    const db = new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) });
    const checkpointer = new PostgresCheckpointer(pool);

    await exclusively(db, async (alone) => {
      await alone.schema.createSchema(SCHEMA).ifNotExists().execute();
      await checkpointer.setup();
    });
    await migrate(
      {
        db,
        dialect: "postgres",
        version: versionOf,
        exclusively: (work) => exclusively(db, work),
        backUp: (version) => exclusively(db, (alone) => backUp(alone, version)),
      },
      migrations,
    );
    return {
      db,
      dialect: "postgres",
      checkpointer,
      presence,
      // A commit is durable already. What must be made sure of before an action is that the run is still ours.
      flush: () => presence.verify(),
      scrub: () => vacuum(db),
      async close() {
        await db.destroy();
        await presence.close();
      },
    };
  } catch (error) {
    await opened?.end();
    throw unreachable(address, error);
  }
}
