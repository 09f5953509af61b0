import type { Extension, Services } from "../services.ts";
import { calculate } from "./calculate.ts";
import { deleteFile } from "./delete-file.ts";
import { editFile } from "./edit-file.ts";
import { listFiles } from "./list-files.ts";
import { moveFile } from "./move-file.ts";
import { readFile } from "./read-file.ts";
import { searchFiles } from "./search-files.ts";
import { writeFile } from "./write-file.ts";

export function toolsExtension(_services: Services): Extension {
  const tools = [readFile, writeFile, editFile, listFiles, searchFiles, moveFile, deleteFile, calculate];
  return { tools: () => tools };
}
