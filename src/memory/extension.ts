import type { Extension, Services } from "../services.ts";

export function memoryExtension(_services: Services): Extension {
  return {};
}
