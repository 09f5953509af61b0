import fs from "node:fs";
import path from "node:path";
import Sqlite from "better-sqlite3";
import { sql } from "kysely";
import { expect, test } from "vitest";
import { MIGRATIONS } from "../../src/storage/migrate.ts";
import { databaseFile, openSqlite } from "../../src/storage/sqlite.ts";
import { storeOn } from "../../src/storage/store.ts";
import { modelServer, script } from "../support/model-server.ts";
import { user } from "../support/user.ts";

const next = (up) => [...MIGRATIONS, { name: "next", up }];
const addTable = (db) => sql`create table extra (x text)`.execute(db);

async function homeWithValue(migrations) {
  const me = user();
  const store = storeOn(await openSqlite(me.home, migrations));
  await store.kv.set("kept", 7);
  await store.close();
  return me;
}

test("a migration is preceded by a backup that opens in the old format", async () => {
  const { home } = await homeWithValue();
  const store = storeOn(await openSqlite(home, next(addTable)));
  expect(await store.kv.get("kept")).toBe(7);
  await store.close();

  fs.copyFileSync(path.join(home, "backups", `steward-format-${MIGRATIONS.length}.db`), databaseFile(home));
  const restored = storeOn(await openSqlite(home));
  expect(await restored.kv.get("kept")).toBe(7);
  await restored.close();
});

test("a migration that fails leaves nothing of itself", async () => {
  const { home } = await homeWithValue();
  const failing = next(async (db) => {
    await addTable(db);
    throw new Error("halfway");
  });
  await expect(openSqlite(home, failing)).rejects.toThrow("halfway");
  const database = await openSqlite(home, next(addTable));
  expect(await storeOn(database).kv.get("kept")).toBe(7);
  await database.close();
});

test("a newer database is refused untouched", async () => {
  const { home, steward } = await homeWithValue(next(addTable));
  const before = fs.readFileSync(databaseFile(home));
  const { code, stderr } = await steward(["threads", "list"]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/newer Steward.*Upgrade/s)]);
  expect(fs.readFileSync(databaseFile(home)).equals(before)).toBe(true);
});

test("a damaged database is named, with a remedy, and left as it is", async () => {
  const { home, steward } = await homeWithValue();
  const damaged = fs.readFileSync(databaseFile(home)).fill(0xab, 100, 9000);
  fs.writeFileSync(databaseFile(home), damaged);
  const { code, stderr } = await steward(["run", "hi"]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/damaged.*recover/s)]);
  expect(fs.readFileSync(databaseFile(home)).equals(damaged)).toBe(true);
});

test("a full disk fails the run plainly, and the thread goes on once there is room", async () => {
  const model = await modelServer(script("first", "a long reply ".repeat(300), "third"));
  const { services, run } = await user({ models: [model] }).app();
  await run("one");
  await sql`vacuum`.execute(services.store.db);
  await sql`pragma max_page_count = 1`.execute(services.store.db);
  const full = await run("two").then(
    ({ end }) => end.error,
    (error) => error.message,
  );
  expect(full).toMatch(/disk is full/);

  await sql`pragma max_page_count = 100000`.execute(services.store.db);
  expect((await run("three")).end.status).toBe("done");
  expect(JSON.stringify(model.requests.at(-1))).toMatch(/one.*first.*three/);
});

test("a clock set back loses no message", async () => {
  const model = await modelServer();
  const me = user({ models: [model] });
  const daysAgo = (days) => ({
    NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(`const now = Date.now; Date.now = () => now() - ${days} * 864e5; globalThis.Date = class extends Date { constructor(...given) { super(...(given.length ? given : [Date.now()])); } }`)}`,
  });
  const warned = [];
  for (const days of [0, 1, 2]) {
    const { stderr } = await me.steward(["run", "--thread", "t", `note-${days}`], { env: daysAgo(days) });
    warned.push(/clock/.test(stderr));
  }
  expect(warned).toEqual([false, true, true]);
  expect(JSON.stringify(model.requests.at(-1))).toMatch(/note-0.*note-1.*note-2/);
});

test("only the latest checkpoint of a finished thread is kept, in a home that is private", async () => {
  const me = user({ models: [await modelServer()] });
  const { run } = await me.app();
  for (const text of ["a", "b", "c"]) await run(text);
  const file = new Sqlite(databaseFile(me.home), { readonly: true });
  expect(file.prepare("select count(*) from checkpoints").pluck().get()).toBe(1);
  file.close();
  expect(fs.statSync(me.home).mode & 0o777).toBe(0o700);
});

test("a hold that the disk would not release ends once it can be written again", async () => {
  const database = await openSqlite(user().home);
  const store = storeOn(database);
  const release = await store.leases.take("thread:t");
  await sql`pragma query_only = on`.execute(database.db);
  await release();
  expect(await store.leases.held("thread:")).toEqual(["thread:t"]);
  await sql`pragma query_only = off`.execute(database.db);
  await store.leases.take("thread:t");
  await store.close();
});
