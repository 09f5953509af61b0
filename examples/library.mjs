// An agent with one tool of its own, on the models in your configuration:
//   node examples/library.mjs "How many words are in README.md?"
import { readFile } from "node:fs/promises";
import { agentLoop, defineTool, openApp } from "steward";
import * as z from "zod";

const countWords = defineTool({
  name: "count_words",
  description: "Count the words in a text file.",
  schema: z.object({ path: z.string() }),
  example: { path: "notes.txt" },
  level: "read",
  effects: ({ path }) => [{ kind: "read", path }],
  async run({ path }, { files }) {
    const text = await readFile(await files.open(path), "utf8");
    return `${text.split(/\s+/).filter(Boolean).length} words`;
  },
});

const services = await openApp({ tools: [countWords] });
try {
  const agent = { prompt: "You count words.", tools: ["count_words"], levels: ["read"], needs: ["chat"] };
  const graph = agentLoop(services, agent).compile({ checkpointer: services.store.checkpointer });
  const input = { messages: [{ role: "user", content: process.argv[2] }] };
  const { messages } = await graph.invoke(input, { configurable: { thread_id: crypto.randomUUID() } });
  console.log(messages.at(-1).text);
} finally {
  await services.close();
}
