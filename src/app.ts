import { createCatalog } from "../graphs/catalog.ts";
import { openHome } from "./config/home.ts";
import { loadConfig } from "./config/load.ts";
import type { Config } from "./config/schema.ts";
import type { Tool } from "./core/tool.ts";
import { Gate } from "./gate/gate.ts";
import { createRegistry } from "./gate/registry.ts";
import { learningExtension } from "./learning/extension.ts";
import { memoryExtension } from "./memory/extension.ts";
import { createGateway } from "./models/gateway.ts";
import { LocalRunner } from "./runner/runner.ts";
import { tameLangChain } from "./runner/tracing.ts";
import { scheduleExtension } from "./schedule/extension.ts";
import type { Extension, Services } from "./services.ts";
import { skillsExtension } from "./skills/extension.ts";
import { openStore } from "./storage/open.ts";
import { teamExtension } from "./team/extension.ts";
import { toolsExtension } from "./tools/extension.ts";
import { workflowsExtension } from "./workflows/extension.ts";

/** The user's own tools come last, so that they cannot take a built-in one's name. */
const FEATURES = [
  toolsExtension,
  memoryExtension,
  learningExtension,
  scheduleExtension,
  teamExtension,
  workflowsExtension,
  skillsExtension,
];

export interface AppOptions {
  /** By default $STEWARD_HOME, or ~/.steward. */
  home?: string;
  /** In place of the home folder's config.yaml. */
  config?: Config;
  /** The home that holds the downloaded engine and models, when `home` is a scratch one. */
  modelHome?: string;
  /** More tools for the assistant. */
  tools?: Tool[];
}

/** The only place that constructs services. They refer to each other, so none may use another until this returns. */
export async function openApp(options: AppOptions = {}): Promise<Services> {
  tameLangChain();
  const home = openHome(options.home);
  const config = options.config ?? loadConfig(home);
  const store = await openStore(home, config);
  const extensions: Extension[] = [];
  const models = createGateway({ home: options.modelHome ?? home, config, store });
  const tools = createRegistry(extensions);
  const close = async (): Promise<void> => {
    await Promise.allSettled([models.close(), ...extensions.map((extension) => extension.close?.())]);
    await store.close();
  };

  const services = {
    home,
    config,
    store,
    models,
    tools,
    extensions,
    close,
    gate: new Gate({ home, config, store, tools }),
  } as unknown as Services;
  services.graphs = createCatalog(services);
  services.runner = new LocalRunner(services);
  extensions.push(...FEATURES.map((feature) => feature(services)));
  const own = options.tools ?? [];
  if (own.length) extensions.push({ tools: () => own, brief: async () => ({ offer: own.map(({ name }) => name) }) });
  return services;
}
