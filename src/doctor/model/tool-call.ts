import { prompt } from "../../context/prompts.ts";
import { t } from "../../core/locale.ts";
import { oneLine } from "../../core/text.ts";
import type { Finding } from "../finding.ts";
import type { Patient } from "./patient.ts";

const READ_FILE = {
  name: "read_file",
  description: "Read a text file.",
  parameters: { type: "object", properties: { path: { type: "string" } }, required: ["path"] },
};

/** The call is only looked at, never run. */
export async function checkToolCall(patient: Patient): Promise<Finding[]> {
  const messages = [{ role: "user" as const, content: prompt("models/doctor-call") }];
  const { calls, text } = await patient.ask({ messages, tools: [READ_FILE], maxTokens: 200 });
  const isNative = patient.model.facts.tools;
  if (calls.some(({ name, args }) => name === READ_FILE.name && String(args.path).includes("notes.txt")))
    return [
      patient.fine(
        isNative
          ? t("It calls tools.", "能调用工具。")
          : t("It calls tools, offered through the prompt.", "能调用工具（通过提示词提供）。"),
      ),
    ];

  const instead = oneLine(calls.length ? JSON.stringify(calls.map(({ name, args }) => ({ name, args }))) : text);
  return [
    patient.warning(
      t(
        `It did not make a simple tool call, but said: ${instead}`,
        `它没有完成一次简单的工具调用，而是回答：${instead}`,
      ),
      isNative
        ? t(
            "Try `tools: prompt` for it, or a model trained for tools.",
            "请为它设置 `tools: prompt`，或换用经过工具训练的模型。",
          )
        : t(
            "Use a model trained for tools; docs/models.md names some.",
            "请换用经过工具训练的模型，见 docs/models.md。",
          ),
    ),
  ];
}
