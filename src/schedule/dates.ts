import { type Chrono, casual, type ParsedResult, type Parser, zh } from "chrono-node";
import { hasChinese } from "../core/text.ts";
import { chineseRules, englishRules } from "./date-words.ts";

function withRules(base: Chrono, rules: Parser[]): Chrono {
  const chrono = base.clone();
  chrono.parsers.unshift(...rules);
  return chrono;
}

const chinese = withRules(zh.hans.casual, chineseRules);
const english = withRules(casual, englishRules);

/** The dates and times that a text names, in order. `now` is read as this machine's wall clock. */
export function findDates(text: string, now: Date, forwardDate = true): ParsedResult[] {
  const found = hasChinese(text) ? chinese.parse(text, now, { forwardDate }) : [];
  return found.length ? found : english.parse(text, now, { forwardDate });
}

export const namesDay = ({ start }: ParsedResult): boolean => start.isCertain("day") || start.isCertain("weekday");

const two = (number: number | null): string => String(number).padStart(2, "0");

export const dayOf = ({ start }: ParsedResult): string =>
  `${start.get("year")}-${two(start.get("month"))}-${two(start.get("day"))}`;

export const localDay = (date: Date): string =>
  `${date.getFullYear()}-${two(date.getMonth() + 1)}-${two(date.getDate())}`;

/** The dates in what was said on that day. It counts from dawn, since just after midnight 明天 can mean today. */
export const findDeadlines = (text: string, day: string): ParsedResult[] => findDates(text, new Date(`${day}T06:00`));

/** The day, as YYYY-MM-DD, that words such as 下周五 or "next Friday" meant when they were said. */
export function resolveDay(words: string, said: Date): string | undefined {
  const found = findDeadlines(words, localDay(said)).find((each) => namesDay(each) || each.start.isCertain("month"));
  return found && dayOf(found);
}
