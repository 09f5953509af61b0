// The baseline: LangGraph's usual tool-calling loop on ChatOpenAI, with no repair, trimming or loop check.
import { tool } from "@langchain/core/tools";
import { MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { ChatOpenAI } from "@langchain/openai";

export const STOCK_PROMPT =
  "You are a helpful assistant. Use the tools to work with the user's files; paths are relative to the working folder.";

/** The model at LLM_BASE_URL. `settings` are ChatOpenAI's. */
export const stockModel = (settings = {}) =>
  new ChatOpenAI({
    model: process.env.LLM_MODEL,
    apiKey: process.env.LLM_API_KEY || "none",
    configuration: { baseURL: process.env.LLM_BASE_URL },
    maxRetries: 2,
    ...settings,
  });

/** `invoke` with `streaming: true` would download a tokenizer to guess the usage. This takes the server's count. */
export async function streamedReply(model, messages, config) {
  let reply;
  for await (const chunk of await model.stream(messages, config)) reply = reply?.concat(chunk) ?? chunk;
  return reply;
}

/** Steward's tools of these names, as LangChain's. They check arguments strictly, and the gate keeps them in the folder. */
export async function stockTools({ tools, gate }, scope, names) {
  let calls = 0;
  return (await tools.specs(names, scope)).map(({ name, description, parameters }) =>
    tool(async (args) => (await gate.run({ id: `stock-${++calls}`, name, args }, scope)).text, {
      name,
      description,
      schema: parameters,
    }),
  );
}

/** A compiled graph that keeps each `thread_id`'s whole history. */
export function stockLoop({ model = stockModel(), tools, prompt = STOCK_PROMPT }) {
  const bound = model.bindTools(tools);
  const agent = async ({ messages }, config) => ({
    messages: [await streamedReply(bound, [{ role: "system", content: prompt }, ...messages], config)],
  });
  return new StateGraph(MessagesAnnotation)
    .addNode("agent", agent)
    .addNode("tools", new ToolNode(tools))
    .addEdge(START, "agent")
    .addConditionalEdges("agent", toolsCondition)
    .addEdge("tools", "agent")
    .compile({ checkpointer: new MemorySaver() });
}
