// Makes a fresh clone ready: installs when the lock file or Node has changed, and builds when the source has.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const STAMP = "node_modules/.steward-setup";

function run(command) {
  const { status } = spawnSync(command, { shell: true, stdio: ["ignore", 2, 2] });
  if (status === 0) return;
  console.error(
    `"${command}" failed; its own words are above. Without a prebuilt SQLite it needs Python, make and a C++ compiler.`,
  );
  process.exit(1);
}

const lastChange = (folder) =>
  Math.max(...readdirSync(folder, { recursive: true }).map((name) => statSync(join(folder, name)).mtimeMs));

const wanted = createHash("sha256")
  .update(readFileSync("package-lock.json"))
  .update(process.versions.modules)
  .digest("hex");
if (!existsSync(STAMP) || readFileSync(STAMP, "utf8") !== wanted) {
  console.error("Installing packages. This happens once, and takes a few minutes if SQLite has to be compiled.");
  run("npm ci --include=dev");
  writeFileSync(STAMP, wanted);
}

const built = statSync("dist/main.cjs", { throwIfNoEntry: false })?.mtimeMs ?? 0;
if (["src", "graphs", "scripts"].some((folder) => lastChange(folder) > built)) run("node scripts/build.mjs");
