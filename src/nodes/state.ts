import { MessagesValue, StateSchema } from "@langchain/langgraph";
import * as z from "zod";
import type { Capability } from "../core/model.ts";
import type { Level } from "../core/run.ts";

/** What every graph takes and gives. The runner sends a user message and reads the last message as the answer. */
export const conversationFields = {
  messages: MessagesValue,
  language: z.string().default("").describe("The reply language; empty for the user's own"),
};

export const AgentState = new StateSchema({
  ...conversationFields,
  summary: z.string().default("").describe("What has fallen out of the window"),
  offered: z
    .array(z.string())
    .default(() => [])
    .describe("Tools found since the thread began"),
  folding: z
    .array(z.string())
    .default(() => [])
    .describe("The ids of the messages to summarize next"),
});

export type State = typeof AgentState.State;
export type Update = typeof AgentState.Update;

/** What makes one use of the four-node loop differ from another. */
export interface Agent {
  /** The system message. It must not change from day to day, or the server reads everything again. */
  prompt: string;
  /** Offered in every request. */
  tools: string[];
  /** It may also find and call any other tool. */
  findsTools?: boolean;
  /** The most that it holds of its run's rights. */
  levels: Level[];
  needs: Capability[];
}
