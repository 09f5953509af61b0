import { setTimeout as sleep } from "node:timers/promises";
import { prompt } from "../context/prompts.ts";
import { hasCode } from "../core/errors.ts";
import type { ModelDelta, ModelReply, ModelRequest } from "../core/model.ts";
import { type Asking, askOnce } from "./ask-once.ts";
import { detailsOf } from "./failure.ts";
import type { Model, Surroundings } from "./model.ts";
import { withUserText } from "./prompt-tools.ts";
import { whenNobodyWaits } from "./slots.ts";

const MOST_TRIES = 3;
const FIRST_WAIT_SECONDS = 0.25;
const LONGEST_WAIT_SECONDS = 60;

/** One request in its turn. If it fails, the text that it showed is withdrawn, unless the user stopped it. */
function askInTurn(
  surroundings: Surroundings,
  model: Model,
  request: ModelRequest,
  { why, onDelta }: Asking,
): Promise<ModelReply> {
  const { scope } = request;
  async function work(signal: AbortSignal): Promise<ModelReply> {
    let isShown = false;
    const pass = (delta: ModelDelta): void => {
      if (delta.type !== "reasoning") isShown = delta.type === "text";
      onDelta?.(delta);
    };
    try {
      const inTurn = { ...scope, signal };
      return await model.slots.use(inTurn, () =>
        askOnce(surroundings, model, { ...request, scope: inTurn }, { why, onDelta: pass }),
      );
    } catch (error) {
      if (isShown && !scope.signal.aborted) onDelta?.({ type: "text_reset" });
      throw error;
    }
  }
  return scope.background && model.local ? whenNobodyWaits(surroundings.store.leases, scope, work) : work(scope.signal);
}

/** Asks one model, and tries again where that can help. */
export async function ask(
  surroundings: Surroundings,
  model: Model,
  given: ModelRequest,
  asking: Asking,
): Promise<ModelReply> {
  const { scope } = given;
  // Waiting for the same silence twice would only delay the news.
  if (detailsOf(model.probeFailure).unreachable === "timeout") throw model.probeFailure;
  let request = given;
  for (let tries = 1; ; tries++) {
    try {
      return await askInTurn(surroundings, model, request, asking);
    } catch (error) {
      const { lacksTools, empty, waitSeconds = FIRST_WAIT_SECONDS * tries ** 2 } = detailsOf(error);
      if (lacksTools && model.facts.tools && !model.config.tools) {
        await model.lessons.set("lacksTools", true);
        continue;
      }
      if (!hasCode(error, "passing") || tries >= MOST_TRIES || waitSeconds > LONGEST_WAIT_SECONDS) throw error;
      if (empty) request = { ...given, messages: withUserText(given.messages, prompt("models/empty")) };
      else await sleep(waitSeconds * 1000, undefined, { signal: scope.signal });
    }
  }
}
