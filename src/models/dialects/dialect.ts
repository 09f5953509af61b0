import { BROKEN, type Cursor, type Reading } from "./cursor.ts";
import type { Call, Reply } from "./reply.ts";
import type { ToolNames } from "./tool-names.ts";
import { cites } from "./wording.ts";

/** One kind of markup in a reply. */
export interface Dialect {
  /** Whether it may begin with this character. */
  starts(char: string, reply: Reply): boolean;
  /** Takes its markup and tells `reply` what it meant. On false the reader goes back and tries the next dialect. */
  read(cursor: Cursor, reply: Reply): Reading<boolean>;
}

export interface MarkedCalls {
  opens: string[];
  /** Dropped after the call; any may be missing. */
  closes: string[];
  /** Ordinary text may use these markers too, so they count only around a tool that exists. */
  vague?: boolean;
  /** Reads from just after the opener. Gives no calls if none begins here, and throws BROKEN if one does not end. */
  read(cursor: Cursor, tools: ToolNames, opener: string): Reading<Call[]>;
}

export function startsOneOf(literals: string[]): (char: string) => boolean {
  const firsts = new Set(literals.map((literal) => literal[0]));
  return (char) => firsts.has(char);
}

/** The calls of a reading, or undefined if it broke. */
export function* unlessBroken(reading: Reading<Call[]>): Reading<Call[] | undefined> {
  try {
    return yield* reading;
  } catch (error) {
    if (error === BROKEN) return undefined;
    throw error;
  }
}

/** A dialect whose calls begin with a marker. Examples, broken calls and closing tags are dealt with here. */
export const marked = ({ opens, closes, vague, read }: MarkedCalls): Dialect => ({
  starts: startsOneOf(opens),
  *read(cursor, reply) {
    const start = cursor.at;
    const opener = yield* cursor.take(...opens);
    if (!opener) return false;
    const cited = reply.quoting || cites(reply.recent);
    const standsAlone = reply.atLineStart && /^[\r\n<]?$/.test(yield* cursor.peek());
    while (yield* cursor.takeNext(opener));
    // An opener after the last call is a mistyped closer.
    if (reply.calls.length && !(yield* cursor.peek()) && !cursor.cutOff) return true;
    const calls = yield* unlessBroken(read(cursor, reply.tools, opener));
    const unsure = vague && reply.calls.length === 0;

    if (calls?.length) {
      if (unsure && !calls.every(({ name }) => reply.tools.has(name))) return false;
      while (yield* cursor.takeNext(...closes, "}", "]"));
      if (cited) reply.show(cursor.since(start));
      else reply.call(calls);
      reply.quoting = cited;
      return true;
    }
    const cut = cursor.starved;
    const namesNoTool = !reply.tools.firstIn(cursor.since(start));
    const isMeant = standsAlone || (reply.atLineStart && !namesNoTool) || (cut && cursor.cutOff);
    const onlyMentioned = calls && (vague || !isMeant);
    if (cited || onlyMentioned || (namesNoTool && (unsure || !(reply.atLineStart || cut)))) return false;
    yield* cursor.until([...closes, "</think>"]);
    while (yield* cursor.takeNext(...closes));
    reply.refuse(cursor.since(start), cut);
    return true;
  },
});
