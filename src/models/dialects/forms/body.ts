import { readArguments } from "../arguments.ts";
import type { Cursor, Reading } from "../cursor.ts";
import type { Call } from "../reply.ts";
import { NAME_CHARACTER, type ToolNames } from "../tool-names.ts";
import { COMMAS, readItems } from "../value.ts";
import { readGlmArguments } from "./glm.ts";
import { readJsonCalls } from "./json.ts";
import { readPythonCall } from "./python.ts";
import { readXmlCall, XML_OPENS } from "./xml.ts";

/** <name>f</name><arguments>{…}</arguments>, from after the first tag. */
function* readElements(cursor: Cursor): Reading<Call[]> {
  const name = yield* cursor.takeWhile(/[^<]/, 128);
  yield* cursor.need("</name>");
  yield* cursor.need("<arguments>", "<parameters>");
  const args = yield* readArguments(cursor);
  yield* cursor.need("</arguments>", "</parameters>");
  return [{ name, args }];
}

function* readOne(cursor: Cursor, tools: ToolNames): Reading<Call[]> {
  if (yield* cursor.takeNext(...XML_OPENS)) return yield* readXmlCall(cursor, tools);
  if (yield* cursor.takeNext("<name>")) return yield* readElements(cursor);
  yield* cursor.space();
  const start = cursor.at;
  const list = yield* cursor.take("[", "［");
  const isJson = yield* cursor.seesNext("{", "｛");
  yield* cursor.space();
  const name = yield* cursor.takeWhile(NAME_CHARACTER, 128);
  if (name && (yield* cursor.sees("(", "（"))) {
    cursor.at = start + list.length;
    const readCall = (): Reading<Call> => readPythonCall(cursor, tools);
    return list ? yield* readItems(cursor, ["]", "］"], readCall) : [yield* readCall()];
  }
  if (isJson) {
    cursor.at = start;
    return yield* readJsonCalls(cursor);
  }
  if (!name || list) return [];
  if (yield* cursor.seesNext("{", "```json")) return [{ name, args: yield* readArguments(cursor) }];
  const isGlm = (yield* cursor.seesNext("<arg_key>")) || (tools.has(name) && (yield* cursor.seesNext("<")));
  return isGlm ? [{ name, args: yield* readGlmArguments(cursor) }] : [];
}

/** One or more calls in any syntax that needs no marker of its own: JSON, Python, XML or GLM's, fenced or not. */
export function* readBody(cursor: Cursor, tools: ToolNames): Reading<Call[]> {
  const fence = yield* cursor.takeNext("```");
  if (fence) yield* cursor.takeWhile(/\w/, 20);
  const names = tools.offered.map(({ name }) => `${name}(`);
  const found: Call[][] = [];
  for (let calls = yield* readOne(cursor, tools); calls.length; ) {
    found.push(calls);
    const end = cursor.at;
    yield* cursor.takeNext(";", ...COMMAS);
    const more = yield* cursor.seesNext("{", "[{", "print(", ...names, ...names.map((name) => `[${name}`));
    calls = more ? yield* readOne(cursor, tools) : [];
    if (!calls.length) cursor.at = end;
  }
  if (found.length) yield* cursor.takeNext(";");
  if (fence && found.length) yield* cursor.takeNext("```");
  return found.flat();
}
