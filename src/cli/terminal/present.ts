import type { RunFinished, RunStatus } from "../../core/events.ts";
import type { RunRequest } from "../../core/run.ts";
import type { Services } from "../../services.ts";
import { openView } from "./view.ts";

export const EXIT_CODES: Record<RunStatus, number> = { done: 0, failed: 1, waiting: 3, stopped: 4, cancelled: 130 };

export interface Showing {
  json?: boolean;
}

/** Carries out a new request, or a stored run by its id, in front of the user. Sets the exit code. */
export async function present(
  services: Services,
  run: RunRequest | string,
  showing: Showing = {},
): Promise<RunFinished> {
  const id = typeof run === "string" ? run : await services.runner.create(run);
  const view = await openView(showing.json);
  const stop = new AbortController();
  const cancel = (): void => stop.abort();
  process.once("SIGINT", cancel);
  try {
    const result = await services.runner.execute(id, { signal: stop.signal, onEvent: (event) => view.show(event) });
    process.exitCode = EXIT_CODES[result.status];
    return result;
  } finally {
    process.off("SIGINT", cancel);
  }
}
