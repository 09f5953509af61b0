import { expect, test } from "vitest";
import { grammarAfter, HERMES, MINICPM_XML, QWEN_XML, styleOf } from "../../src/models/embedded/call-grammar.ts";

const tools = [{ name: "now", description: "", parameters: { type: "object", properties: {} } }];

test.each([
  ["<tool_call>", true],
  ["<tool_call", true],
  ["I will look.\n\n<tool_call>", true],
  ["", false],
  ["Models write `<tool_call>", false],
  ["So:\n```\n<tool_call>", false],
])("after %j a call is constrained: %s", (text, constrained) => {
  expect(grammarAfter(text, { tools, style: HERMES }) !== undefined).toBe(constrained);
});

test("a schema applies from the start, unless that would shut out calls of an unknown style", () => {
  const schema = { type: "boolean" };
  expect(grammarAfter("", { schema, tools: [] })).toMatch(/^root ::= /);
  expect(grammarAfter("", { schema, tools, style: QWEN_XML })).toContain("<function=");
  expect(grammarAfter("", { schema, tools })).toBeUndefined();
});

test.each([
  ['<tool_call>\n{"name": "f", "arguments": {}}', HERMES],
  ["<tool_call>\n<function=f>\n", QWEN_XML],
  ['<function name="f"><param name="a">', MINICPM_XML],
  ["[TOOL_CALLS]f[ARGS]{}", undefined],
])("the style of %j", (rendered, style) => expect(styleOf(rendered, "f")).toBe(style));
