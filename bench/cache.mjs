// Time to first token and prompt cache reuse on llama-server, for Steward, the stock loop and pi in one run.
//   node bench/cache.mjs [--turns 20] [-- LLAMA_SERVER_ARGUMENTS]
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { liveModel } from "../scripts/live-model.mjs";
import { liveFolder, run, startLlamaServer } from "../scripts/live-setup.mjs";
import { loadSource } from "../scripts/load-source.mjs";
import { stockLoop, stockModel, stockTools } from "./stock-loop.mjs";

const PI = "@mariozechner/pi-coding-agent";
const REPLY_TOKENS = 16;
const COUNTRIES =
  "France Japan Peru Kenya Canada Egypt Italy Nepal Chile Spain Ghana Cuba Iraq Norway Poland Greece China Austria Sweden Portugal".split(
    " ",
  );

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { turns: { type: "string", default: "20" } },
});
const questions = COUNTRIES.slice(0, Number(values.turns)).map((country) => `What is the capital of ${country}?`);
const root = fs.mkdtempSync(path.join(os.tmpdir(), "steward-bench-"));
process.once("exit", () => fs.rmSync(root, { recursive: true }));
const workspace = fs.mkdtempSync(path.join(root, "work-"));

/** Passes requests on and notes the server's own timings. All get the same short, tool-free, greedy replies. */
async function recorder(target) {
  const seen = [];
  const server = http.createServer(async (request, response) => {
    const isChat = request.url.endsWith("/chat/completions");
    const given = Buffer.concat(await request.toArray());
    const same = {
      temperature: 0,
      max_tokens: REPLY_TOKENS,
      max_completion_tokens: undefined,
      logit_bias: [["<", false]],
    };
    const body = isChat ? JSON.stringify({ ...JSON.parse(given), ...same }) : given;
    const onward = http.request(new URL(request.url, target), { method: request.method, agent: false }).end(body);
    const [reply] = await once(onward, "response");
    const note = {};
    if (isChat) seen.push(note);
    response.writeHead(reply.statusCode, { "content-type": reply.headers["content-type"] });
    for await (const piece of reply) {
      if (/"content":"[^"]|"tool_calls":/.test(piece)) note.firstToken ??= performance.now();
      note.timings = JSON.parse(/"timings":(\{.*?\})/.exec(piece)?.[1] ?? "null") ?? note.timings;
      response.write(piece);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    seen,
    close: () => server.close().closeAllConnections(),
  };
}

const node = (args, env) =>
  once(
    spawn(process.execPath, args, {
      cwd: workspace,
      env: { PATH: process.env.PATH, HOME: root, ...env },
      stdio: "ignore",
    }),
    "exit",
  );

/** Each gives a function that plays one turn. The two programs start afresh for every turn; the stock loop stays warm. */
const agents = {
  async steward(url) {
    const env = { LLM_BASE_URL: url, LLM_MODEL: "live" };
    return (text) => node([path.resolve("dist/steward.cjs"), "run", "--thread", "t", text], env);
  },
  async "stock loop"(url) {
    const { openApp, rightsFrom, EVERYDAY_TOOLS } = await loadSource("src/index.ts", "graphs/assistant.ts");
    const services = await openApp({ home: path.join(root, "stock") });
    const scope = { run: "stock", workspace, rights: rightsFrom(services.config), emit() {} };
    const tools = await stockTools(services, scope, EVERYDAY_TOOLS);
    await services.close();
    const graph = stockLoop({ model: stockModel({ model: "live", configuration: { baseURL: url } }), tools });
    return (content) => graph.invoke({ messages: [{ role: "user", content }] }, { configurable: { thread_id: "t" } });
  },
  async pi(url) {
    const prefix = path.join(liveFolder, "pi");
    const cli = path.join(prefix, "node_modules", PI, "dist/cli.js");
    if (!fs.existsSync(cli)) await run("npm", ["install", "--ignore-scripts", "--prefix", prefix, `${PI}@0.73.1`]);
    const local = {
      baseUrl: url,
      api: "openai-completions",
      apiKey: "none",
      compat: { supportsDeveloperRole: false },
      models: [{ id: "live" }],
    };
    fs.mkdirSync(path.join(root, ".pi/agent"), { recursive: true });
    fs.writeFileSync(path.join(root, ".pi/agent/models.json"), JSON.stringify({ providers: { local } }));
    return (text) =>
      node([cli, "--model", "local/live", "--continue", "--print", text], { PI_OFFLINE: "1", PI_TELEMETRY: "0" });
  },
};

for (const [name, prepare] of Object.entries(agents)) {
  const server = await startLlamaServer(await liveModel(), { args: positionals });
  const proxy = await recorder(server.url);
  const play = await prepare(proxy.url);
  const turns = [];
  for (const question of questions) {
    const began = performance.now();
    await play(question);
    const [first] = proxy.seen.splice(0);
    if (!first?.timings) throw new Error(`${name} got no reply to "${question}"`);
    turns.push({ seconds: (first.firstToken - began) / 1000, ...first.timings });
  }
  proxy.close();
  await server.stop();

  const waits = [1, 2, turns.length].map((turn) => `turn ${turn} ${turns[turn - 1].seconds.toFixed(2)} s`);
  const shares = turns.slice(1).map(({ cache_n, prompt_n }) => (100 * cache_n) / (cache_n + prompt_n));
  const mean = shares.reduce((sum, share) => sum + share) / shares.length;
  console.log(
    `${name}: first prompt ${turns[0].prompt_n} tokens; first token on ${waits.join(", ")}; from cache ${mean.toFixed(1)}% (least ${Math.min(...shares).toFixed(1)}%)`,
  );
}
