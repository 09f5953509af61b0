import fs from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startLlamaServer, startOllama } from "../../scripts/live-setup.mjs";
import { user } from "../support/user.ts";

const gguf = process.env.LIVE_GGUF;

const ROUTES = {
  embedded: async () => ({ settings: { api: "embedded", model: gguf }, stop() {} }),
  async ollama() {
    const { url, create, stop } = await startOllama();
    await create("live", gguf);
    return { settings: { api: "ollama", endpoint: url, model: "live" }, stop };
  },
  async "llama-server"() {
    const { url, stop } = await startLlamaServer(gguf, { context: 4096 });
    return { settings: { api: "openai", endpoint: url, model: "live" }, stop };
  },
};

describe.each(Object.keys(ROUTES))("%s", (route) => {
  let server: { settings: object; stop(): unknown };
  beforeAll(async () => {
    server = await ROUTES[route]();
  });
  afterAll(() => server?.stop());

  function person(files = {}) {
    const config = { models: [{ name: route, context: 4096, ...server.settings }], temperature: 0, max_tokens: 80 };
    const me = user({ config, files });
    fs.symlinkSync(process.env.LIVE_ENGINE, path.join(me.home, "engine"));
    return me;
  }

  test("streams an answer", async () => {
    const { end, of } = await person().json(["run", "--graph", "chat", "What is the capital of France?"]);
    expect(end).toMatchObject({ status: "done", text: expect.stringContaining("Paris") });
    expect(of("text").length).toBeGreaterThan(1);
  });

  test("remembers a name in a later process", async () => {
    const me = person();
    const say = (text) => me.json(["run", "--graph", "chat", "--thread", "t", text]);
    await say("My name is Marisol. Just say hello.");
    expect((await say("What is my name?")).end.text).toContain("Marisol");
  });

  test("reads a file with a tool and answers from it", async () => {
    const me = person({ "door.txt": "The door code is 7391.\n" });
    const task = 'Call read_file with the path "door.txt", then tell me the door code.';
    const { end, of } = await me.json(["run", "--limit-steps", "3", task]);
    const calls = of("tool_started").map(({ name, args }) => `${name} ${JSON.stringify(args)}`);
    console.log(`${route} called [${calls.join(", ")}] and said: ${end.text || end.error}`);
    expect(of("tool_finished")).toContainEqual(expect.objectContaining({ name: "read_file", ok: true }));
    expect(end.text).toContain("7391");
  });
});
