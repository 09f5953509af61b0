import type { Cursor, Reading } from "../cursor.ts";
import { type Dialect, startsOneOf } from "../dialect.ts";
import type { Reply } from "../reply.ts";
import { inQuotes } from "../wording.ts";

const CLOSER_OF: Record<string, string> = {
  "<think>": "</think>",
  "<thinking>": "</thinking>",
  "<thought>": "</thought>",
  "<reasoning>": "</reasoning>",
  "<seed:think>": "</seed:think>",
  "<|channel>thought": "<channel|>",
  "[THINK]": "[/THINK]",
  "◁think▷": "◁/think▷",
};
const TAGS = Object.entries(CLOSER_OF).flat();

function* readThought(cursor: Cursor, reply: Reply, closer: string): Reading<void> {
  const quoted = ["`", '"', "'"].map((mark) => mark + closer + mark);
  for (;;) {
    yield* cursor.until([...quoted, closer], (char) => reply.think(char));
    const mention = yield* cursor.take(...quoted);
    if (!mention) break;
    reply.think(mention);
  }
  yield* cursor.take(closer);
}

/** Whether a tag in the middle of a line is a word of its sentence. */
function isMentioned(tag: string, before: string, next: string): boolean {
  if (/^[\r\n]/.test(next)) return false;
  const opens = tag in CLOSER_OF;
  if (inQuotes(before) || before.includes(tag.replace("/", ""))) return true;
  if (/[.!?。！？]\s*$/.test(before)) return opens && next.startsWith(" ");
  if (opens) return !/^[a-z]/i.test(next);
  return !/^ ?[A-Z]/.test(next) && (/\s$/.test(before) || /^[标,.，。]/.test(next));
}

/** <think>…</think> and its kin. Where the template wrote the opening tag, only the closing one tells what came before. */
export const thinking: Dialect = {
  starts: startsOneOf(TAGS),
  *read(cursor, reply) {
    const tag = yield* cursor.take(...TAGS);
    if (!tag) return false;
    const closer = CLOSER_OF[tag];
    if (!reply.atLineStart && isMentioned(tag, reply.recent, (yield* cursor.peek()) + (yield* cursor.peek(1))))
      return false;
    if (closer) yield* readThought(cursor, reply, closer);
    else if (!reply.sawThinking) reply.withdraw();
    reply.sawThinking = true;
    return true;
  },
};
