import { marked } from "../dialect.ts";
import { readBody } from "./body.ts";
import { XML_WRAPPER_CLOSES, XML_WRAPPER_OPENS } from "./xml.ts";

/** A marker around calls in any syntax: Hermes, Qwen, SmolLM, GLM, Llama, LFM, Phi, Granite, Nemotron, InternLM. */
export const wrappers = marked({
  opens: [
    ...XML_WRAPPER_OPENS,
    "<TOOLCALL>",
    "<TOOL_CALL>",
    "<|python_tag|>",
    "<|python_start|>",
    "<|tool_call_start|>",
    "<|tool_call|>",
    "<|action_start|><|plugin|>",
    "[TOOL_REQUEST]",
  ],
  closes: [
    ...XML_WRAPPER_CLOSES,
    "</TOOLCALL>",
    "</TOOL_CALL>",
    "<|python_end|>",
    "<|tool_call_end|>",
    "<|/tool_call|>",
    "<|action_end|>",
    "[END_TOOL_REQUEST]",
  ],
  read: readBody,
});

const MADE_UP =
  "tools tool tool_use tool_code toolcall tool-call function functions function_call function-call functioncall call json response xml".split(
    " ",
  );

/** Tags that a model makes up, or borrows from its prompt. */
export const oddWrappers = marked({
  opens: MADE_UP.map((tag) => `<${tag}>`),
  closes: [...MADE_UP.map((tag) => `</${tag}>`), "</tool_call>"],
  vague: true,
  read: readBody,
});
