// The embedded engine beside llama-bench on the same file, and the wait for the first token of two runs in a row.
// Usage: node bench/engine.mjs [--sample ROUNDS]; LIVE_GGUF names the file, else the live tests' model is used.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { liveEngine, liveModel } from "../scripts/live-model.mjs";
import { embeddedEnv, liveProgram, run } from "../scripts/live-setup.mjs";

const TOKENS = 96;
const { values } = parseArgs({ options: { sample: { type: "string", default: "3" } } });
const program = path.resolve(import.meta.dirname, "../dist/steward.cjs");
const gguf = await liveModel();
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "steward-bench-"));
const [home, workspace] = ["home", "work"].map((name) => path.join(scratch, name));
process.once("exit", () => fs.rmSync(scratch, { recursive: true }));
for (const folder of [home, workspace]) fs.mkdirSync(folder);
fs.symlinkSync(await liveEngine(gguf), path.join(home, "engine"));

/** The first reply of a `steward run`; `wait` counts from the start of the process. */
async function steward(...args) {
  const began = Date.now();
  const command = [program, "run", "--model", gguf, "--temperature", "0", "--json", ...args];
  const output = await run(process.execPath, command, { cwd: workspace, env: embeddedEnv(home) });
  const events = output.trim().split("\n");
  const {
    at,
    ms,
    firstTokenMs = ms,
    usage,
  } = events.map((line) => JSON.parse(line)).find(({ type }) => type === "model_finished");
  return {
    ...usage,
    wait: (at - ms + firstTokenMs - began) / 1000,
    speed: ((usage.output - 1) * 1000) / (ms - firstTokenMs),
  };
}

async function llamaBench(depth, tokens) {
  const args = ["-m", gguf, "-p", 0, "-n", tokens, "-d", depth, "-r", 1, "-o", "json"].map(String);
  // Left to itself it would start more threads than a confined process has cores.
  if (os.availableParallelism() < os.cpus().length) args.push("-t", String(os.availableParallelism()));
  return JSON.parse(await run(await liveProgram("llama-bench"), args))[0].avg_ts;
}

const median = (numbers) => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];

console.log(`${path.basename(gguf)}, ${os.availableParallelism()} cores of ${os.cpus()[0].model}`);
for (const which of ["first", "second"]) {
  const { wait, input, cached } = await steward("--max-tokens", "4", "hello");
  console.log(`First token of the ${which} run: ${wait.toFixed(1)} s (${cached} of ${input} prompt tokens from disk)`);
}

const [ours, theirs] = [[], []];
for (let round = 0; round < Number(values.sample); round++) {
  const task = "Write a long story about a lighthouse keeper.";
  const { speed, input, output } = await steward("--graph", "chat", "--max-tokens", String(TOKENS), task);
  ours.push(speed);
  theirs.push(await llamaBench(input, output));
}
const [speed, reference] = [median(ours), median(theirs)];
console.log(`Generation: ${speed.toFixed(2)} tokens/s; llama-bench at the same depth: ${reference.toFixed(2)}`);
console.log(`Ratio: ${(speed / reference).toFixed(2)} (target 0.9; medians of ${ours.length} alternating rounds)`);
