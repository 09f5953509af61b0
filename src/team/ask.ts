import type { ZodType } from "zod";
import type { Message } from "../core/messages.ts";
import type { RunScope } from "../core/run.ts";
import { spendStep } from "../nodes/limits.ts";
import type { Services } from "../services.ts";

/** One step of the run's budget, for a reply of this form. */
export function askFor<Reply>(
  { models }: Services,
  scope: RunScope,
  messages: Message[],
  form: ZodType<Reply>,
): Promise<Reply> {
  spendStep(scope);
  return models.structured({ scope, needs: ["planning"], messages }, form);
}

/** Tokens for each of `count` results that go into one request. */
export async function roomForEach({ models }: Services, scope: RunScope, count: number): Promise<number> {
  const { window } = await models.choose({ scope, needs: ["chat"], messages: [] });
  return Math.floor((window * 0.4) / Math.max(1, count));
}
