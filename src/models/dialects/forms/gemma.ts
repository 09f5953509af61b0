import { marked } from "../dialect.ts";
import { readBody } from "./body.ts";

/** call:f{a:<|"|>x<|"|>} between Gemma 4's tokens, or with <escape> between FunctionGemma's. */
export const gemma = marked({
  opens: ["<|tool_call>", "<start_function_call>"],
  closes: ["<tool_call|>", "<end_function_call>"],
  *read(cursor, tools) {
    yield* cursor.takeNext("call:");
    return yield* readBody(cursor, tools);
  },
});
