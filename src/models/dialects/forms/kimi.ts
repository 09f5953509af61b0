import { readArguments } from "../arguments.ts";
import { marked } from "../dialect.ts";

/** <|tool_call_begin|>functions.f:0<|tool_call_argument_begin|>{…}<|tool_call_end|> */
export const kimi = marked({
  opens: ["<|tool_call_begin|>"],
  closes: ["<|tool_call_end|>"],
  *read(cursor) {
    const name = yield* cursor.takeWhile(/[^<]/, 128);
    if (!(yield* cursor.take("<|tool_call_argument_begin|>", "<|tool_sep|>"))) return [];
    return [{ name, args: yield* readArguments(cursor) }];
  },
});
