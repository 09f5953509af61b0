import * as z from "zod";
import { CAPABILITIES } from "../../core/model.ts";

const model = z.strictObject({
  name: z.string().min(1).describe("What `--model` and reports call it"),
  api: z.enum(["openai", "ollama", "embedded"]).default("openai").describe("How it is reached"),
  endpoint: z
    .url({ protocol: /^https?$/ })
    .optional()
    .describe("The server's base address"),
  model: z.string().optional().describe("The server's name for it; for embedded, a GGUF path or hf: address"),
  api_key_env: z.string().optional().describe("The environment variable that holds its key"),
  location: z.enum(["local", "cloud"]).optional().describe("Absent: local only for loopback or embedded"),
  capabilities: z.array(z.enum(CAPABILITIES)).optional().describe("What it is chosen for; absent: anything"),
  priority: z.number().default(10).describe("Lower is tried first"),
  context: z.int().min(512).optional().describe("Its window in tokens; absent: ask the server"),
  parallel: z.int().min(1).optional().describe("Requests at once; 1 when local"),
  timeout: z.number().positive().optional().describe("Seconds of silence before giving up"),
  stream: z.boolean().optional().describe("False asks for whole replies"),
});

export type ModelConfig = z.infer<typeof model>;

export const modelSettings = {
  models: z.array(model).default([]).describe("The models to choose from"),
  embedding: model.optional().describe("An embedding model, for hybrid memory search"),
  temperature: z.number().min(0).max(2).optional().describe("Sampling temperature"),
  max_tokens: z.int().positive().optional().describe("The longest reply, in tokens"),
  think: z.boolean().optional().describe("Let models think first; absent: off on local models"),
  timeout: z.number().positive().default(600).describe("Seconds of silence from a model before giving up"),
  stream: z.boolean().default(true).describe("False asks every model for whole replies"),
};
