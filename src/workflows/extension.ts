import type { Extension, Services } from "../services.ts";

export function workflowsExtension(_services: Services): Extension {
  return {};
}
