import type { GraphEntry, Services } from "../src/services.ts";

export async function teamEntries(_services: Services): Promise<GraphEntry[]> {
  return [];
}
