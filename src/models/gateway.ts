import type { ModelGateway } from "../core/model.ts";
import type { Services } from "../services.ts";

export function createGateway(_services: Pick<Services, "home" | "config" | "store">): ModelGateway {
  const none = () => Promise.reject(new Error("No model provider yet."));
  return { choose: none, complete: none, structured: none, embed: none, close: async () => {} };
}
