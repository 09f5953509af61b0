import { type LangGraphRunnableConfig, Overwrite } from "@langchain/langgraph";
import { prompt } from "../context/prompts.ts";
import { newId } from "../core/ids.ts";
import { t } from "../core/locale.ts";
import type { RunScope } from "../core/run.ts";
import { excerpt } from "../core/text.ts";
import { requestText, startsTurn } from "../nodes/messages.ts";
import { scopeOf } from "../nodes/scope.ts";
import { watchForSecrets } from "../policy/labels.ts";
import type { Services } from "../services.ts";
import { describeBroken } from "../skills/shelf.ts";
import type { Team, TeamUpdate } from "./state.ts";
import type { Roster } from "./workers.ts";

const EARLIER_MESSAGES = 4;
const EARLIER_LENGTH = 600;

/** The request, with enough of what came before it that "now do the same for May" can be planned. */
function goalOf({ messages }: Team, { rights }: RunScope): string {
  const attached = rights.attachments.length && prompt("team/attached", { paths: rights.attachments.join(", ") });
  const goal = [requestText(messages), attached].filter(Boolean).join("\n");
  const turns = messages
    .slice(0, messages.findLastIndex(startsTurn))
    .filter((message) => message.text && (startsTurn(message) || message.type === "ai"))
    .slice(-EARLIER_MESSAGES)
    .map(({ type, text }) => `${type === "ai" ? "assistant" : "user"}: ${excerpt(text, EARLIER_LENGTH)}`);
  return turns.length ? prompt("team/follow-up", { turns: turns.join("\n"), goal }) : goal;
}

/** Takes in the request, and clears what the thread's last run left in the state. */
export const begin =
  (services: Services, { broken }: Roster) =>
  async (state: Team, config: LangGraphRunnableConfig): Promise<TeamUpdate> => {
    const scope = scopeOf(services, config);
    for (const file of broken)
      scope.emit({ type: "notice", level: "warning", code: "broken_file", text: describeBroken(file) });
    const goal = goalOf(state, scope);
    if (!goal.trim() && !state.plan) throw new Error(t("There is no task.", "没有给出任务。"));
    await watchForSecrets(services.store.threads, scope, `${goal}\n${JSON.stringify(state.plan ?? "")}`);
    return {
      job: { id: newId(), goal, plan: state.plan ?? undefined },
      plan: null,
      tasks: [],
      ready: [],
      results: new Overwrite([]),
      round: 0,
    };
  };
