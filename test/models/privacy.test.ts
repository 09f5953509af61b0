import { afterEach, expect, test, vi } from "vitest";
import { modelServer } from "../support/model-server.ts";
import { failure, gateway, ollamaSays, openaiSays, rawServer, said } from "./support.ts";

const KEY = `sk-${"a1B2".repeat(8)}`;
const cloud = () => modelServer(() => "cloud", { name: "cloud", location: "cloud", priority: 1 });
const local = (reply = () => "local") => modelServer(reply, { name: "local" });
const makePrivate = ({ store, scope }) => store.threads.raise(scope(), "private", "a tax file");

afterEach(() => vi.unstubAllEnvs() && vi.useRealTimers());

test("what goes to a cloud model is journaled, and what stays here is not", async () => {
  const server = await cloud();
  const { ask, store, scope } = await gateway([server, await local()]);
  await ask("hi", { scope: scope({ options: { model: "local" } }) });
  expect(await store.journal.list({ outbound: true })).toEqual([]);
  await ask();
  expect(await store.journal.list({ outbound: true })).toMatchObject([{ host: server.host, name: "model" }]);
});

test.for([
  ["a message", said(`my key is ${KEY}`)],
  [
    "a call's arguments",
    [
      { role: "assistant", content: "", calls: [{ id: "a", name: "x", args: { text: `key:\n${KEY}` } }] },
      ...said("go on"),
    ],
  ],
])("a key in %s makes the thread private before anything is sent", async ([, messages]) => {
  const server = await cloud();
  const { ask, of } = await gateway([server, await local()]);
  expect((await ask("", { messages })).model).toBe("local");
  expect((await ask("nothing secret")).model).toBe("local");
  expect(of("notice").map(({ code }) => code)).toContain("private");
  expect(server.hits).toEqual([]);
});

test("a private thread fails, and says why, sooner than fall back to the cloud or obey --model", async () => {
  const server = await cloud();
  const models = await gateway([server, await local(() => failure(401, "no"))]);
  await makePrivate(models);
  for (const options of [{}, { model: "cloud" }])
    await expect(models.ask("hi", { scope: models.scope({ options }) })).rejects.toMatchObject({
      code: "privacy",
      message: expect.stringMatching(/a tax file/),
    });
  expect(server.hits).toEqual([]);
});

test("a local-only run asks a cloud server nothing, not even for its window", async () => {
  const server = await modelServer(() => "cloud", { location: "cloud", context: undefined });
  const { choose, scope } = await gateway([server]);
  await expect(choose("hi", { scope: scope({ localOnly: true }) })).rejects.toThrow(/local-only/);
  expect(server.hits).toEqual([]);
});

test.for([
  { api: "ollama", model: "big:120b-Cloud" },
  { api: "openai", model: "big:cloud" },
  { api: "ollama", model: "stub", location: "local", routes: { "/api/show": { remote_host: "https://ollama.com" } } },
  { api: "openai", model: "stub", routes: { "/api/show": { remote_model: "big" } } },
])("Ollama's cloud model $model is cloud through $api", async (settings) => {
  const server = await rawServer(() => ollamaSays("hi"), settings);
  const models = await gateway([server]);
  await makePrivate(models);
  await expect(models.ask()).rejects.toMatchObject({ code: "privacy" });
  expect(server.requests).toEqual([]);
});

test("a model that has become a stub since it was last asked about gets no private thread", async () => {
  const shown = { capabilities: ["completion"] };
  const server = await rawServer(() => ollamaSays("hi"), { api: "ollama", routes: { "/api/show": shown } });
  const models = await gateway([server]);
  await models.ask();
  shown.remote_host = "https://ollama.com";
  vi.setSystemTime(Date.now() + 30_000);
  await makePrivate(models);
  await expect(models.ask()).rejects.toMatchObject({ code: "privacy" });
});

test("a server gets its own key and no other, and an error never shows it", async () => {
  vi.stubEnv("OPENAI_API_KEY", "for-somebody-else");
  vi.stubEnv("OWN_KEY", "own-secret");
  const keyless = await rawServer(() => openaiSays("hi"));
  await (await gateway([keyless])).ask();
  expect(keyless.headers[0].authorization).toBeUndefined();

  const keyed = await rawServer(() => failure(401, "own-secret is wrong"), { api_key_env: "OWN_KEY" });
  await expect((await gateway([keyed])).ask()).rejects.toThrow("*** is wrong");
  expect(keyed.headers[0].authorization).toBe("Bearer own-secret");
});

test.for(["openai", "ollama"])("%s: texts are embedded in order, and private ones only locally", async (api) => {
  const vectors = ({ input }) => input.map((text) => [Number(text), 0.5]);
  const routes = {
    "/api/embed": (body) => ({ embeddings: vectors(body) }),
    "/v1/embeddings": (body) => ({ data: vectors(body).map((embedding, index) => ({ index, embedding })) }),
  };
  const { settings, hits } = await rawServer(() => {}, { api, routes });
  const far = (await gateway([], { embedding: { ...settings, location: "cloud" } })).models;
  expect(await far.embed(["1"], { private: true })).toBeUndefined();
  expect(await far.embed([KEY], { private: false })).toBeUndefined();
  expect(hits).toEqual([]);

  const near = (await gateway([], { embedding: settings })).models;
  const texts = Array.from({ length: 25 }, (_, index) => String(index));
  expect((await near.embed(texts, { private: true })).vectors.map(([first]) => String(first))).toEqual(texts);
});
