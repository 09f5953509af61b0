import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { site } from "../support/model-server.ts";
import { delta, gateway, ndjson, rawServer, sse, tool } from "./support.ts";

const tools = [tool("read_file")];
const callOf = (index) => ({ name: "read_file", arguments: { path: index % 2 ? "b" : "a" } });
const fragment = (index) =>
  delta({
    tool_calls: [{ index, function: { name: "read_file", arguments: JSON.stringify(callOf(index).arguments) } }],
  });
const paths = ({ calls }) => calls.map(({ args }) => args.path);

test.for([
  ["parsed by the server", "openai", (index) => sse(fragment(index))],
  [
    "in text",
    "openai",
    (index) => sse(delta({ content: `<tool_call>${JSON.stringify(callOf(index))}</tool_call>\n` })),
  ],
  ["from Ollama", "ollama", (index) => ndjson({ message: { tool_calls: [{ function: callOf(index) }] } })],
])("endless calls %s end the reply and the request, and each is kept once", async ([, api, piece]) => {
  let closed: Promise<unknown> | undefined;
  const server = await site(async (url, response) => {
    if (url.pathname === "/api/show") return { capabilities: ["completion", "tools"] };
    if (!/\/chat(\/completions)?$/.test(url.pathname)) return void response.writeHead(404).end("{}");
    closed = once(response, "close");
    for (let index = 0; !response.destroyed; index++) {
      response.write(piece(index).chunks[0]);
      await sleep(1);
    }
  });
  const { ask } = await gateway([{ settings: { name: "endless", api, endpoint: server.url, context: 8192 } }]);
  expect(paths(await ask("go", { tools }))).toEqual(["a", "b"]);
  await closed;
});

test("a few equal calls in one reply are all kept", async () => {
  const server = await rawServer(() => sse(...[0, 2, 4].map(fragment), delta({}, "tool_calls"), "[DONE]"));
  const { ask } = await gateway([server]);
  expect(paths(await ask("go", { tools }))).toEqual(["a", "a", "a"]);
});
