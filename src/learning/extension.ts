import type { Extension, Services } from "../services.ts";

export function learningExtension(_services: Services): Extension {
  return {};
}
