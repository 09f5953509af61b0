import { sql } from "kysely";
import { createTable, type Migration } from "./migration.ts";

/** The index only says which memories hold a term. Ranking is in memory/rank.ts, the same on both drivers. */
const TERM_INDEX = {
  sqlite: [
    `create virtual table memory_index using fts5(terms, content=memories, content_rowid=seq, detail=none,
      columnsize=0, tokenize="ascii tokenchars '+#_'")`,
    // Otherwise a deleted term stays in the file until its segment happens to be merged.
    "insert into memory_index(memory_index, rank) values ('secure-delete', 1)",
    `create trigger memory_added after insert on memories begin
      insert into memory_index(rowid, terms) values (new.seq, new.terms); end`,
    `create trigger memory_erased after delete on memories begin
      insert into memory_index(memory_index, rowid, terms) values ('delete', old.seq, old.terms); end`,
  ],
  postgres: ["create index memory_index on memories using gin (string_to_array(terms, ' ')) with (fastupdate = off)"],
};

export const memory: Migration = {
  name: "memory",
  async up(db, dialect) {
    const on = { db, dialect };
    await createTable(
      on,
      "memories",
      {
        seq: "seq",
        id: "text",
        kind: "text",
        text: "text",
        speaker: "text?",
        date: "text",
        source: "text",
        thread: "text?",
        saved: "flag",
        private: "flag",
        tainted: "flag",
        newer: "text?",
        superseded: "flag",
        terms: "text",
      },
      { unique: [["id"]], indexes: [["thread", "seq"], ["kind", "seq"], ["newer"]] },
    );
    for (const statement of TERM_INDEX[dialect]) await sql.raw(statement).execute(db);
    await createTable(
      on,
      "memory_vectors",
      { memory: "integer", model: "text", vector: "blob" },
      { unique: [["memory"]] },
    );
    await createTable(
      on,
      "memory_backlog",
      { thread: "text", mined: "integer", due: "text?", failures: "flag" },
      { unique: [["thread"]], indexes: [["due"]] },
    );
    await createTable(
      on,
      "ratings",
      { run: "text", thread: "text", rating: "text?", reason: "text?", judged: "real?" },
      { unique: [["run"]] },
    );
    await createTable(
      on,
      "lessons",
      {
        seq: "seq",
        id: "text",
        type: "text",
        task: "text",
        text: "text",
        origin: "text",
        status: "text",
        trial: "text",
        at: "text",
      },
      { unique: [["id"]] },
    );
  },
};
