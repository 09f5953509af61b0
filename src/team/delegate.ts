import { HumanMessage } from "@langchain/core/messages";
import type { RunScope } from "../core/run.ts";
import { runSubgraph } from "../nodes/scope.ts";
import type { Services } from "../services.ts";

/** Runs the supervisor inside the assistant's tool call, and gives its answer. */
export async function delegate({ graphs }: Services, goal: string, scope: RunScope, call: string): Promise<string> {
  const input = { messages: [new HumanMessage({ id: `goal-${call}`, content: goal })] };
  const { messages } = await runSubgraph(await graphs.get("supervisor"), input, scope, `team-${call.slice(0, 4)}`);
  return messages.at(-1)?.text ?? "";
}
