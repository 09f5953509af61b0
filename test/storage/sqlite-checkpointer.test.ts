import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { validate } from "@langchain/langgraph-checkpoint-validation";
import { openSqlite } from "../../src/storage/sqlite.ts";

const home = fs.mkdtempSync(path.join(os.tmpdir(), "steward-test-"));
const database = await openSqlite(home);

validate({
  checkpointerName: "steward-sqlite",
  createCheckpointer: () => database.checkpointer,
  async destroyCheckpointer() {
    for (const table of ["checkpoints", "checkpoint_values", "checkpoint_writes"])
      await database.db.deleteFrom(table).execute();
  },
  async afterAll() {
    await database.close();
    fs.rmSync(home, { recursive: true });
  },
});
