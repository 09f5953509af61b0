// Gets the strongest chat model that this machine can download, as a GGUF file.
import fs from "node:fs";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { CannotSetUp, embeddedEnv, liveFolder, liveProgram, run, startOllama } from "./live-setup.mjs";

const HUB = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
const SETTINGS_FILES = ["config.json", "generation_config.json", "tokenizer.json", "tokenizer_config.json"];

/** Strongest first. `splitter` is llama.cpp's name for how the tokenizer splits words. */
const CANDIDATES = [
  { repo: "unsloth/Qwen3.5-4B-GGUF", file: "Qwen3.5-4B-Q4_K_M.gguf" },
  { repo: "Qwen/Qwen2.5-1.5B-Instruct-GGUF", file: "qwen2.5-1.5b-instruct-q4_k_m.gguf" },
  { repo: "Qwen/Qwen2.5-1.5B-Instruct", splitter: "qwen2" },
  { repo: "Qwen/Qwen2.5-0.5B-Instruct", splitter: "qwen2" },
  { repo: "HuggingFaceTB/SmolLM2-1.7B-Instruct", splitter: "smollm" },
  { repo: "HuggingFaceTB/SmolLM2-135M-Instruct", splitter: "smollm" },
];

async function fetchFile(repo, file) {
  const target = path.join(liveFolder, path.basename(repo), file);
  if (fs.existsSync(target)) return target;
  const response = await fetch(`${HUB}/${repo}/resolve/main/${file}`);
  if (!response.ok) throw new CannotSetUp(`HTTP ${response.status} for ${file}`);
  fs.mkdirSync(path.dirname(target), { recursive: true });
  await pipeline(response.body, fs.createWriteStream(`${target}.part`));
  fs.renameSync(`${target}.part`, target);
  return target;
}

async function convert({ repo, splitter }, gguf) {
  for (const file of SETTINGS_FILES) await fetchFile(repo, file);
  const folder = path.dirname(await fetchFile(repo, "model.safetensors"));
  const ollama = await startOllama();
  try {
    const converted = await ollama.create("converted", folder, "--quantize", "q4_K_M");
    // Ollama may write "default" here, and then JSON is split into tokens that the model never saw.
    const override = ["--override-kv", `tokenizer.ggml.pre=str:${splitter}`];
    await run(await liveProgram("llama-quantize"), [...override, converted, gguf, "COPY"]);
  } finally {
    await ollama.stop();
  }
}

async function hasChatTemplate(gguf) {
  const pieces = await fs.createReadStream(gguf, { end: 2 ** 24 }).toArray();
  return Buffer.concat(pieces).includes("tokenizer.chat_template");
}

async function build(candidate, gguf) {
  const partial = `${gguf}.part`;
  if (candidate.file) fs.renameSync(await fetchFile(candidate.repo, candidate.file), partial);
  else await convert(candidate, partial);
  if (!(await hasChatTemplate(partial))) throw new CannotSetUp("the file has no chat template");
  fs.renameSync(partial, gguf);
}

/** The path of the model: the file that LIVE_GGUF names, else the one got earlier, else a new one. */
export async function liveModel() {
  if (process.env.LIVE_GGUF) return path.resolve(process.env.LIVE_GGUF);
  const gguf = path.join(liveFolder, "model.gguf");
  const only = process.env.LIVE_MODEL;
  const target = only ? path.join(liveFolder, `${path.basename(only)}.gguf`) : gguf;
  if (fs.existsSync(target)) return target;
  for (const candidate of CANDIDATES.filter(({ repo }) => !only || repo === only)) {
    console.error(`Trying ${candidate.repo}`);
    try {
      await build(candidate, target);
      return target;
    } catch (error) {
      console.error(`  ${error.cause?.message ?? error.message}`);
    }
  }
  throw new CannotSetUp(`no model could be had from ${HUB}. Set HF_ENDPOINT to a mirror, or LIVE_GGUF to a file.`);
}

/** A folder to link as `engine` into a scratch home, so that the embedded engine is installed only once. */
export async function liveEngine(gguf) {
  const home = path.join(liveFolder, "home");
  const program = path.resolve(import.meta.dirname, "../dist/steward.cjs");
  const firstUse = [program, "run", "--graph", "chat", "--model", gguf, "--max-tokens", "1", "hello"];
  await run(process.execPath, firstUse, { env: embeddedEnv(home) });
  return path.join(home, "engine");
}
