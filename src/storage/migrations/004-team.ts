import { createTable, type Migration } from "./migration.ts";

export const team: Migration = {
  name: "team",
  async up(db, dialect) {
    const on = { db, dialect };
    await createTable(
      on,
      "board",
      { seq: "seq", thread: "text", run: "text", key: "text", version: "integer", value: "text" },
      { unique: [["run", "key"]] },
    );
    await createTable(
      on,
      "deliveries",
      { seq: "seq", run: "text", thread: "text", job: "text?", owner: "text?" },
      { indexes: [["thread", "seq"]] },
    );
    await createTable(on, "departed", { owner: "text" }, { unique: [["owner"]] });
  },
};
