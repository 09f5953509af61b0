import type { Extension, Services } from "../services.ts";

export function teamExtension(_services: Services): Extension {
  return {};
}
