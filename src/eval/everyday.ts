import type { RunEvent } from "../core/events.ts";
import type { RunScope } from "../core/run.ts";
import type { Services } from "../services.ts";
import { checkTask, layOutFiles } from "./check-task.ts";
import { named } from "./sample.ts";
import { everydayTasks, type Task } from "./tasks.ts";
import { type Attempt, inScratch, newAttempt, type Owner, type Result, type TrialOptions, tryEach } from "./trial.ts";

export { everydayTasks };

export type Solver = (scratch: Services, scope: RunScope, turns: string[]) => Promise<Attempt & { failed?: boolean }>;

export interface EverydayOptions extends TrialOptions {
  /** Tasks, or the ids of built-in ones. Absent: all the built-in ones. */
  tasks?: (Task | string)[];
  /** Another agent in the assistant's place, as a baseline. */
  solve?: Solver;
}

const askAssistant: Solver = async ({ runner, store }, scope, turns) => {
  const { thread, workspace, rights, options, signal, confirm } = scope;
  const attempt = newAttempt();
  const onEvent = (event: RunEvent): void => {
    scope.emit(event);
    if (event.type !== "model_finished") return;
    attempt.tokens.input += event.usage.input;
    attempt.tokens.output += event.usage.output;
    if (event.ok && !attempt.models.includes(event.model)) attempt.models.push(event.model);
  };
  let failed = false;
  for (const text of turns) {
    const request = { graph: "assistant", text, thread, workspace, rights, options, source: "eval" };
    const end = await runner.start(request, { signal, confirm, onEvent });
    attempt.answer = end.text;
    if (end.status === "done") continue;
    failed = end.status === "failed";
    // The thread is about to be removed, so the advice to resume it is dropped.
    attempt.error = end.error?.replace(/\s*(To go on: |继续执行：).*$/, "") ?? end.status;
    break;
  }
  const rows = await store.journal.list({ thread });
  const calls = rows
    .filter(({ host }) => !host)
    .map(({ name, args, result }) => ({ name, args: JSON.parse(args), result }));
  return { ...attempt, calls, failed };
};

/** Runs each task with the owner's models, in a folder and a home of its own, and scores what is left there. */
export function runEveryday(owner: Owner, settings: EverydayOptions = {}): Promise<Result[]> {
  const { tasks = everydayTasks(), solve = askAssistant } = settings;
  const chosen = tasks.flatMap((task) => (typeof task === "string" ? named([task], everydayTasks()) : [task]));
  return tryEach(chosen, settings, (task) =>
    inScratch(owner, settings, async (scratch, scope) => {
      layOutFiles(task, scope.workspace);
      const { failed = false, ...attempt } = await solve(scratch, scope, task.ask);
      const faults = [...(attempt.error ? [attempt.error] : []), ...checkTask(task, scope.workspace, attempt.answer)];
      const unreachable = failed && !attempt.models.length;
      return { id: task.id, group: task.language, ask: task.ask.join("\n"), ...attempt, faults, unreachable };
    }),
  );
}
