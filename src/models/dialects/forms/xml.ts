import { readArguments } from "../arguments.ts";
import { BROKEN, type Cursor, type Reading } from "../cursor.ts";
import { marked } from "../dialect.ts";
import type { Call } from "../reply.ts";
import { NAME_CHARACTER, type ToolNames } from "../tool-names.ts";

const PREFIXES = ["", "｜DSML｜", "|DSML|"];
const spellings = (before: string, names: string[], ...afters: string[]): string[] =>
  PREFIXES.flatMap((prefix) => names.flatMap((name) => afters.map((after) => before + prefix + name + after)));

export const XML_OPENS = spellings("<", ["function", "invoke"], "=", " name=");
const XML_WRAPPERS = ["function_calls", "tool_calls", "tool_call", "minimax:tool_call", "seed:tool_call"];
export const XML_WRAPPER_OPENS = spellings("<", XML_WRAPPERS, ">");
export const XML_WRAPPER_CLOSES = spellings("</", XML_WRAPPERS, ">");
const CALL_CLOSES = spellings("</", ["function", "invoke"], ">");
const VALUE_OPENS = spellings("<", ["parameter", "param"], "=", " name=");
const VALUE_CLOSES = spellings("</", ["parameter", "param"], ">");

/** The name in `=NAME>` or ` name="NAME" …>`, from after the equals sign. */
function* readTagName(cursor: Cursor): Reading<string> {
  yield* cursor.takeWhile(/["' ]/, 3);
  const name = yield* cursor.takeWhile(/[^"'<>\s]/, 128);
  yield* cursor.takeWhile(/[^<>\n]/, 80);
  yield* cursor.need(">");
  return name;
}

/**
 * Nothing is escaped in a value, so its closing tag counts only where the call goes on after it.
 * A value whose closing tag was forgotten ends at the line that opens one of the parameters still `awaited`.
 */
function* readRawValue(cursor: Cursor, awaited: string[]): Reading<string> {
  const nextValues = awaited.map((key) => `\n<parameter=${key}>`);
  const ends = [...nextValues, "\n</function>\n</tool_call>"];
  let value = "";
  for (;;) {
    value += yield* cursor.until([...VALUE_CLOSES, ...ends]);
    if (yield* cursor.sees(...ends)) return `${value}\n`;
    const closer = yield* cursor.need(...VALUE_CLOSES);
    if (yield* cursor.seesNext(...VALUE_OPENS, ...CALL_CLOSES, ...XML_WRAPPER_CLOSES)) return value;
    value += closer;
  }
}

/** From after one of XML_OPENS. */
export function* readXmlCall(cursor: Cursor, tools: ToolNames): Reading<Call[]> {
  if (!NAME_CHARACTER.test(yield* cursor.peek(1))) return [];
  const name = yield* readTagName(cursor);
  if (yield* cursor.seesNext("{")) {
    const args = yield* readArguments(cursor);
    yield* cursor.takeNext(...CALL_CLOSES);
    return [{ name, args }];
  }
  const values = new Map<string, string>();
  for (let tag = yield* cursor.takeNext(...VALUE_OPENS); tag; tag = yield* cursor.takeNext(...VALUE_OPENS)) {
    const key = yield* readTagName(cursor);
    const awaited = tools.parametersOf(name).filter((each) => each !== key && !values.has(each));
    const raw = yield* readRawValue(cursor, awaited);
    // Qwen's template puts each value on lines of its own.
    const value = tag.endsWith(" name=") ? raw : raw.replace(/^\r?\n/, "").replace(/\n$/, "");
    values.set(key, /^\s*<!\[CDATA\[(.*)\]\]>\s*$/s.exec(value)?.[1] ?? value);
  }
  if (!(yield* cursor.takeNext(...CALL_CLOSES)) && !(yield* cursor.seesNext(...XML_WRAPPER_CLOSES))) throw BROKEN;
  return [{ name, args: Object.fromEntries(values) }];
}

/** <function=f><parameter=a>x</parameter></function>: Qwen, and with name="…" MiniCPM, MiniMax and DeepSeek's DSML. */
export const xml = marked({
  opens: XML_OPENS,
  closes: [...CALL_CLOSES, ...XML_WRAPPER_CLOSES],
  vague: true,
  read: readXmlCall,
});
