// Starts the LangGraph dev server on loopback, with its analytics and trace upload off.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

const cli = "node_modules/@langchain/langgraph-cli";
const { bin } = JSON.parse(readFileSync(join(cli, "package.json"), "utf8"));
const env = {
  STEWARD_WORKSPACE: process.env.INIT_CWD,
  ...process.env,
  LANGGRAPH_CLI_NO_ANALYTICS: "1",
  LANGSMITH_TRACING: "false",
};
const server = spawn(
  process.execPath,
  [join(cli, bin.langgraphjs), "dev", "--host", "127.0.0.1", ...process.argv.slice(2)],
  { env, stdio: "inherit" },
);

for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => server.kill(signal));
server.on("exit", (code) => process.exit(code ?? 0));
