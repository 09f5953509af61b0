import type { Extension, Services } from "../services.ts";

export function toolsExtension(_services: Services): Extension {
  return {};
}
