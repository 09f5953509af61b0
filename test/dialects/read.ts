import { ReplyReader } from "../../src/models/dialects/reader.ts";

const tool = (name, types) => ({
  name,
  description: name,
  parameters: {
    type: "object",
    properties: Object.fromEntries(Object.entries(types).map(([key, type]) => [key, { type }])),
  },
});

export const tools = [
  tool("read_file", { path: "string", offset: "integer", limit: "integer" }),
  tool("write_file", { path: "string", content: "string" }),
  tool("list_files", { path: "string", recursive: "boolean" }),
  tool("calculate", { expression: "string" }),
];

export const newReader = () => new ReplyReader({ tools, isTool: (name) => name === "hello" });

/** Reads a reply that arrives in these pieces. `shown` is what a person is left looking at. */
export function read(pieces, cutOff = false) {
  const reader = newReader();
  const early = [pieces].flat().flatMap((piece) => reader.push(piece));
  const { deltas, ...reply } = reader.end(cutOff);
  const all = [...early, ...deltas];
  const kept = all.slice(all.findLastIndex(({ type }) => type === "text_reset") + 1);
  const shown = kept.map((delta) => (delta.type === "text" ? delta.text : "")).join("");
  return { ...reply, shown: shown.trimEnd() };
}
