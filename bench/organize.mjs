// Sorts 10,000 files with the built program and undoes it. It needs no model. Usage: node bench/organize.mjs [--files N]
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";

const { values } = parseArgs({ options: { files: { type: "string", default: "10000" } } });
const program = path.resolve(import.meta.dirname, "../dist/steward.cjs");
const root = fs.mkdtempSync(path.join(os.tmpdir(), "steward-bench-"));
const folder = path.join(root, "downloads");
const extensions = ["jpg", "PNG", "pdf", "docx", "mp3", "mp4", "zip", "csv", "xyz"];
const names = Array.from({ length: Number(values.files) }, (_, i) => `文件 ${i}.${extensions[i % extensions.length]}`);

function seconds(...args) {
  const began = performance.now();
  const env = { ...process.env, STEWARD_HOME: path.join(root, "home") };
  execFileSync(process.execPath, [program, ...args], { cwd: folder, env, stdio: "pipe", maxBuffer: 1e8 });
  return ((performance.now() - began) / 1000).toFixed(2);
}

try {
  fs.mkdirSync(folder);
  for (const name of names) fs.writeFileSync(path.join(folder, name), name);
  seconds("tasks"); // Makes the database and the code cache.
  console.log(`organize, ${names.length} files: ${seconds("organize", ".", "--yes")} s`);
  assert.ok(fs.readdirSync(folder, { withFileTypes: true }).every((entry) => entry.isDirectory()));
  console.log(`undo: ${seconds("undo")} s`);
  assert.deepEqual(fs.readdirSync(folder).sort(), names.sort());
} finally {
  fs.rmSync(root, { recursive: true });
}
