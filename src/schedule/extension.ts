import type { Extension, Services } from "../services.ts";
import { fileResult } from "./inbox.ts";

export function scheduleExtension(services: Services): Extension {
  return { afterRun: (result) => fileResult(services, result), tick: async () => {} };
}
