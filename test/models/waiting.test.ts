import { expect, test, vi } from "vitest";
import { PERSON_WAITS } from "../../src/storage/leases.ts";
import { modelServer, site } from "../support/model-server.ts";
import { delta, failure, gateway, ndjson, openaiSays, rawServer, sse } from "./support.ts";

const until = (condition) => vi.waitFor(() => expect(condition()).toBeTruthy(), { timeout: 10_000 });

/** A model that holds each reply after its first piece, until it is let go. */
async function holding(settings) {
  const held = [];
  const pause = () => new Promise((go) => held.push(go));
  const server = await modelServer(() => ({ pieces: ["First, ", "second."], pause }), settings);
  return { ...server, held, asked: () => server.requests.map(({ messages }) => messages[0].content) };
}

test("no more than `parallel` requests run at once, and a person's comes before background work", async () => {
  const server = await holding({ parallel: 2, location: "cloud" });
  const { ask, scope } = await gateway([server]);
  const asks = [ask("a"), ask("b")];
  await until(() => server.held.length === 2);
  const leaving = new AbortController();
  const left = ask("left", { scope: scope({ signal: leaving.signal }) });
  asks.push(ask("chore", { scope: scope({ background: true }) }), ask("person"));
  await new Promise(setImmediate);
  leaving.abort();
  await expect(left).rejects.toThrow(/abort/);
  for (let index = 0; index < 4; index++) {
    await until(() => server.held.length === Math.min(index + 2, 4));
    server.held[index]();
  }
  await Promise.all(asks);
  expect(server.asked()).toEqual(["a", "b", "person", "chore"]);
});

test("background work breaks off for a person in another process, and begins again after", async () => {
  const server = await holding();
  const { ask, scope, of, again } = await gateway([server]);
  const chore = ask("chore", { scope: scope({ background: true }) });
  await until(() => server.held.length);
  const release = await (await again()).store.leases.tryTake(`${PERSON_WAITS}other`);
  await until(() => of("model_finished").length);
  expect(server.asked()).toEqual(["chore"]);
  await release();
  await until(() => server.held.length === 2);
  server.held[1]();
  expect((await chore).text).toBe("First, second.");
});

test.for([
  ["openai", sse(delta({ content: "So far " }))],
  ["ollama", ndjson({ message: { content: "So far " } })],
])("%s: stopping closes the connection and keeps the text", async ([api, { chunks }]) => {
  let isClosed = false;
  const server = await site((url, response) => {
    if (!url.pathname.includes("chat")) return void response.writeHead(404).end();
    response.on("close", () => (isClosed = true)).write(chunks[0]);
  });
  const { ask, scope, deltas } = await gateway([{ settings: { name: "m", api, endpoint: server.url, context: 4096 } }]);
  const stop = new AbortController();
  const asked = ask("hi", { scope: scope({ signal: stop.signal }) });
  await until(() => deltas.length);
  stop.abort(new Error("stopped"));
  await expect(asked).rejects.toThrow("stopped");
  await until(() => isClosed);
  expect(deltas.map(({ type }) => type)).not.toContain("text_reset");
});

test.for([
  ["silence", { ...sse(delta({ content: "a" })), end: "never" }, /timed out/],
  ["a bad request", failure(400, "no such role"), /no such role/],
  ["a spent quota", { status: 429, body: { error: { message: "Pay up", code: "insufficient_quota" } } }, /Pay up/],
  ["an hour's wait", { ...failure(429, "Slow down"), headers: { "retry-after": "3600" } }, /Slow down/],
  ["a redirect", { status: 307, headers: { location: "/elsewhere/chat" }, body: {} }, /307/],
])("%s is not tried again", async ([name, response, message]) => {
  const server = await rawServer(() => response, { timeout: name === "silence" ? 0.5 : undefined });
  await expect((await gateway([server])).ask()).rejects.toMatchObject({
    code: "model",
    message: expect.stringMatching(message),
  });
  expect(server.requests).toHaveLength(1);
});

test("a server that stays connected after its last event is not waited for", async () => {
  const server = await rawServer(() => ({ ...openaiSays("hi"), end: "never" }));
  expect((await (await gateway([server])).ask()).text).toBe("hi");
});

test.for([
  ["openai", { choices: [{ message: { content: "whole" }, finish_reason: "length" }] }],
  ["ollama", { message: { content: "whole" }, done: true, done_reason: "length" }],
])("%s: `stream: false` asks for a whole reply", async ([api, body]) => {
  const server = await rawServer(() => ({ body }), { api });
  expect(await (await gateway([server], { stream: false })).ask()).toMatchObject({ text: "whole", finish: "length" });
  expect(server.requests[0].stream).toBe(false);
});
