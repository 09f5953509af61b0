import { parse } from "node:path";
import { StewardError } from "../src/core/errors.ts";
import { t } from "../src/core/locale.ts";
import type { GraphEntry, Services } from "../src/services.ts";
import { workflowShelf } from "../src/workflows/as-tools.ts";

export async function workflowEntries(services: Services): Promise<GraphEntry[]> {
  const { items, broken } = await workflowShelf(services).read();
  return [
    {
      name: "organize",
      description: t("Sorts a folder's files by kind or date", "按类型或日期整理文件夹"),
      build: async () => (await import("./organize.ts")).buildOrganize(services),
    },
    {
      name: "meeting",
      description: t("Turns minutes into a summary, decisions and to-dos", "从会议记录中整理摘要、决议和待办"),
      build: async () => (await import("./meeting.ts")).buildMeeting(services),
    },
    ...items.map((workflow) => ({
      name: workflow.name,
      description: workflow.description,
      changes: true,
      build: async () => (await import("./workflow.ts")).buildWorkflow(services, workflow),
    })),
    // Running a broken one says what is wrong with it, and not that there is no such graph.
    ...broken.map(({ file, problem }) => ({
      name: parse(file).name,
      description: t("Has a fault; see `steward skills check`", "有错误，详见 `steward skills check`"),
      build: () => Promise.reject(new StewardError("config", problem)),
    })),
  ];
}
