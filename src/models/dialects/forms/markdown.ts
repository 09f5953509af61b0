import type { Dialect } from "../dialect.ts";

/** Code spans, fenced blocks and block quotes are shown as they are: nothing in them is markup. */
export const markdown: Dialect = {
  starts: (char, reply) => char === "`" || (reply.atLineStart && (char === "~" || char === ">")),
  *read(cursor, reply) {
    const show = (text: string): void => reply.show(text);
    const { atLineStart } = reply;
    const char = yield* cursor.peek();
    if (char === ">") {
      yield* cursor.until(["\n"], show);
      return true;
    }
    const mark = yield* cursor.takeWhile(char === "`" ? /`/ : /~/, 16);
    if (char === "~" && mark.length < 3) return false;
    show(mark);
    yield* cursor.until([mark, "\n"], show);
    if (mark.length < 3 || (yield* cursor.sees(mark))) {
      show(yield* cursor.take(mark));
      return true;
    }
    // A fence ends at the start of a line. One that was opened in mid-line is as sloppy about its end.
    while (yield* cursor.peek()) {
      yield* cursor.until([mark], show);
      const closes = reply.atLineStart || !atLineStart;
      show(yield* cursor.takeWhile(char === "`" ? /`/ : /~/));
      if (closes && !/\w/.test(yield* cursor.peek())) break;
    }
    return true;
  },
};
