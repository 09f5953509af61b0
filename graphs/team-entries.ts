import { t } from "../src/core/locale.ts";
import type { GraphEntry, Services } from "../src/services.ts";
import { loadRoster } from "../src/team/workers.ts";
import { buildPeers } from "./peers.ts";
import { buildPipeline } from "./pipeline.ts";
import { buildPlanner, buildSupervisor } from "./supervisor.ts";
import { buildWorker } from "./worker.ts";

export async function teamEntries(services: Services): Promise<GraphEntry[]> {
  const roster = await loadRoster(services);
  return [
    {
      name: "supervisor",
      description: t("Splits a job into tasks for workers, and merges the results", "把工作拆给各成员，再汇总结果"),
      build: () => buildSupervisor(services, roster),
    },
    {
      name: "planner",
      description: t("Writes the supervisor's plan, and runs nothing", "只写出 supervisor 的计划，不执行"),
      build: () => buildPlanner(services, roster),
    },
    {
      name: "pipeline",
      description: t("Runs fixed stages, each fed by the last", "按固定阶段依次处理"),
      build: () => buildPipeline(services, roster),
    },
    {
      name: "peers",
      description: t("Equal agents offer, claim and review tasks", "平等的成员提出、认领并互评任务"),
      build: () => buildPeers(services, roster),
    },
    ...roster.workers
      .filter((worker) => "agent" in worker)
      .map((worker) => ({
        name: worker.name,
        description: worker.description,
        build: () => buildWorker(services, worker),
      })),
  ];
}
