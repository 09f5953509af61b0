// Lets a script or benchmark use parts of the TypeScript source that the library does not export.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";

const root = join(import.meta.dirname, "..");

/** The exports of these files, given from the project's root, in one object. */
export async function loadSource(...files) {
  // Inside the project, so that its packages and prompts are found.
  const outfile = join(root, "dist", `source-${process.pid}-${performance.now()}.mjs`);
  const contents = files.map((file) => `export * from ${JSON.stringify(`./${file}`)};`).join("\n");
  process.once("exit", () => rmSync(outfile, { force: true }));
  await build({
    stdin: { contents, resolveDir: root },
    outfile,
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    logLevel: "warning",
  });
  return import(pathToFileURL(outfile).href);
}
