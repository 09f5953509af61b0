import { openApp } from "./app.ts";
import type { Graph, Services } from "./services.ts";

// The dev server calls a factory on every request, so the services are opened once.
let app: Promise<Services> | undefined;

const factory = (name: string) => async (): Promise<Graph> => {
  app ??= openApp();
  return (await app).graphs.get(name);
};

export const assistant = factory("assistant");
export const chat = factory("chat");
