import type { RunEvent } from "../../core/events.ts";
import { t } from "../../core/locale.ts";
import { ControlFilter } from "../control-codes.ts";
import { printError, writeRaw } from "../output.ts";
import { Narrator } from "./narrator.ts";
import type { View } from "./view.ts";

/** For pipes and logs: the reply goes to stdout as it comes, and all else to stderr, a line each. */
export class PlainView implements View {
  readonly #filter = new ControlFilter();
  readonly #narrator = new Narrator();
  readonly #tenths = new Map<string, number>();
  #midLine = false;

  show(event: RunEvent): void {
    if (event.type === "text") {
      this.#write(this.#filter.push(event.text));
    } else if (event.type === "progress") {
      this.#showProgress(event.label, event.done, event.total);
    } else {
      const lines = this.#narrator.tell(event);
      if (lines.length || ["tool_started", "text_reset", "run_finished"].includes(event.type)) this.pause();
      for (const { text } of lines) printError(text);
      if (event.type === "text_reset") printError(t("(That reply was withdrawn.)", "（以上回复已撤回。）"));
    }
  }

  pause(): void {
    this.#write(this.#filter.flush());
    if (this.#midLine) this.#write("\n");
  }

  #write(text: string): void {
    writeRaw(process.stdout, text);
    if (text) this.#midLine = !text.endsWith("\n");
  }

  #showProgress(label: string, done: number, total: number): void {
    const tenths = total ? Math.floor((done / total) * 10) : 0;
    if (tenths === this.#tenths.get(label)) return;
    this.#tenths.set(label, tenths);
    printError(total ? `${label} ${Math.floor((done / total) * 100)}%` : label);
  }
}
