import type { Extension, Services } from "../services.ts";

export function skillsExtension(_services: Services): Extension {
  return {};
}
