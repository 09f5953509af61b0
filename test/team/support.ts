import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished, vi } from "vitest";
import { modelServer } from "../support/model-server.ts";
import { user } from "../support/user.ts";

export const task = (id, worker = "files", needs = [], more = {}) => ({
  id,
  worker,
  task: `TASK-${id}`,
  needs,
  ...more,
});

export const textIn = (request) => request.messages.map(({ content }) => content).join("\n");

/** What a request to the model is for: "plan", "merge", "offer", "claim", "review", or the id of a worker's task. */
export function roleOf(request) {
  const [system, asked] = [request.messages[0].content, request.messages[1].content];
  if (system.startsWith("You split")) return "plan";
  if (system.startsWith("You answer")) return "merge";
  if (system.startsWith("You are Steward")) return "assistant";
  if (system.includes("equal agents")) return /"(offer|claim)s"/.exec(asked)?.[1] ?? "review";
  return /TASK-(\w+)/.exec(asked)?.[1] ?? "worker";
}

export const hasActed = (request) => request.messages.some(({ role }) => role === "tool");

/** A model that replies by role: `replies[role]` is a reply, or a function of the request and its count in that role. */
export async function teamModel(replies = {}, settings = {}) {
  const model = await modelServer(
    (request) => {
      const role = roleOf(request);
      const reply = replies[role] ?? `RESULT-${role}`;
      return typeof reply === "function" ? reply(request, model.of(role).length - 1) : reply;
    },
    { parallel: 4, ...settings },
  );
  model.of = (role) => model.requests.filter((request) => roleOf(request) === role);
  return model;
}

/** A user whose Steward runs in this process. `runPlan(tasks)` runs the supervisor on a saved plan. */
export async function team(replies, { settings, config, ...world } = {}) {
  const model = await teamModel(replies);
  const person = user({ models: [model], config: { team: settings, ...config }, ...world });
  const { services, run } = await person.app();
  const runPlan = (tasks, more) => run("the job", { graph: "supervisor", input: { plan: { tasks } }, ...more });

  /** Answers an open question, and goes on with its run. */
  async function answer({ approval }, decision) {
    await services.store.approvals.answer(approval, { decision });
    const events = [];
    const { run: id } = await services.store.approvals.get(approval);
    const end = await services.runner.execute(id, { onEvent: (event) => events.push(event) });
    return { end, of: (type) => events.filter((event) => event.type === type) };
  }
  return { model, person, services, run, runPlan, answer };
}

/** A timeout that passes when the test says so: configure `seconds`, and `expire()` fires the newest such timer. */
export function timeoutByHand() {
  const seconds = 7777;
  const timers = vi.spyOn(globalThis, "setTimeout");
  onTestFinished(() => timers.mockRestore());
  return { seconds, expire: () => timers.mock.calls.findLast(([, ms]) => ms === seconds * 1000)[0]() };
}

export const never = () => new Promise(() => {});

export async function until(condition) {
  for (;;) {
    const value = await condition();
    if (value) return value;
    await sleep(25);
  }
}
