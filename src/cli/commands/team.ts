import { existsSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { openHome } from "../../config/home.ts";
import { configFile, loadConfig } from "../../config/load.ts";
import { StewardError } from "../../core/errors.ts";
import { t } from "../../core/locale.ts";
import type { Services } from "../../services.ts";
import { databaseFile, openSqlite } from "../../storage/sqlite.ts";
import { planText } from "../../team/planner.ts";
import { existingFolder, word } from "../arguments.ts";
import { print, printError, printTable } from "../output.ts";
import { type RunFlags, requestFrom } from "../run-options.ts";
import { EXIT_CODES } from "../terminal/present.ts";
import { withApp } from "../with-app.ts";

type PlanFlags = Pick<RunFlags, "model" | "localOnly"> & { from?: string; out?: string };

async function pastPlan({ graphs }: Services, thread: string): Promise<string> {
  const { values } = await (await graphs.get("supervisor")).getState({ configurable: { thread_id: thread } });
  if (values.tasks?.length) return planText(values.tasks);
  throw new StewardError(
    "not_found",
    t(`The last run in thread ${thread} had no plan.`, `对话 ${thread} 的最近一次运行没有计划。`),
    t("`steward threads list` shows the threads.", "可用 steward threads list 查看全部对话。"),
  );
}

async function newPlan(services: Services, text: string, flags: PlanFlags): Promise<string | undefined> {
  const result = await services.runner.start(await requestFrom(services, flags, { text, graph: "planner" }));
  process.exitCode = EXIT_CODES[result.status];
  if (result.error) printError(result.error);
  return result.status === "done" ? result.text : undefined;
}

async function plan(words: string[], flags: PlanFlags): Promise<void> {
  const { from, out } = flags;
  const goal = words.join(" ").trim();
  if (!goal === !from)
    throw new StewardError(
      "usage",
      t("Give either a goal or --from THREAD.", "请给出目标，或使用 --from 对话编号，二选一。"),
    );
  await withApp(async (services) => {
    const text = await (from ? pastPlan(services, from) : newPlan(services, goal, flags));
    if (text === undefined) return;
    if (!out) return print(text);
    writeFileSync(out, `${text}\n`, { flag: "wx" });
    printError(t(`Saved. To run it: steward run --plan ${out}`, `已保存。执行：steward run --plan ${out}`));
  });
}

/** Checked before the model is asked, so that its plan is not lost. */
function newFile(text: string): string {
  existingFolder(dirname(word(text)));
  if (!existsSync(text)) return text;
  throw new InvalidArgumentError(t("It exists already; choose another name.", "文件已存在，请换一个名字。"));
}

function postgresAddress(text: string): string {
  if (/^postgres(ql)?:\/\//.test(text)) return text;
  throw new InvalidArgumentError(t("It must start with postgres://.", "必须以 postgres:// 开头。"));
}

async function copy(given: string | undefined): Promise<void> {
  const home = openHome();
  const configured = loadConfig(home).database;
  const address = given ?? configured;
  if (!address)
    throw new StewardError(
      "usage",
      t("There is no database to copy to.", "没有指定目标数据库。"),
      t("Give its address, or set `database` in config.yaml.", "请给出地址，或在 config.yaml 中设置 `database`。"),
    );
  if (!existsSync(databaseFile(home)))
    throw new StewardError(
      "not_found",
      t(`There is no ${databaseFile(home)} to copy.`, `${databaseFile(home)} 不存在。`),
    );

  const [{ openPostgres }, { copyDatabase }] = await Promise.all([
    import("../../storage/postgres.ts"),
    import("../../storage/postgres-copy.ts"),
  ]);
  const source = await openSqlite(home);
  try {
    const target = await openPostgres(address);
    const counts = await copyDatabase(source, target).finally(() => target.close());
    printTable([[t("table", "表"), t("rows", "行数")], ...Object.entries(counts).filter(([, rows]) => rows)]);
  } finally {
    await source.close();
  }
  printError(t("Copied. steward.db was left as it is.", "已复制。steward.db 保持原样。"));
  if (address !== configured)
    printError(
      t(
        `To use the copy, set \`database\` in ${configFile(home)}.`,
        `要使用它，请在 ${configFile(home)} 中设置 \`database\`。`,
      ),
    );
}

export function register(program: Command): void {
  program
    .command("plan")
    .description(
      t("write the supervisor's plan, to edit and run with --plan", "写出 supervisor 的计划，可修改后用 --plan 执行"),
    )
    .argument("[goal...]", t("what the plan is for", "计划的目标"))
    .option("--from <thread>", t("the plan that this thread last ran", "取出该对话最近执行的计划"), word)
    .option("-o, --out <file>", t("save it in a new file", "保存到新文件"), newFile)
    .option("-m, --model <name>", t("the model to use", "使用的模型"), word)
    .option("--local-only", t("open no outside connection", "不建立任何外部连接"))
    .action(plan);

  program
    .command("database")
    .description(t("move to PostgreSQL", "迁移到 PostgreSQL"))
    .command("copy")
    .description(
      t(
        "copy this home's SQLite database into an empty PostgreSQL one",
        "把本机的 SQLite 数据库复制到空的 PostgreSQL 数据库",
      ),
    )
    .argument(
      "[address]",
      t("postgres://… (default: the configured one)", "postgres://…（默认取配置）"),
      postgresAddress,
    )
    .action(copy);
}
