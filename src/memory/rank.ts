import { searchTerms } from "../context/terms.ts";
import type { MemoryRow } from "./tables.ts";

export type Scores = Map<number, number>;

/** BM25's constants. Memories are short, so length counts for less than it does in documents. */
const SATURATION = 1.2;
const LENGTH_EFFECT = 0.4;
/** The share of a turn's evidence that goes to the turn this far after it. An answer seldom repeats the question. */
const LENT = new Map([
  [-2, 0.25],
  [-1, 0.3],
  [1, 0.4],
  [2, 0.25],
]);
const LENT_TO_ANSWER = 0.7;
const NAMED_SPEAKER = 1.8;
/** So that what turns borrow does not lift them above a fact that matches as well. */
const TURN_SCALE = 0.6;
const ONLY_ASKS = 0.8;

export const aroundOf = (seq: number): number[] => [seq, ...[...LENT.keys()].map((offset) => seq + offset)];

export const best = (scores: Scores, count: number): number[] =>
  [...scores]
    .sort(([seqA, a], [seqB, b]) => b - a || seqB - seqA)
    .slice(0, count)
    .map(([seq]) => seq);

const asks = ({ text }: MemoryRow): boolean => /[?？]\s*$/.test(text);

/** BM25, given each term's weight. */
export function wordScores(rows: MemoryRow[], weights: Map<string, number>): Scores {
  const split = rows.map(({ seq, terms }) => ({ seq, terms: terms.split(" ") }));
  const usualLength = split.reduce((sum, { terms }) => sum + terms.length, 0) / rows.length;
  const scores: Scores = new Map();
  for (const { seq, terms } of split) {
    const counts = new Map<string, number>();
    for (const term of terms) if (weights.has(term)) counts.set(term, (counts.get(term) ?? 0) + 1);
    const damping = SATURATION * (1 - LENGTH_EFFECT + (LENGTH_EFFECT * terms.length) / usualLength);
    let score = 0;
    for (const [term, count] of counts) score += ((weights.get(term) ?? 0) * count) / (count + damping);
    if (score) scores.set(seq, score);
  }
  return scores;
}

/** The speakers among `rows` whom the query names, with the terms of each name. */
export function namedSpeakers(rows: MemoryRow[], terms: Set<string>): Map<string, string[]> {
  const speakers = new Set(rows.flatMap(({ speaker, thread }) => (speaker && !thread ? [speaker] : [])));
  const names = [...speakers].map((speaker) => [speaker, searchTerms(speaker)] as [string, string[]]);
  return new Map(names.filter(([, name]) => name.some((term) => terms.has(term))));
}

/** Reads turns as part of their conversation: by what was said around them, and by who spoke. */
export function inContext(rows: MemoryRow[], own: Scores, named: Map<string, string[]>): Scores {
  const bySeq = new Map(rows.map((row) => [row.seq, row]));
  const scores: Scores = new Map();
  for (const row of rows) {
    let score = own.get(row.seq) ?? 0;
    if (row.kind === "turn") {
      let shares = 0;
      for (const [offset, share] of LENT) {
        const lender = bySeq.get(row.seq - offset);
        if (lender?.kind !== "turn" || lender.source !== row.source) continue;
        shares += (offset === 1 && asks(lender) ? LENT_TO_ANSWER : share) * (own.get(lender.seq) ?? 0);
      }
      score = (score + shares) * (asks(row) ? ONLY_ASKS : 1) * TURN_SCALE;
    }
    if (named.has(row.speaker ?? "")) score *= NAMED_SPEAKER;
    if (score > 0) scores.set(row.seq, score);
  }
  return scores;
}
