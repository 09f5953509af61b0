import type { LookupFunction } from "node:net";
import type { RunScope } from "../core/run.ts";
import type { ToolContext } from "../core/tool.ts";
import type { Situation } from "../policy/decide.ts";
import type { GateServices } from "./situation.ts";

/** A tool's view of the network. Most calls never use it, so the rest loads on first use. */
export function fetchFor(
  { store }: GateServices,
  situation: Situation,
  scope: RunScope,
  lookup?: LookupFunction,
): ToolContext["fetch"] {
  return async (url, options = {}) =>
    (await import("./follow.ts")).follow({ store, situation, scope, lookup }, new URL(url), options);
}
