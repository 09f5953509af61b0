import type { Db } from "./database.ts";

/** Small JSON values that outlive a process, such as what was learnt about a model. */
export class KeyValues {
  readonly #db: Db;

  constructor(db: Db) {
    this.#db = db;
  }

  async get<T>(key: string): Promise<T | undefined> {
    const row = await this.#db.selectFrom("kv").select("value").where("key", "=", key).executeTakeFirst();
    return row && JSON.parse(row.value);
  }

  async set(key: string, content: unknown): Promise<void> {
    const value = JSON.stringify(content);
    await this.#db
      .insertInto("kv")
      .values({ key, value })
      .onConflict((c) => c.column("key").doUpdateSet({ value }))
      .execute();
  }

  async delete(key: string): Promise<void> {
    await this.#db.deleteFrom("kv").where("key", "=", key).execute();
  }
}
