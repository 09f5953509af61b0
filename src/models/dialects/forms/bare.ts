import type { Cursor, Reading } from "../cursor.ts";
import { type Dialect, unlessBroken } from "../dialect.ts";
import type { Call, Reply } from "../reply.ts";
import { NAME_CHARACTER, type ToolNames } from "../tool-names.ts";
import { announcesAction, cites, speaksOfExample } from "../wording.ts";
import { readBody } from "./body.ts";
import { ARGUMENT_KEYS, CALL_KEYS, NAME_KEYS } from "./json.ts";
import { XML_OPENS } from "./xml.ts";

const CALL_FENCES = ["```tool_code", "```tool_call"];
const NAMES_ARGUMENTS = new RegExp(`\\b(${ARGUMENT_KEYS.join("|")})["'”]?\\s*[:：]`);

/** Looks a few words ahead, so that other JSON, lists and code are not held back. */
function* looksLikeCall(cursor: Cursor, tools: ToolNames): Reading<boolean> {
  if (yield* cursor.take("```")) {
    yield* cursor.takeWhile(/\w/, 20);
    if (yield* cursor.takeNext("<tool_call>", ...XML_OPENS)) return true;
  } else if (!(yield* cursor.sees("{", "[", "｛", ...tools.offered.map(({ name }) => `${name}(`)))) return false;
  yield* cursor.takeNext("[", "print(");
  const isJson = yield* cursor.takeNext("{", "｛");
  yield* cursor.takeWhile(isJson ? /[\s"'“]/ : /\s/, 40);
  const word = yield* cursor.takeWhile(NAME_CHARACTER, 128);
  if (!isJson) return (yield* cursor.peek()) === "(" && tools.has(word);
  if (!NAME_KEYS.includes(word)) return CALL_KEYS.includes(word);
  yield* cursor.takeWhile(/[\s"'“”:：]/, 40);
  return (yield* cursor.peek()) === "{" || tools.has(yield* cursor.takeWhile(NAME_CHARACTER, 128));
}

function* readBlocks(cursor: Cursor, tools: ToolNames): Reading<Call[]> {
  const found: Call[][] = [];
  for (;;) {
    const fence = yield* cursor.take("```");
    if (fence) yield* cursor.takeWhile(/\w/, 20);
    let calls: Call[];
    do {
      yield* cursor.takeNext("<tool_call>");
      calls = yield* readBody(cursor, tools);
      found.push(calls);
      yield* cursor.takeNext("</tool_call>");
    } while (fence && calls.length && (yield* cursor.seesNext("<tool_call>")));
    // A block that goes on with other code is a program, not a call.
    const whole = calls.length > 0 && (!fence || (yield* cursor.takeNext("```")) || cursor.starved);
    if (!whole) return [];
    if (!(yield* cursor.seesNext("```"))) return found.flat();
    yield* cursor.space();
  }
}

/** Whether the text so far leads up to a call. A plain fence, or a colon, more often introduces an answer. */
function* isLedUpTo(cursor: Cursor, { recent, atLineStart }: Reply): Reading<boolean> {
  if (announcesAction(recent)) return true;
  if (!atLineStart || speaksOfExample(recent) || cites(recent)) return false;
  return Boolean(yield* cursor.sees(...CALL_FENCES)) || !((yield* cursor.sees("```")) || /[:：]\s*$/.test(recent));
}

/** {"name": "read_file", "count": 3} is a record about a tool, not a call of it. */
function isRecordAbout({ name, args }: Call, written: string, tools: ToolNames): boolean {
  if (NAMES_ARGUMENTS.test(written) || !/^[^(]*[{｛]/.test(written)) return false;
  const keys = Object.keys(args);
  return !keys.length || !keys.every((key) => tools.parametersOf(name).includes(key));
}

/** The start of the prose that follows. Tags and tokens are none. */
function* wordsAfter(cursor: Cursor): Reading<string> {
  if (yield* cursor.seesNext("<")) return "";
  const end = cursor.at;
  const words = yield* cursor.takeWhile(/./s, 160);
  cursor.at = end;
  return words.trimEnd();
}

/**
 * A call with no marker at all: JSON, Python or a code fence. It could as well be an answer or an example, so it
 * must name a tool that exists, and the words around it must not present it as something else.
 */
export const bare: Dialect = {
  starts: (char, reply) => char === "{" || char === "[" || (reply.atLineStart && /[\w`｛]/.test(char)),
  *read(cursor, reply) {
    const start = cursor.at;
    if (!(yield* looksLikeCall(cursor, reply.tools))) return false;
    cursor.at = start;
    if (!reply.isBlank && !(yield* isLedUpTo(cursor, reply))) return false;

    const calls = yield* unlessBroken(readBlocks(cursor, reply.tools));
    const written = cursor.since(start);
    if (!calls) {
      const cut = cursor.starved;
      if (!reply.tools.firstIn(written) || !(cut || NAMES_ARGUMENTS.test(written))) return false;
      yield* cursor.until(["</think>"]);
      reply.refuse(written, cut);
      return true;
    }
    const isCall = (call: Call): boolean => reply.tools.has(call.name) && !isRecordAbout(call, written, reply.tools);
    if (!calls.length || !calls.every(isCall)) return false;
    const isAnnounced = reply.isBlank || announcesAction(reply.recent);
    const after = yield* wordsAfter(cursor);
    if (after && (!isAnnounced || written.startsWith("```") || !/^ *\r?\n/.test(after) || speaksOfExample(after)))
      return false;
    reply.call(calls);
    return true;
  },
};
