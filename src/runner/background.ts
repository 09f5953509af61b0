import { setTimeout as sleep } from "node:timers/promises";
import { explain } from "../core/errors.ts";
import { newId } from "../core/ids.ts";
import { WORKER_LEASE } from "../schedule/schedules.ts";
import type { Extension, Services } from "../services.ts";

const TICK_MS = 1000;

async function keepTicking(
  extension: Extension,
  signal: AbortSignal,
  report: (problem: string) => void,
): Promise<void> {
  let lastProblem = "";
  while (!signal.aborted) {
    try {
      await extension.tick?.(signal, "worker");
      lastProblem = "";
    } catch (error) {
      // A failure that lasts is reported once, not every second.
      if (!signal.aborted && explain(error) !== lastProblem) report(explain(error));
      lastProblem = explain(error);
    }
    await sleep(TICK_MS, undefined, { signal }).catch(() => {});
  }
}

/** Does every feature's background work until `signal` aborts. Each has its own loop, so a slow one delays no other. */
export async function runBackground(
  services: Services,
  signal: AbortSignal,
  report: (problem: string) => void = console.error,
): Promise<void> {
  const release = await services.store.leases.take(WORKER_LEASE + newId());
  try {
    const ticking = services.extensions.filter(({ tick }) => tick);
    await Promise.all(ticking.map((extension) => keepTicking(extension, signal, report)));
  } finally {
    await release();
  }
}
