import { readFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../system/package-root.ts";

const templates = new Map<string, string>();

/** prompts/NAME.md with each {{variable}} filled in. Values are never searched for further variables. */
export function prompt(name: string, variables: Record<string, string | number> = {}): string {
  const template = templates.get(name) ?? readFileSync(join(packageRoot, "prompts", `${name}.md`), "utf8").trim();
  templates.set(name, template);
  return template.replace(/\{\{(\w+)\}\}/g, (_match, key: string) => {
    if (variables[key] === undefined) throw new Error(`prompts/${name}.md needs the variable "${key}"`);
    return String(variables[key]);
  });
}
