// `steward serve` and its workers on PostgreSQL: runs survive a killed worker, and more workers do more.
// Usage: scripts/with-postgres.sh node bench/queue.mjs [--runs 1000] [--delay 4000] [--rounds 10]
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import pg from "pg";

const number = (value) => ({ type: "string", default: String(value) });
const { values } = parseArgs({ options: { runs: number(1000), delay: number(4000), rounds: number(10) } });
const [runs, delay, rounds] = [values.runs, values.delay, values.rounds].map(Number);
const postgres = process.env.STEWARD_TEST_POSTGRES;
if (!postgres) throw new Error("This needs a PostgreSQL: scripts/with-postgres.sh node bench/queue.mjs");

const program = path.join(import.meta.dirname, "../dist/steward.cjs");
const token = randomBytes(24).toString("hex");
const RUNS_PER_WORKER = 2;
process.setMaxListeners(20);
/** An action that cannot be undone, and shows every time that it happens. */
const STAMP = `import { appendFileSync } from "node:fs";
export default { name: "stamp", description: "Stamp a number.", effects: [{ kind: "write", path: "stamps" }],
  parameters: { type: "object", properties: { n: { type: "number" } }, required: ["n"] },
  run: ({ n }, { workspace }) => appendFileSync(workspace + "/stamps", n + "\\n") };`;

async function query(address, text) {
  const client = new pg.Client(address);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

/** Answers "job N" with "done N" after `ms`; with `acts`, it has N stamped first. */
async function startModel(ms, acts) {
  const server = http.createServer(async (request, response) => {
    if (!request.url.endsWith("/chat/completions")) return response.writeHead(404).end();
    const body = await request.toArray().catch(() => undefined);
    if (!body) return;
    const { messages } = JSON.parse(Buffer.concat(body));
    const n = Number(/job (\d+)$/.exec(messages.findLast(({ role }) => role === "user").content)?.[1]);
    const stamp = { index: 0, id: "1", type: "function", function: { name: "stamp", arguments: `{"n":${n}}` } };
    const delta = acts && messages.at(-1).role === "user" ? { tool_calls: [stamp] } : { content: `done ${n}` };
    await sleep(ms);
    const chunk = JSON.stringify({ choices: [{ index: 0, delta, finish_reason: "stop" }] });
    response.setHeader("content-type", "text/event-stream").end(`data: ${chunk}\n\ndata: [DONE]\n\n`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

/** Runs `measure` on a fresh database, a server and `count` workers, each with a home of its own. */
async function withCluster(count, model, measure) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "steward-bench-")));
  const name = `steward_bench_${randomBytes(6).toString("hex")}`;
  await query(postgres, `create database ${name}`);
  const database = Object.assign(new URL(postgres), { pathname: `/${name}` }).href;
  const workspace = fs.mkdtempSync(path.join(root, "work-"));
  const endpoint = `http://127.0.0.1:${model.address().port}/v1`;
  const models = [{ name: "fixed", endpoint, context: 8192, parallel: 64 }];
  const children = [];

  async function start(args, ready) {
    const home = fs.mkdtempSync(path.join(root, "home-"));
    fs.writeFileSync(`${home}/config.yaml`, JSON.stringify({ database, models, queue: { runs: RUNS_PER_WORKER } }));
    fs.mkdirSync(`${home}/tools`);
    fs.writeFileSync(`${home}/tools/stamp.mjs`, STAMP);
    const env = { PATH: process.env.PATH, LANG: "C", STEWARD_HOME: home, STEWARD_TOKEN: token };
    const child = spawn(process.execPath, [program, ...args], { cwd: workspace, env });
    children.push(child);
    process.once("exit", () => child.kill("SIGKILL"));
    let said = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (said += text));
    while (!ready.test(said) && child.exitCode === null) await sleep(50);
    if (child.exitCode !== null) throw new Error(said);
    return { child, found: ready.exec(said)[0] };
  }

  try {
    const { found: url } = await start(["serve", "--port", "0"], /http:\/\/127\.0\.0\.1:\d+(?=\/)/);
    const workers = await Promise.all(Array.from({ length: count }, () => start(["worker"], /running/)));
    return await measure({ url, workers, workspace, database });
  } finally {
    for (const child of children) child.kill("SIGKILL");
    model.close().closeAllConnections();
    await query(postgres, `drop database ${name} with (force)`);
    fs.rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Sends jobs 0 to `total` - 1, `atOnce` at a time, and gives the answers and the seconds taken. */
async function sendJobs(url, total, atOnce, onAnswer = () => {}) {
  const [answers, began] = [[], performance.now()];
  let next = 0;
  async function client() {
    for (let n = next++; n < total; n = next++) {
      const response = await fetch(`${url}/v1/chat/completions`, {
        method: "POST",
        headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
        body: JSON.stringify({ model: "assistant", messages: [{ role: "user", content: `job ${n}` }] }),
      });
      answers[n] = (await response.json()).choices?.[0].message.content;
      onAnswer(n);
    }
  }
  await Promise.all(Array.from({ length: atOnce }, client));
  const lost = total - answers.filter((answer, n) => answer === `done ${n}`).length;
  return { lost, seconds: (performance.now() - began) / 1000 };
}

const survival = async () =>
  withCluster(3, await startModel(50, true), async ({ url, workers, workspace, database }) => {
    const kill = (n) => n === Math.floor(runs / 2) && workers[0].child.kill("SIGKILL");
    const { lost, seconds } = await sendJobs(url, runs, 5 * RUNS_PER_WORKER, kill);
    const stamps = fs.readFileSync(`${workspace}/stamps`, "utf8").trim().split("\n");
    const count = async (rows) => (await query(database, `select 1 from ${rows}`)).length;
    const [doubled, missing] = [stamps.length - new Set(stamps).size, runs - new Set(stamps).size];
    const unknown = await count("steward.journal where outcome = 'unknown'");
    const takenOver = await count("steward.events where type = 'run_started' group by run having count(*) > 1");
    console.log(`${runs} runs on 3 workers, one killed halfway, in ${seconds.toFixed(0)} s`);
    console.log(`  lost ${lost}, actions doubled ${doubled}, runs taken over ${takenOver}`);
    console.log(`  actions missing ${missing}, reported as "outcome unknown" ${unknown}`);
    return !lost && !doubled && missing <= unknown;
  });

/** Runs a second, after a round to warm up. Each worker gets the same number, and the queue is never empty. */
const throughput = async (count) =>
  withCluster(count, await startModel(delay, false), async ({ url }) => {
    const slots = count * RUNS_PER_WORKER;
    await sendJobs(url, slots, slots);
    const { lost, seconds } = await sendJobs(url, slots * rounds, slots + count);
    const rate = (slots * rounds - lost) / seconds;
    console.log(`${count} worker(s), ${delay} ms model, ${slots * rounds} runs: ${rate.toFixed(2)} runs/s`);
    return rate;
  });

const survived = await survival();
const one = await throughput(1);
console.log(`Four workers against one: ${((await throughput(4)) / one).toFixed(2)} times (target 3.2)`);
process.exitCode = survived ? 0 : 1;
