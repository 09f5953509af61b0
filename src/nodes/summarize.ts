import { type BaseMessage, RemoveMessage } from "@langchain/core/messages";
import type { LangGraphRunnableConfig } from "@langchain/langgraph";
import { prompt } from "../context/prompts.ts";
import { estimateTokens, fitTokens, splitByTokens } from "../context/tokens.ts";
import { summaryRoom } from "../context/window.ts";
import { hasCode } from "../core/errors.ts";
import type { Message } from "../core/messages.ts";
import type { RunScope } from "../core/run.ts";
import type { Services } from "../services.ts";
import { idOf, isNudge, plainMessage, requestText } from "./messages.ts";
import { scopeOf } from "./scope.ts";
import type { Agent, State, Update } from "./state.ts";

/** How much of each kind of message the summarizer reads. What the user said matters most. */
const READ_TOKENS = { system: 0, user: 2000, assistant: 400, tool: 400 };
const INSTRUCTION_TOKENS = 300;
const MOST_OVERFLOWS = 3;

function lineOf(message: BaseMessage): string {
  const plain = plainMessage(message);
  const calls =
    plain.role === "assistant"
      ? (plain.calls ?? []).map(({ name, args }) => ` [${name} ${fitTokens(JSON.stringify(args), 60)}]`)
      : [];
  return `${plain.role}: ${fitTokens(plain.content, READ_TOKENS[plain.role])}${calls.join("")}`;
}

/** Each summary is made from the one before, a piece at a time, so that a small summarizer can take any length. */
async function fold(
  { models }: Services,
  scope: RunScope,
  earlier: string,
  text: string,
  room: number,
): Promise<string> {
  const needs = ["summarize" as const];
  let [summary, rest, overflows] = [earlier, text, 0];
  while (rest) {
    const { window } = await models.choose({ scope, needs, messages: [] });
    const maxTokens = Math.min(room, summaryRoom(window));
    const space = Math.floor(window * 0.9) - estimateTokens(summary) - maxTokens - INSTRUCTION_TOKENS;
    const [piece = ""] = splitByTokens(rest, Math.max(100, space));
    const messages: Message[] = [
      { role: "system", content: prompt("summarize/system") },
      {
        role: "user",
        content: prompt("summarize/user", {
          summary: summary || "-",
          conversation: piece,
          words: Math.floor(maxTokens / 2),
        }),
      },
    ];
    try {
      const reply = await models.complete({
        scope: { ...scope, options: { ...scope.options, think: false, temperature: 0.2 } },
        needs,
        messages,
        maxTokens,
      });
      summary = fitTokens(reply.text.trim(), room) || summary;
      rest = rest.slice(piece.length);
    } catch (error) {
      if (!hasCode(error, "overflow") || ++overflows > MOST_OVERFLOWS) throw error;
    }
  }
  return summary;
}

/** Folds the messages that trim-messages chose into the running summary. The transcript keeps them whole. */
export const summarize =
  (services: Services, agent: Agent) =>
  async (state: State, config: LangGraphRunnableConfig): Promise<Update> => {
    const scope = scopeOf(services, config, agent.levels);
    const folded = state.messages.filter((message) => state.folding.includes(idOf(message)));
    const { window } = await services.models.choose({
      scope,
      needs: agent.needs,
      messages: [{ role: "user", content: requestText(state.messages) }],
    });
    const text = folded
      .filter((message) => !isNudge(message))
      .map(lineOf)
      .join("\n");
    const summary = await fold(services, scope, state.summary, text, summaryRoom(window));
    scope.emit({ type: "summarized", messages: folded.length });
    return { summary, folding: [], messages: folded.map((message) => new RemoveMessage({ id: idOf(message) })) };
  };
