import { createTable, type Migration } from "./migration.ts";

const labels = { private: "flag", tainted: "flag" } as const;

export const daily: Migration = {
  name: "daily",
  async up(db, dialect) {
    await createTable(
      { db, dialect },
      "tasks",
      {
        seq: "seq",
        id: "text",
        title: "text",
        owner: "empty",
        due: "empty",
        source: "empty",
        line: "integer?",
        quote: "empty",
        done: "flag",
        sent: "flag",
        thread: "empty",
        created: "text",
        ...labels,
      },
      { unique: [["id"]] },
    );
    await createTable(
      { db, dialect },
      "schedules",
      {
        seq: "seq",
        id: "text",
        kind: "text",
        text: "text",
        graph: "text",
        cron: "text?",
        timezone: "text",
        next: "text",
        paused: "flag",
        workspace: "text",
        rights: "text",
        thread: "empty",
        ...labels,
      },
      { unique: [["id"]] },
    );
    await createTable(
      { db, dialect },
      "inbox",
      {
        seq: "seq",
        id: "text",
        schedule: "text",
        kind: "text",
        title: "text",
        text: "empty",
        status: "text",
        thread: "empty",
        due: "text",
        at: "text",
        late: "flag",
        read: "flag",
        announced: "flag",
        private: "flag",
        local_only: "flag",
      },
      { unique: [["id"]], indexes: [["status"], ["announced"]] },
    );
  },
};
