import type { Arguments } from "../arguments.ts";
import { BROKEN, type Cursor, type Reading } from "../cursor.ts";

const AFTER_CALL = ["</tool_call>", "<tool_call>"];

/** <arg_key>a</arg_key><arg_value>x</arg_value>…, which GLM writes after a bare name. */
export function* readGlmArguments(cursor: Cursor): Reading<Arguments> {
  const entries: [string, string][] = [];
  while (yield* cursor.takeNext("<arg_key>")) {
    const key = yield* cursor.until(["</arg_key>"]);
    yield* cursor.need("</arg_key>");
    yield* cursor.need("<arg_value>");
    entries.push([key.trim(), yield* readTagged(cursor, "</arg_value>", ["<arg_key>", ...AFTER_CALL])]);
  }
  if (!(yield* cursor.seesNext(...AFTER_CALL))) throw BROKEN;
  return Object.fromEntries(entries);
}

/** Nothing is escaped in a value, so its closing tag counts only where the call goes on after it. */
function* readTagged(cursor: Cursor, closer: string, following: string[]): Reading<string> {
  let value = "";
  for (;;) {
    value += yield* cursor.until([closer]);
    yield* cursor.need(closer);
    if (yield* cursor.seesNext(...following)) return value;
    value += closer;
  }
}
