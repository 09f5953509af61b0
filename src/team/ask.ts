import * as z from "zod";
import type { Message } from "../core/messages.ts";
import type { RunScope } from "../core/run.ts";
import { spendStep } from "../nodes/limits.ts";
import type { Services } from "../services.ts";

/** Asks for JSON of this form. The caller reads the reply, since it knows best what to do about a bad one. */
export async function askForJson(
  { models }: Services,
  scope: RunScope,
  messages: Message[],
  form: z.ZodType,
): Promise<string> {
  spendStep(scope);
  const { $schema, ...schema } = z.toJSONSchema(form);
  return (await models.complete({ scope, needs: ["planning"], messages, schema })).text;
}

/** Tokens for each of `count` results that go into one request. */
export async function roomForEach({ models }: Services, scope: RunScope, count: number): Promise<number> {
  const { window } = await models.choose({ scope, needs: ["chat"], messages: [] });
  return Math.floor((window * 0.4) / Math.max(1, count));
}
