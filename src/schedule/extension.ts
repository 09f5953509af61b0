import type { Extension, Services } from "../services.ts";

export function scheduleExtension(_services: Services): Extension {
  return {};
}
