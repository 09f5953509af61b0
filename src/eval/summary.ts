import type { Result } from "./trial.ts";

export interface Score {
  group: string;
  passed: number;
  total: number;
  tokens: { input: number; output: number };
  ms: number;
}

function scoreOf(group: string, results: Result[]): Score {
  const sum = (amount: (result: Result) => number): number => results.reduce((all, each) => all + amount(each), 0);
  return {
    group,
    passed: sum(({ passed }) => Number(passed)),
    total: results.length,
    tokens: { input: sum(({ tokens }) => tokens.input), output: sum(({ tokens }) => tokens.output) },
    ms: sum(({ ms }) => ms),
  };
}

/** A score for each group, and last the one for "all". */
export function scoresOf(results: Result[]): Score[] {
  const groups = [...new Set(results.map(({ group }) => group))];
  const scores = groups.map((name) =>
    scoreOf(
      name,
      results.filter(({ group }) => group === name),
    ),
  );
  return [...scores, scoreOf("all", results)];
}
