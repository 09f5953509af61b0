import { join } from "node:path";
import type { Tool } from "../core/tool.ts";
import { entriesOf, Shelf } from "./shelf.ts";

export const toolShelf = (home: string): Shelf<Tool> =>
  new Shelf(
    () => entriesOf(join(home, "tools")).filter((file) => /\.m?js$/.test(file)),
    async (file, version) => (await import("./user-tool.ts")).loadUserTool(file, version),
  );
