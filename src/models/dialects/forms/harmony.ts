import { readArguments } from "../arguments.ts";
import type { Cursor, Reading } from "../cursor.ts";
import { type Dialect, startsOneOf, unlessBroken } from "../dialect.ts";
import type { Call, Reply } from "../reply.ts";
import { inQuotes } from "../wording.ts";

const OPENS = ["<|start|>", "<|channel|>"];
const ENDS = ["<|end|>", "<|call|>", "<|return|>"];

/** The body of a message: a call if its header names a recipient, thinking on the analysis channel, else text. */
function* readMessage(cursor: Cursor, reply: Reply, header: string, ends: string[]): Reading<void> {
  const name = /to=([\w.-]+)/.exec(header)?.[1];
  if (name) {
    const readCall = function* (): Reading<Call[]> {
      return [{ name: reply.tools.has(name) ? name : name.replace(/json$/, ""), args: yield* readArguments(cursor) }];
    };
    const calls = yield* unlessBroken(readCall());
    if (calls) reply.call(calls);
    else reply.refuse(name, cursor.starved);
    yield* cursor.until(ends);
  } else if (header.includes("analysis")) yield* cursor.until(ends, (char) => reply.think(char));
}

/** gpt-oss: <|channel|>commentary to=functions.f<|message|>{…}<|call|> */
export const harmony: Dialect = {
  starts: (char, reply) => char === "<" || (char === "t" && reply.isBlank),
  *read(cursor, reply) {
    if (!(yield* cursor.sees(...OPENS, "to=functions.")) || inQuotes(reply.recent)) return false;
    let header = "";
    while (!(yield* cursor.take("<|message|>"))) {
      const char = yield* cursor.next();
      if (!char) return cursor.cutOff;
      if (header.length > 200) return false;
      header += char;
    }
    // The template may have opened the analysis channel itself.
    if (header.startsWith("<|start|>") && !reply.sawThinking) reply.withdraw();
    reply.sawThinking = true;
    yield* readMessage(cursor, reply, header, [...ENDS, ...OPENS]);
    yield* cursor.take(...ENDS);
    return true;
  },
};

const TURNS = ["assistantfinal", "assistantcommentary", "assistantanalysis", "assistant to="];
const FIRST_TURNS = ["analysis", "commentary to=", "to=functions.", ...TURNS];
const startsFirstTurn = startsOneOf(FIRST_TURNS);

/** The same after a server has dropped the special tokens: analysisThinking.assistantfinalAnswer */
export const strippedHarmony: Dialect = {
  starts: (char, reply) => reply.isBlank && startsFirstTurn(char),
  *read(cursor, reply) {
    if (!(yield* cursor.sees(...FIRST_TURNS))) return false;
    if (yield* cursor.take("analysis")) {
      // An answer may begin with this word too. Only a later turn proves it to be a channel's name.
      if (!/[\p{L}\d]/u.test(yield* cursor.peek())) return false;
      const thought = yield* cursor.until(TURNS);
      if (!(yield* cursor.peek()) && !/^[A-Z]/.test(thought)) return false;
      reply.think(thought);
    }
    for (let turn = "first"; turn; turn = yield* cursor.sees(...TURNS)) {
      let header = yield* cursor.take(...TURNS.slice(0, 3), "assistant", "commentary");
      if (yield* cursor.seesNext("to=")) header += yield* cursor.takeWhile(/[^{]/, 200);
      else if (header.endsWith("commentary")) yield* cursor.until(TURNS, (char) => reply.show(char));
      yield* readMessage(cursor, reply, header, TURNS);
    }
    return true;
  },
};
