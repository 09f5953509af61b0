import type { GraphEntry, Services } from "../src/services.ts";

export async function workflowEntries(_services: Services): Promise<GraphEntry[]> {
  return [];
}
