import { END, START, StateGraph } from "@langchain/langgraph";
import type { Graph, Services } from "../src/services.ts";
import { assign, sendOut } from "../src/team/assign.ts";
import { begin } from "../src/team/begin.ts";
import { lastStage, planStages } from "../src/team/pipeline.ts";
import { TeamState } from "../src/team/state.ts";
import type { Roster } from "../src/team/workers.ts";
import { addWorkers, type TeamGraph } from "./worker.ts";

export function buildPipeline(services: Services, roster: Roster): Graph {
  const graph = (new StateGraph(TeamState) as TeamGraph)
    .addNode("begin", begin(services, roster))
    .addNode("plan-stages", planStages(services, roster.workers))
    .addNode("next-stage", assign(services, roster.workers))
    .addNode("answer", lastStage(services));
  const workers = addWorkers(graph, services, roster.workers, "next-stage");
  return graph
    .addEdge(START, "begin")
    .addEdge("begin", "plan-stages")
    .addEdge("plan-stages", "next-stage")
    .addConditionalEdges("next-stage", sendOut("answer"), [...workers, "answer"])
    .addEdge("answer", END)
    .compile({ name: "pipeline", checkpointer: services.store.checkpointer });
}
