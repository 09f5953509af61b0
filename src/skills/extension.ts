import type { Extension, Services } from "../services.ts";
import { toolShelf } from "./shelves.ts";

export function skillsExtension({ home }: Services): Extension {
  const ownTools = toolShelf(home);
  return { tools: (scope) => ownTools.items(scope) };
}
