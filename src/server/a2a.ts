import { Hono } from "hono";
import type { Services } from "../services.ts";
import type { StoredEvent } from "../storage/runs.ts";
import type { Wish } from "./context.ts";

export interface A2aOptions {
  /** Queues a run with the server's workspace and rights, and gives its id. A full queue throws an HttpError of 429. */
  start(wish: Wish): Promise<string>;
  /** The run's events after a `seq`, until it ends or waits. */
  follow(run: string, after?: number, signal?: AbortSignal): AsyncIterable<StoredEvent>;
  cancel(run: string): Promise<void>;
}

/** Mounted at the root. GET /.well-known/agent-card.json needs no token; all else is behind it and the body limit. */
export function a2aRoutes(_services: Services, _options: A2aOptions): Hono {
  return new Hono();
}
