import { BROKEN, Cursor, type Reading } from "./cursor.ts";
import { isRecord, readValue } from "./value.ts";

export type Arguments = Record<string, unknown>;

/** Arguments as an object, whether they came as one, as a JSON string or not at all. */
export function asArguments(value: unknown): Arguments | undefined {
  if (typeof value === "string") return parseArguments(value);
  if (value === null || value === undefined || (Array.isArray(value) && value.length === 0)) return {};
  return isRecord(value) ? value : undefined;
}

/** One object of arguments, which may stand in a code fence. */
export function* readArguments(cursor: Cursor): Reading<Arguments> {
  const fence = yield* cursor.takeNext("```json", "```");
  const args = asArguments(yield* readValue(cursor));
  if (!args) throw BROKEN;
  if (fence) yield* cursor.takeNext("```");
  return args;
}

/** The arguments of a call that a server parsed. Undefined when they are cut off or unreadable; never completed by guessing. */
export function parseArguments(raw: string): Arguments | undefined {
  if (!raw.trim()) return {};
  const cursor = new Cursor();
  cursor.append(raw);
  cursor.closed = true;
  try {
    const args = readArguments(cursor).next().value;
    return /^[\s}]*$/.test(raw.slice(cursor.at)) && args ? args : undefined;
  } catch (error) {
    if (error === BROKEN) return undefined;
    throw error;
  }
}
