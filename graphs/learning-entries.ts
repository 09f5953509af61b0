import { t } from "../src/core/locale.ts";
import type { GraphEntry, Services } from "../src/services.ts";

export async function learningEntries(_services: Services): Promise<GraphEntry[]> {
  return [
    {
      name: "learn",
      description: t(
        "Reviews past runs, and keeps the lessons that do no worse",
        "回顾以往的运行，保留经检验有用的经验",
      ),
      build: async (services) => (await import("./learn.ts")).buildLearn(services),
    },
  ];
}
