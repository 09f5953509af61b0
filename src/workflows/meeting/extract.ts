import * as z from "zod";
import { prompt } from "../../context/prompts.ts";
import { estimateTokens, fitTokens } from "../../context/tokens.ts";
import { t } from "../../core/locale.ts";
import type { Capability, ModelRequest } from "../../core/model.ts";
import type { RunScope } from "../../core/run.ts";
import { spendStep } from "../../nodes/limits.ts";
import { asData } from "../../nodes/request.ts";
import { scopeOf } from "../../nodes/scope.ts";
import type { Services } from "../../services.ts";
import type { Node, Todo } from "./state.ts";
import { verify } from "./verify.ts";

/** The reply can be as long as the part. And a small model finds less in a long text, whatever its window. */
const WINDOW_SHARE = 0.25;
const MOST_TOKENS = 2000;
const LINE_OVERHEAD = 4;
/** A question at the end of one part is often answered at the start of the next. */
const OVERLAP = 2;

const notes = z.object({
  todos: z.array(z.object({ line: z.int(), task: z.string(), owner: z.string(), due: z.string() })),
  decisions: z.array(z.string()),
  summary: z.string(),
});

async function roomFor({ models }: Services, scope: RunScope, need: Capability): Promise<number> {
  const { window } = await models.choose({ scope, needs: [need], messages: [] });
  return Math.min(MOST_TOKENS, Math.floor(window * WINDOW_SHARE));
}

/** How many of these texts fit; at least `least`. */
function fitting(texts: string[], room: number, least: number): number {
  let used = 0;
  const over = texts.findIndex((text) => {
    used += estimateTokens(text) + LINE_OVERHEAD;
    return used > room;
  });
  return over < 0 ? texts.length : Math.max(least, over);
}

function requestOf(scope: RunScope, need: Capability, template: string, text: string): ModelRequest {
  spendStep(scope);
  const messages: ModelRequest["messages"] = [
    { role: "system", content: prompt(template) },
    { role: "user", content: asData(text) },
  ];
  return { scope, needs: [need], messages };
}

const sameTodo = (a: Todo, b: Todo): boolean =>
  a.title === b.title && (a.owner === b.owner || (a.line === b.line && !b.owner));

export const extractPart =
  (services: Services): Node =>
  async ({ unread, meeting, summaries, decisions, todos, remarks }, config) => {
    const scope = scopeOf(services, config);
    const label = t("Reading the meeting", "正在阅读会议记录");
    const texts = unread.map(({ text }) => text);
    const count = fitting(texts, await roomFor(services, scope, "extract"), 1);
    const part = unread.slice(0, count);
    const rest = unread.slice(count < unread.length && count > 4 * OVERLAP ? count - OVERLAP : count);
    const numbered = part.map(({ number, text }) => `${number}. ${text}`).join("\n");
    const found = await services.models.structured(requestOf(scope, "extract", "workflows/meeting", numbered), notes);
    if (summaries.length || rest.length)
      scope.emit({ type: "progress", label, done: meeting.lines - rest.length, total: meeting.lines });

    const [kept, said] = [[...todos], [...remarks]];
    for (const claim of found.todos.filter(({ task }) => task.trim())) {
      const todo = verify(claim, part, meeting.day);
      if (!todo)
        said.push(t(`Not saved, as no line says it: ${claim.task}`, `原文中找不到依据，未保存：${claim.task}`));
      else if (!todos.some(({ quote }) => quote === todo.quote) && !kept.some((each) => sameTodo(each, todo)))
        kept.push(todo);
    }
    return {
      unread: rest,
      todos: kept,
      remarks: [...new Set(said)],
      summaries: [...summaries, found.summary],
      decisions: [...new Set([...decisions, ...found.decisions])].filter((text) => text.trim()),
    };
  };

/** Merges as many of the first summaries as fit into one. */
export const mergeSummaries =
  (services: Services): Node =>
  async ({ summaries }, config) => {
    const scope = scopeOf(services, config);
    const room = 2 * (await roomFor(services, scope, "summarize"));
    const short = summaries.map((summary) => fitTokens(summary, room / 2));
    const count = fitting(short, room, 2);
    const { text } = await services.models.complete(
      requestOf(scope, "summarize", "workflows/merge", short.slice(0, count).join("\n")),
    );
    return { summaries: [text.trim(), ...summaries.slice(count)] };
  };
