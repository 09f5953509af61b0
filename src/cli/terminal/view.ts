import type { RunEvent } from "../../core/events.ts";
import { printJson } from "../output.ts";
import { PlainView } from "./plain-view.ts";

/** One way to show a run's events. */
export interface View {
  show(event: RunEvent): void;
  /** Ends the line and stops whatever moves, so that a question can be asked. The next event goes on. */
  pause(): void;
}

export const isRichTerminal = (): boolean =>
  Boolean(process.stdout.isTTY && process.stderr.isTTY) && process.env.TERM !== "dumb";

export async function openView(json = false): Promise<View> {
  if (json) return { show: printJson, pause: () => {} };
  return new PlainView();
}
