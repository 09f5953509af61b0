// Makes a fresh clone ready: installs what is missing, and builds when the source has changed.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

function run(command) {
  if (spawnSync(command, { shell: true, stdio: ["ignore", 2, 2] }).status === 0) return;
  console.error(
    `"${command}" failed; its own words are above. Without a prebuilt SQLite it needs Python, make and a C++ compiler.`,
  );
  process.exit(1);
}

const packagesIn = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, "utf8")).packages : {});
const lastChange = (folder) =>
  Math.max(...readdirSync(folder, { recursive: true }).map((name) => statSync(join(folder, name)).mtimeMs));

const installed = packagesIn("node_modules/.package-lock.json");
const lacking = ([path, { version, optional }]) => path && !optional && installed[path]?.version !== version;
if (Object.entries(packagesIn("package-lock.json")).some(lacking)) {
  console.error("Installing packages. This happens once, and takes a few minutes if SQLite has to be compiled.");
  run("npm install --no-save --include=dev");
}

// SQLite's binding fits one version of Node only.
if (spawnSync(process.execPath, ["-e", 'require("better-sqlite3")(":memory:")']).status !== 0)
  run("npm rebuild better-sqlite3");

const built = statSync("dist/main.cjs", { throwIfNoEntry: false })?.mtimeMs ?? 0;
if (["src", "graphs", "scripts"].some((folder) => lastChange(folder) > built)) run("node scripts/build.mjs");
