import { readArguments } from "../arguments.ts";
import { marked } from "../dialect.ts";
import { NAME_CHARACTER } from "../tool-names.ts";
import { readBody } from "./body.ts";

/** [TOOL_CALLS]f[ARGS]{…}, perhaps with a [CALL_ID]; older models put a JSON list after the marker. */
export const mistral = marked({
  opens: ["[TOOL_CALLS]"],
  closes: ["[/TOOL_CALLS]"],
  *read(cursor, tools) {
    const start = cursor.at;
    yield* cursor.space();
    const name = yield* cursor.takeWhile(NAME_CHARACTER, 128);
    if (yield* cursor.takeNext("[CALL_ID]")) yield* cursor.takeWhile(/[^[{]/, 64);
    if (yield* cursor.takeNext("[ARGS]")) return [{ name, args: yield* readArguments(cursor) }];
    cursor.at = start;
    return yield* readBody(cursor, tools);
  },
});
