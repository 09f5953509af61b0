import type { Tool } from "../core/tool.ts";
import type { Services } from "../services.ts";
import { McpServers } from "./mcp/servers.ts";
import type { Shelf } from "./shelf.ts";
import { skillShelf, toolShelf } from "./shelves.ts";
import type { Skill } from "./skill-file.ts";

/** What the user has added to Steward. */
export interface Installed {
  tools: Shelf<Tool>;
  skills: Shelf<Skill>;
  mcp: McpServers;
}

const opened = new WeakMap<Services, Installed>();

/** The same for a run, a command and the doctor, so that a server is started once. */
export function installedIn(services: Services): Installed {
  const { home } = services;
  const installed = opened.get(services) ?? {
    tools: toolShelf(home),
    skills: skillShelf(home),
    mcp: new McpServers(services),
  };
  opened.set(services, installed);
  return installed;
}
