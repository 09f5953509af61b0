// `steward serve` against a model that answers at once: 100 callers at a time, and memory over 10,000 runs.
// Usage: node bench/server.mjs [--sample RUNS]
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";

const CALLERS = 100;
const total = Number(parseArgs({ options: { sample: { type: "string", default: "10000" } } }).values.sample);
if (!(total >= CALLERS)) throw new Error(`--sample must be at least ${CALLERS}.`);

const model = http.createServer(async (request, response) => {
  const body = Buffer.concat(await request.toArray()).toString();
  if (!request.url.endsWith("/chat/completions")) return response.writeHead(404).end("{}");
  const content = `echo ${JSON.stringify(JSON.parse(body).messages.at(-1)).match(/ask\d+/)}`;
  const chunk = { choices: [{ index: 0, delta: { role: "assistant", content }, finish_reason: "stop" }] };
  response
    .writeHead(200, { "content-type": "text/event-stream" })
    .end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
});
await once(model.listen(0, "127.0.0.1"), "listening");

const root = fs.mkdtempSync(path.join(os.tmpdir(), "steward-bench-"));
const [home, work, probe] = ["home", "work", "probe.cjs"].map((name) => path.join(root, name));
for (const folder of [home, work]) fs.mkdirSync(folder);
const endpoint = `http://127.0.0.1:${model.address().port}/v1`;
fs.writeFileSync(
  path.join(home, "config.yaml"),
  JSON.stringify({ models: [{ name: "instant", endpoint, context: 8192, parallel: 16 }] }),
);
// Measured inside the server after a collection, so that garbage is not taken for a leak.
fs.writeFileSync(probe, 'process.on("message", () => { gc(); process.send(process.memoryUsage()); });');

const program = path.resolve(import.meta.dirname, "../dist/steward.cjs");
const server = spawn(process.execPath, ["--expose-gc", "--require", probe, program, "serve", "--port", "0"], {
  cwd: work,
  env: { PATH: process.env.PATH, HOME: root, STEWARD_HOME: home, STEWARD_TOKEN: "bench" },
  stdio: ["ignore", "pipe", "inherit", "ipc"],
});
const exited = once(server, "exit");

async function address() {
  let printed = "";
  for await (const piece of server.stdout.iterator({ destroyOnReturn: false })) {
    printed += piece;
    const url = printed.match(/(http\S+)\/#/)?.[1];
    if (url) return url;
  }
  throw new Error("The server did not start.");
}

/** Every other caller streams. */
async function ask(url, number) {
  const [began, stream] = [performance.now(), number % 2 === 1];
  const response = await fetch(`${url}/v1/chat/completions`, {
    method: "POST",
    headers: { authorization: "Bearer bench" },
    body: JSON.stringify({ model: "assistant", stream, messages: [{ role: "user", content: `ask${number}` }] }),
  });
  const answer = [...(await response.text()).matchAll(/"content":"([^"]*)"/g)].map(([, piece]) => piece).join("");
  return { own: answer === `echo ask${number}`, ms: performance.now() - began };
}

try {
  const url = await address();
  const step = Math.ceil(total / 10 / CALLERS) * CALLERS;
  let [done, wrong] = [0, 0];
  console.log("runs\truns/s\tp50 ms\tp95 ms\theap MiB\tRSS MiB");
  while (done < total) {
    const [began, results] = [performance.now(), []];
    while (results.length < step && done < total) {
      results.push(...(await Promise.all(Array.from({ length: CALLERS }, (_, caller) => ask(url, done + caller)))));
      done += CALLERS;
    }
    const rate = results.length / ((performance.now() - began) / 1000);
    const times = results.map(({ ms }) => ms).sort((a, b) => a - b);
    wrong += results.filter(({ own }) => !own).length;
    server.send("memory");
    const [{ heapUsed, rss }] = await once(server, "message");
    const percentiles = [0.5, 0.95].map((part) => Math.round(times[Math.floor(times.length * part)]));
    console.log(
      [done, rate.toFixed(1), ...percentiles, (heapUsed / 2 ** 20).toFixed(1), (rss / 2 ** 20).toFixed(0)].join("\t"),
    );
  }
  console.log(`${done - wrong} of ${done} callers got their own answer, ${CALLERS} at a time.`);
  process.exitCode = wrong ? 1 : 0;
} finally {
  if (server.connected) server.disconnect();
  server.kill();
  await exited;
  model.close().closeAllConnections();
  fs.rmSync(root, { recursive: true });
}
