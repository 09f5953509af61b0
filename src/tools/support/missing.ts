import { StewardError } from "../../core/errors.ts";
import type { ToolFiles } from "../../core/tool.ts";
import { entryAt } from "../../system/paths.ts";

export function missing(path: string, files: ToolFiles): StewardError {
  const meant = files.suggest(path);
  const remedy = meant ? `Did you mean "${meant}"?` : 'Use list_files on "." to see what is there.';
  return new StewardError("not_found", `"${path}" does not exist.`, remedy);
}

/** The real path of something that must be there. */
export function existing(path: string, files: ToolFiles): string {
  const real = files.locate(path);
  if (!entryAt(real)) throw missing(path, files);
  return real;
}

/** As `existing`, for reading its content. */
export function openExisting(path: string, files: ToolFiles): Promise<string> {
  existing(path, files);
  return files.open(path);
}
