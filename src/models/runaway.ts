/** A few equal calls may be meant. This many mean a reply that would go on until the window is full. */
const RUNAWAY_COPIES = 6;

interface AnyCall {
  name: string;
  args: unknown;
}

export const callKey = ({ name, args }: AnyCall): string => `${name} ${JSON.stringify(args)}`;

/** Gives a test for a growing list of calls, of which the first `whole` are complete: is one made too often? */
export function runawayTest(): (calls: AnyCall[], whole?: number) => boolean {
  const copies = new Map<string, number>();
  let [seen, most] = [0, 0];
  return (calls, whole = calls.length) => {
    for (const key of calls.slice(seen, whole).map(callKey)) {
      const count = (copies.get(key) ?? 0) + 1;
      copies.set(key, count);
      most = Math.max(most, count);
    }
    seen = whole;
    return most >= RUNAWAY_COPIES;
  };
}

/** A runaway reply's calls, each once. Any other reply's are left as they are. */
export const withoutRunaway = <Call extends AnyCall>(calls: Call[]): Call[] =>
  runawayTest()(calls) ? [...new Map(calls.map((call) => [callKey(call), call])).values()] : calls;
