import { BROKEN, type Cursor, type Reading } from "../cursor.ts";
import type { Call } from "../reply.ts";
import { NAME_CHARACTER, type ToolNames } from "../tool-names.ts";
import { isRecord, readItems, readValue } from "../value.ts";

/** f(a="x", b=2), also inside print(…). Values without a name take the order of the tool's schema. */
export function* readPythonCall(cursor: Cursor, tools: ToolNames): Reading<Call> {
  const printed = yield* cursor.takeNext("print(");
  yield* cursor.space();
  const name = yield* cursor.takeWhile(NAME_CHARACTER, 128);
  yield* cursor.need("(", "（");
  const unnamed = tools.parametersOf(name);

  function* readArgument(): Reading<[string, unknown][]> {
    const start = cursor.at;
    const keyword = yield* cursor.takeWhile(/\w/);
    if (keyword && (yield* cursor.takeNext("=", ":"))) return [[keyword, yield* readValue(cursor, 1)]];
    cursor.at = start;
    const value = yield* readValue(cursor, 1);
    if (isRecord(value)) return Object.entries(value);
    const key = unnamed.shift();
    if (!key) throw BROKEN;
    return [[key, value]];
  }

  const entries = yield* readItems(cursor, [")", "）"], readArgument);
  if (printed) yield* cursor.need(")");
  return { name, args: Object.fromEntries(entries.flat()) };
}
