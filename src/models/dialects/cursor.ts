/** A parse that pauses whenever it needs text that has not arrived. It cannot tell how the stream was cut. */
export type Reading<T> = Generator<void, T, void>;

/** Thrown where text began as a call and cannot be read to its end. One shared object, since stack traces are slow. */
export const BROKEN = new Error("The call is cut off or malformed.");

/** A position in a text that is still growing. */
export class Cursor {
  at = 0;
  /** No more text will come. */
  closed = false;
  /** The model was stopped before it had finished. */
  cutOff = false;
  /** A read has run into the end of the text. */
  starved = false;
  // Not a string: V8 would copy all of it after each append.
  private readonly units: string[] = [];

  append(piece: string): void {
    for (let index = 0; index < piece.length; index++) this.units.push(piece.charAt(index));
  }

  since(start: number): string {
    return this.units.slice(start, this.at).join("");
  }

  /** The character `ahead` of here, or "" past the end. */
  *peek(ahead = 0): Reading<string> {
    while (this.at + ahead >= this.units.length && !this.closed) yield;
    const char = this.units[this.at + ahead] ?? "";
    if (!char) this.starved = true;
    return char;
  }

  *next(): Reading<string> {
    const char = yield* this.peek();
    this.at += char.length;
    return char;
  }

  /** The first of `literals` that stands here, or "". */
  *sees(...literals: string[]): Reading<string> {
    for (const literal of literals) {
      let same = 0;
      while (same < literal.length && (this.units[this.at + same] ?? (yield* this.peek(same))) === literal[same])
        same++;
      if (same === literal.length) return literal;
    }
    return "";
  }

  *take(...literals: string[]): Reading<string> {
    const literal = yield* this.sees(...literals);
    this.at += literal.length;
    return literal;
  }

  /** Like `take`, after any white space. Stays where it was if none follows. */
  *takeNext(...literals: string[]): Reading<string> {
    const start = this.at;
    yield* this.space();
    const literal = yield* this.take(...literals);
    if (!literal) this.at = start;
    return literal;
  }

  *seesNext(...literals: string[]): Reading<string> {
    const start = this.at;
    const literal = yield* this.takeNext(...literals);
    this.at = start;
    return literal;
  }

  *need(...literals: string[]): Reading<string> {
    const literal = yield* this.takeNext(...literals);
    if (!literal) throw BROKEN;
    return literal;
  }

  /** Takes the characters that match, at most `limit` of them. */
  *takeWhile(pattern: RegExp, limit = Number.POSITIVE_INFINITY): Reading<string> {
    const start = this.at;
    while (this.at - start < limit) {
      const char = yield* this.peek();
      if (!char || !pattern.test(char)) break;
      this.at++;
    }
    return this.since(start);
  }

  space(): Reading<string> {
    return this.takeWhile(/\s/);
  }

  /** Takes all that comes before one of `literals`, or before the end. `each` gets it as it arrives. */
  *until(literals: string[], each?: (char: string) => void): Reading<string> {
    const start = this.at;
    for (let char = yield* this.peek(); char; char = yield* this.peek()) {
      if (literals.some((literal) => literal[0] === char) && (yield* this.sees(...literals))) break;
      each?.(char);
      this.at++;
    }
    return this.since(start);
  }
}
