import { createTable, type Migration } from "./migration.ts";

export const core: Migration = {
  name: "core",
  async up(db, dialect) {
    const on = { db, dialect };
    const ofRun = { seq: "seq", thread: "text", run: "text" } as const;
    await createTable(
      on,
      "threads",
      {
        id: "text",
        title: "text",
        workspace: "text",
        created: "text",
        updated: "text",
        private: "text?",
        tainted: "text?",
        cleared: "flag",
      },
      { unique: [["id"]] },
    );
    await createTable(
      on,
      "transcript",
      { ...ofRun, id: "text", role: "text", content: "text", details: "text", at: "text" },
      { unique: [["thread", "id"]], indexes: [["thread", "seq"]] },
    );
    await createTable(
      on,
      "notes",
      { seq: "seq", thread: "text", message: "text", source: "text", ref: "text?", text: "text" },
      { indexes: [["thread", "message"]] },
    );
    await createTable(
      on,
      "runs",
      {
        seq: "seq",
        id: "text",
        thread: "text",
        graph: "text",
        workspace: "text",
        request: "text",
        status: "text",
        text: "empty",
        error: "text?",
        started: "text",
        finished: "text?",
      },
      { unique: [["id"]], indexes: [["thread", "seq"]] },
    );
    await createTable(on, "events", { ...ofRun, type: "text", body: "text" }, { indexes: [["run", "seq"]] });
    await createTable(
      on,
      "journal",
      {
        ...ofRun,
        call: "text",
        name: "text",
        args: "text",
        decision: "text",
        outcome: "text",
        result: "empty",
        acts: "flag",
        host: "text?",
        at: "text",
      },
      { unique: [["run", "call"]], indexes: [["call"]] },
    );
    await createTable(
      on,
      "changes",
      {
        ...ofRun,
        workspace: "text",
        kind: "text",
        path: "text",
        target: "text?",
        copy: "text?",
        bytes: "real?",
        digest: "text?",
        state: "text",
        at: "text",
      },
      { indexes: [["run", "seq"]] },
    );
    await createTable(
      on,
      "approvals",
      {
        ...ofRun,
        id: "text",
        call: "text",
        workspace: "text",
        binding: "text",
        request: "text",
        decision: "text?",
        reason: "text?",
        at: "text",
      },
      { unique: [["id"], ["run", "binding"]], indexes: [["thread"]] },
    );
    await createTable(
      on,
      "saved_approvals",
      { workspace: "text", rule: "text", at: "text" },
      { unique: [["workspace", "rule"]] },
    );
    await createTable(on, "leases", { key: "text", owner: "text" }, { unique: [["key"]] });
    await createTable(on, "kv", { key: "text", value: "text" }, { unique: [["key"]] });
    // On PostgreSQL the official checkpointer keeps its own tables.
    if (dialect !== "sqlite") return;
    await createTable(
      on,
      "checkpoints",
      {
        seq: "seq",
        thread: "text",
        namespace: "text",
        id: "text",
        parent: "text?",
        type: "text",
        checkpoint: "blob",
        metadata: "blob",
      },
      { unique: [["thread", "namespace", "id"]] },
    );
    await createTable(
      on,
      "checkpoint_values",
      { thread: "text", namespace: "text", key: "text", type: "text", value: "blob" },
      { unique: [["thread", "namespace", "key"]] },
    );
    await createTable(
      on,
      "checkpoint_writes",
      {
        thread: "text",
        namespace: "text",
        checkpoint: "text",
        task: "text",
        task_path: "text",
        position: "integer",
        channel: "text",
        type: "text",
        value: "blob",
      },
      { unique: [["thread", "namespace", "checkpoint", "task", "position"]] },
    );
  },
};
