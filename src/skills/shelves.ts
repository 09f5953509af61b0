import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Tool } from "../core/tool.ts";
import { entriesOf, Shelf } from "./shelf.ts";
import type { Skill } from "./skill-file.ts";

export const toolShelf = (home: string): Shelf<Tool> =>
  new Shelf(
    () => entriesOf(join(home, "tools")).filter((file) => /\.m?js$/.test(file)),
    async (file, version) => (await import("./user-tool.ts")).loadUserTool(file, version),
  );

export const skillFileIn = (folder: string): string | undefined =>
  ["SKILL.md", "skill.md"].map((name) => join(folder, name)).find(existsSync);

/** The user's own come first, so that a workspace cannot replace one. */
function skillFiles(home: string, workspace: string): string[] {
  const places = new Set([join(home, "skills"), ...[workspace, homedir()].map((at) => join(at, ".agents", "skills"))]);
  return [...places].flatMap(entriesOf).flatMap((folder) => skillFileIn(folder) ?? []);
}

export const skillShelf = (home: string): Shelf<Skill> =>
  new Shelf(
    (workspace) => skillFiles(home, workspace),
    async (file) => (await import("./skill-file.ts")).loadSkill(file),
  );
