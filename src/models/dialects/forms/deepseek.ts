import { readArguments } from "../arguments.ts";
import { marked } from "../dialect.ts";
import { NAME_CHARACTER } from "../tool-names.ts";

/** One of DeepSeek's tokens, also as it looks once its wide bars or its low blocks have been made ASCII. */
export function deepseekToken(words: string): string[] {
  return ["｜", "|"].flatMap((bar) => ["▁", "_"].map((gap) => `<${bar}${words.replaceAll(" ", gap)}${bar}>`));
}

/** V3.1 writes `f<sep>{…}` between the tokens; V3 and R1 write `function<sep>f` and then fenced JSON. */
export const deepseek = marked({
  // Kimi has the all-ASCII spelling, and reads it itself.
  opens: deepseekToken("tool call begin").filter((token) => token !== "<|tool_call_begin|>"),
  closes: deepseekToken("tool call end"),
  *read(cursor) {
    yield* cursor.space();
    const first = yield* cursor.takeWhile(NAME_CHARACTER, 128);
    if (!(yield* cursor.takeNext(...deepseekToken("tool sep")))) return [];
    const name = (yield* cursor.takeWhile(NAME_CHARACTER, 128)) || first;
    return [{ name, args: yield* readArguments(cursor) }];
  },
});
