// Serves the live model with llama-server until Ctrl-C, for benchmarks. Arguments are passed on to it.
import { liveModel } from "./live-model.mjs";
import { startLlamaServer } from "./live-setup.mjs";

const { url, model, stop } = await startLlamaServer(await liveModel(), { args: process.argv.slice(2) });
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, stop);
console.log(`LLM_BASE_URL=${url} LLM_MODEL=${model}`);
