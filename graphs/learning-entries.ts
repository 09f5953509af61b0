import type { GraphEntry, Services } from "../src/services.ts";

export async function learningEntries(_services: Services): Promise<GraphEntry[]> {
  return [];
}
