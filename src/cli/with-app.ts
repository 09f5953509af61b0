import { openApp } from "../app.ts";
import type { Services } from "../services.ts";

/** Opens the services for one command, and closes them however it ends. */
export async function withApp(work: (services: Services) => Promise<void>): Promise<void> {
  const services = await openApp();
  try {
    await work(services);
  } finally {
    await services.close();
  }
}
