import type { Dialect } from "../dialect.ts";
import { speaksOfExample } from "../wording.ts";
import { deepseekToken } from "./deepseek.ts";

const STRAY_TOKENS = [
  ..."im_end endoftext end_of_text eot_id eom_id eot eom end return call observation user"
    .split(" ")
    .map((name) => `<|${name}|>`),
  ...["end of sentence", "tool calls begin", "tool calls end"].flatMap(deepseekToken),
  "<|tool_calls_section_begin|>",
  "<|tool_calls_section_end|>",
  "<|im_start|>assistant",
  "<|start_header_id|>assistant<|end_header_id|>",
  "<end_of_turn>",
  "<turn|>",
  "<|tool_response>",
  "<start_function_response>",
  "<eos>",
  "</s>",
  "</tool_call>",
  // A weak model answers by repeating a result, frame and all.
  ...["tool_response", "tool_data"].flatMap((tag) => [`<${tag}>`, `</${tag}>`]),
];

/** Tokens that end a turn or frame a group of calls, which a server should have kept to itself. */
export const strayTokens: Dialect = {
  starts: (char) => char === "<",
  *read(cursor, reply) {
    const token = yield* cursor.take(...STRAY_TOKENS);
    if (!token) return false;
    const { recent } = reply;
    if (token.startsWith("</") && recent.includes(token.replace("/", ""))) return false;
    const start = cursor.at;
    yield* cursor.takeWhile(/ /, 8);
    const endsLine = /^[\r\n<]?$/.test(yield* cursor.peek());
    cursor.at = start;
    // In the middle of a sentence it is being talked about.
    return endsLine || recent === "" || /[!-~]$/.test(recent.replace(/["'(]$/, " "));
  },
};

const NEXT_TURNS = ["<|im_start|>user", "<|im_start|>tool", "<|start_header_id|>", "<start_of_turn>user"];

/** A model that goes on past its turn makes up a result or the user's reply, and all that it builds on that is void. */
export const inventedTurn: Dialect = {
  starts: (char, reply) => char === "<" && (reply.calls.length > 0 || !reply.isBlank),
  *read(cursor, reply) {
    const isResult = reply.calls.length > 0 && (yield* cursor.take("<tool_response>", "<tool_result>"));
    const isTurn =
      !/[ "“:]$/.test(reply.recent) && !speaksOfExample(reply.recent) && (yield* cursor.take(...NEXT_TURNS));
    if (!isResult && !isTurn) return false;
    yield* cursor.until(["</think>"]);
    return true;
  },
};
