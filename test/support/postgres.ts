import { randomBytes } from "node:crypto";
import pg from "pg";
import { describe, onTestFinished, test } from "vitest";

const server = process.env.STEWARD_TEST_POSTGRES;

/** Runs one statement on the database at `address`, and gives its rows. */
export async function query(address, text, values) {
  const client = new pg.Client(address);
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** Ends the sessions that hold an advisory lock outside a transaction, as a restart of the server or a cut cable would. */
export const cutPresences = (address) =>
  query(
    address,
    `select pg_terminate_backend(pid, 10000) from pg_locks join pg_stat_activity using (pid)
     where locktype = 'advisory' and datname = current_database() and state = 'idle'`,
  );

/** The address of an empty database that lasts for one test. Call it first, so that it is dropped last. */
export async function scratchDatabase() {
  const name = `steward_test_${randomBytes(6).toString("hex")}`;
  await query(server, `create database ${name}`);
  onTestFinished(() => query(server, `drop database ${name} with (force)`));
  return Object.assign(new URL(server), { pathname: `/${name}` }).href;
}

/** A group of tests that need a server. Without one it says that they were skipped. */
export function onPostgres(name, define) {
  if (server) return describe(`${name}, on PostgreSQL`, define);
  const notice = `Skipped: ${name}, on PostgreSQL. To include it: scripts/with-postgres.sh npm test`;
  process.stderr.write(`${notice}\n`);
  return test.skip(notice, () => {});
}

/** Defines the tests once for each driver. `await settings()` gives the configuration of a fresh database. */
export function onBothDrivers(name, define) {
  describe(`${name}, on SQLite`, () => define(async () => ({})));
  onPostgres(name, () => define(async () => ({ database: await scratchDatabase() })));
}
