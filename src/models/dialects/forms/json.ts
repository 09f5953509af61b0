import { asArguments } from "../arguments.ts";
import { BROKEN, type Cursor, type Reading } from "../cursor.ts";
import type { Call } from "../reply.ts";
import { isRecord, readValue } from "../value.ts";

export const NAME_KEYS = ["name", "tool", "tool_name", "function", "function_name", "action", "recipient_name"];
export const ARGUMENT_KEYS = ["arguments", "parameters", "args", "params", "input", "tool_input", "action_input"];
const ENVELOPE_KEYS = ["tool_calls", "tool_call", "function_call", "function"];
export const CALL_KEYS = [...NAME_KEYS, ...ARGUMENT_KEYS, ...ENVELOPE_KEYS, "type", "id"];

/** None if any part of the value is something else, such as a record or a tool's definition. */
function callsIn(value: unknown): Call[] {
  if (Array.isArray(value)) {
    const each = value.map(callsIn);
    return each.every((calls) => calls.length) ? each.flat() : [];
  }
  if (!isRecord(value)) return [];
  const envelope = ENVELOPE_KEYS.find((key) => typeof value[key] === "object");
  if (envelope) return callsIn(value[envelope]);
  const nameKey = NAME_KEYS.find((key) => typeof value[key] === "string");
  if (!nameKey) return [];
  const name = String(value[nameKey]);
  const argumentKey = ARGUMENT_KEYS.find((key) => key in value);
  if (!argumentKey) {
    const beside = Object.entries(value).filter(([key]) => ![nameKey, "type", "id"].includes(key));
    return "description" in value ? [] : [{ name, args: Object.fromEntries(beside) }];
  }
  const args = asArguments(value[argumentKey]);
  if (!args) throw BROKEN;
  const isDefinition =
    argumentKey === "parameters" && ("description" in value || (args.type === "object" && "properties" in args));
  return isDefinition ? [] : [{ name, args }];
}

/** {"name": "f", "arguments": {…}}, under any of the usual keys, or a list of such. */
export function* readJsonCalls(cursor: Cursor): Reading<Call[]> {
  return callsIn(yield* readValue(cursor));
}
