import { t } from "../core/locale.ts";
import type { UndoReport } from "../gate/undo.ts";
import { changeList, changeText } from "./terminal/narrator.ts";

export function undoText({ reverted, skipped }: UndoReport): string {
  const refusals = skipped.map((change) => `  ${changeText(change)}${t(": ", "：")}${change.reason}`);
  const lines = [
    ...(reverted.length ? [t("Reverted:", "已撤销："), ...changeList(reverted)] : []),
    ...(skipped.length ? [t("Not reverted:", "未能撤销："), ...refusals] : []),
  ];
  return lines.join("\n") || nothingToUndo();
}

export const nothingToUndo = (): string => t("There is nothing to undo.", "没有可撤销的改动。");
