import type { RunScope } from "../core/run.ts";
import type { ToolContext } from "../core/tool.ts";
import type { Situation } from "../policy/decide.ts";
import type { GateServices } from "./situation.ts";

export function fetchFor(_services: GateServices, _situation: Situation, _scope: RunScope): ToolContext["fetch"] {
  return () => Promise.reject(new Error("Tools cannot reach the network yet."));
}
