import { join, posix } from "node:path";
import * as z from "zod";
import { readYamlFile } from "../config/yaml-file.ts";
import { t } from "../core/locale.ts";
import { hasChinese } from "../core/text.ts";
import { packageRoot } from "../system/package-root.ts";

export const patternFrom = (source: string): RegExp => new RegExp(source, "im");

function isPattern(source: string): boolean {
  try {
    return Boolean(patternFrom(source));
  } catch {
    return false;
  }
}

const staysInside = (path: string): boolean =>
  path === posix.normalize(path) && !/^(\/|\.\.?(\/|$))|[\\:]|\/$/.test(path);

const path = z.string().refine(staysInside, "must be a plain relative path");
const patterns = z.array(z.string().refine(isPattern, "is not a regular expression")).default([]);
const textRule = { has: patterns, lacks: patterns, numbers: z.array(z.number()).default([]) };

const taskSchema = z
  .strictObject({
    id: z.string().min(1),
    kind: z.string().default("other"),
    /** One message, or several in turn. The last answer is the one that is scored. */
    ask: z.union(
      [z.string().transform((text) => [text]), z.array(z.string()).min(1)],
      "must be a message, or a list of them",
    ),
    files: z.record(path, z.string()).default({}),
    encodings: z.record(path, z.enum(["gbk", "utf-16le", "windows-1252"])).default({}),
    answer: z.strictObject(textRule).prefault({}),
    written: z
      .record(path, z.strictObject({ ...textRule, is: z.string().optional(), json: z.unknown().optional() }))
      .default({}),
    moved: z.record(path, path).default({}),
    deleted: z.array(path).default([]),
  })
  .refine(
    ({ answer, written, moved, deleted }) =>
      [answer.has, answer.numbers, written, moved, deleted].some((part) => Object.keys(part).length),
    "it expects nothing, so it could not fail",
  )
  .transform((task) => ({ ...task, language: hasChinese(task.ask.join("")) ? "zh" : "en" }));

/** Something to ask in a folder of files, and what must be true afterwards. No other file may change. */
export type Task = z.infer<typeof taskSchema>;

const tasksSchema = z
  .array(taskSchema)
  .min(1)
  .refine((tasks) => new Set(tasks.map(({ id }) => id)).size === tasks.length, "two tasks have the same id");

export const readTasks = (file: string): Task[] =>
  readYamlFile(file, tasksSchema, t("docs/eval.md describes the format.", "格式说明见 docs/eval.md。"));

export const everydayTasks = (): Task[] =>
  ["english", "chinese"].flatMap((name) => readTasks(join(packageRoot, "eval", `${name}.yaml`)));
