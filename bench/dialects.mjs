// How the time to read a reply grows with its length, in pieces of four characters. Linear growth gives a ratio near 10.
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";

const root = path.resolve(import.meta.dirname, "..");
const outfile = path.join(root, "dist", "bench-reader.mjs");
await build({
  entryPoints: [path.join(root, "src/models/dialects/reader.ts")],
  outfile,
  bundle: true,
  platform: "node",
  format: "esm",
});
const { ReplyReader } = await import(pathToFileURL(outfile).href);
fs.rmSync(outfile);

const tools = [{ name: "write_file", description: "", parameters: { properties: { content: {} } } }];
const REPLIES = {
  prose: ["", "Plain words, a < b, and 一些中文。\n", ""],
  thinking: ["<think>", "Let me see. ", "</think>Done."],
  "JSON argument": [
    '<tool_call>{"name": "write_file", "arguments": {"content": "',
    'a \\"line\\"\\n',
    '"}}</tool_call>',
  ],
  "XML argument": ["<function=write_file><parameter=content>", "<p>a line</p>\n", "</parameter></function>"],
  "false starts": ["", '<tools>{"a": "x', ""],
};

function cpuMilliseconds([start, unit, end], length) {
  const text = start + unit.repeat(length / unit.length) + end;
  const before = process.cpuUsage();
  const reader = new ReplyReader({ tools, isTool: () => false });
  for (let at = 0; at < text.length; at += 4) reader.push(text.slice(at, at + 4));
  reader.end(false);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

for (const [name, reply] of Object.entries(REPLIES)) {
  cpuMilliseconds(reply, 30_000);
  const [short, long] = [30_000, 300_000].map((length) => cpuMilliseconds(reply, length));
  const figures = `${short.toFixed(0)} ms for 30,000 characters, ${long.toFixed(0)} ms for 300,000`;
  console.log(`${name.padEnd(14)} ${figures}; ratio ${(long / short).toFixed(1)}`);
}
