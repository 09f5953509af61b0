import { defineTool } from "../core/tool.ts";
import { documentChunks } from "../system/formats/document.ts";
import { forgiving, optionalCount, someText } from "./support/arguments.ts";
import { openExisting } from "./support/missing.ts";
import { pageOf } from "./support/paging.ts";

export const readFile = defineTool({
  name: "read_file",
  description: "Read a text, PDF, docx or xlsx file. Only path is needed; a long file says how to go on.",
  schema: forgiving({ path: someText, offset: optionalCount, limit: optionalCount, column: optionalCount }),
  example: { path: "notes.md" },
  level: "read",
  cacheable: true,
  effects: ({ path }) => [{ kind: "read", path }],
  run: async ({ path, ...page }, { files, room }) =>
    pageOf(documentChunks(await openExisting(path, files)), page, room),
});
