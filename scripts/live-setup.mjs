// Real weights and real servers for the live tests and the benchmarks, kept outside the project.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

export const liveFolder = process.env.STEWARD_LIVE || path.join(os.homedir(), ".cache", "steward-live");

/** For a run of the embedded engine. With LLM_BASE_URL set, `--model x.gguf` would name a model of that server. */
export const embeddedEnv = (home) => ({ ...process.env, STEWARD_HOME: home, LLM_BASE_URL: undefined });

/** Something that this machine cannot get or do, said in a sentence. */
export class CannotSetUp extends Error {}

export async function run(program, args, options = {}) {
  try {
    return (await promisify(execFile)(program, args, { maxBuffer: 2 ** 28, ...options })).stdout;
  } catch (error) {
    const why =
      error.code === "ENOENT"
        ? "it is not installed"
        : String(error.stderr || error.message)
            .trim()
            .slice(-400);
    throw new CannotSetUp(`${path.basename(program)} failed: ${why}`);
  }
}

/** The path of ollama or of one of llama.cpp's programs, after installing their CPU builds from conda-forge. */
export async function liveProgram(command) {
  // Side by side, Ollama loads llama.cpp's ggml library in place of its own, and crashes.
  const [name, folder] = command === "ollama" ? ["ollama", "ollama"] : ["llama.cpp", "servers"];
  const prefix = path.join(liveFolder, folder);
  const program = path.join(prefix, "bin", command);
  if (fs.existsSync(program)) return program;
  console.error(`Installing ${name} from conda-forge into ${prefix}, with micromamba.`);
  await run("micromamba", ["create", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge", `${name}=*=cpu*`]);
  return program;
}

async function freePort() {
  const server = net.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function startServer(name, port, args, env, readyPath) {
  const logPath = path.join(liveFolder, `${name}.log`);
  const program = await liveProgram(name);
  const log = fs.openSync(logPath, "w");
  const child = spawn(program, args, { env: { ...process.env, ...env }, stdio: ["ignore", log, log] });
  const ended = once(child, "exit");
  const kill = () => child.kill();
  process.once("exit", kill);
  const stop = async () => {
    process.off("exit", kill);
    kill();
    await ended;
  };
  const origin = `http://127.0.0.1:${port}`;
  for (let tries = 0; tries < 1500 && child.exitCode === null && !child.signalCode; tries++) {
    if ((await fetch(origin + readyPath).catch(() => undefined))?.ok) return { origin, stop };
    await sleep(200);
  }
  await stop();
  throw new CannotSetUp(`${name} did not start; see ${logPath}`);
}

/** Gives `url`, which is a value for LLM_BASE_URL, and `stop`. */
export async function startLlamaServer(gguf, { context = 8192, args = [] } = {}) {
  const port = await freePort();
  const settings = [
    "-m",
    gguf,
    "--alias",
    "live",
    "--jinja",
    "-c",
    context,
    "-np",
    1,
    "--host",
    "127.0.0.1",
    "--port",
    port,
  ];
  const { origin, stop } = await startServer("llama-server", port, [...settings, ...args].map(String), {}, "/health");
  return { url: `${origin}/v1`, model: "live", stop };
}

/** An Ollama of its own, whose models are gone after `stop`. `create` imports a GGUF file or a safetensors folder. */
export async function startOllama() {
  const port = await freePort();
  fs.mkdirSync(liveFolder, { recursive: true });
  const models = fs.mkdtempSync(path.join(liveFolder, "ollama-models-"));
  const env = { OLLAMA_HOST: `127.0.0.1:${port}`, OLLAMA_MODELS: models, OLLAMA_NO_CLOUD: "1", HOME: models };
  const { origin, stop } = await startServer("ollama", port, ["serve"], env, "/api/version");
  const ollama = async (...args) => run(await liveProgram("ollama"), args, { env: { ...process.env, ...env } });
  return {
    url: origin,
    /** Gives the path of the model's GGUF file. */
    async create(name, from, ...flags) {
      const modelfile = path.join(models, "Modelfile");
      fs.writeFileSync(modelfile, `FROM ${from}\n`);
      await ollama("create", name, "-f", modelfile, ...flags);
      return /^FROM (.+)$/m.exec(await ollama("show", name, "--modelfile"))[1];
    },
    async stop() {
      await stop();
      fs.rmSync(models, { recursive: true, force: true });
    },
  };
}
