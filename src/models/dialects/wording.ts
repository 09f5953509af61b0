// What the words around a call say about whether it is meant.

const INTENT =
  /\b(I'll|I’ll|I will|I am going to|I'm going to|I need to|let me|let's)\b|(^|[.!\n] *)(check|read|call|runn|look|list|sav|writ|search|calculat|fetch|open|mov)ing\b|我来|我先|我将|我会|我需要|让我|正在|马上|这就/i;
/** These make an example even of what the model says that it will do. */
const DEMONSTRATES = /\b(show (you|how|what)|explain|illustrat\w+|demonstrat\w+)\b|演示|举例|举个例/i;
const EXAMPLE =
  /\b(example(?![.-]\w)|for instance|e\.g|like this|looks? like|would|you can|you might|syntax)\b|例如|比如|示例|例子|写法|这样/i;
/** Words of an explanation that are as common in "let me see how it is set up". */
const EXPLAINS = /\b(could|format|how)\b|格式/i;
const INTRODUCES_EXAMPLE = [
  /(example( call)?|for instance|e\.g\.|like this|looks? like|例如|比如|示例|例子|格式如下|格式是|像这样)[:：,，]?$/i,
  /(\b(for example|for instance|example of|(this|following) (format|syntax)|(format|syntax) is)\b|例如|比如|调用示例|格式如下)[^.!?。！？]*[:：]$/i,
  /\b(would|might) (write|send|emit|output|be)[:：]?$/i,
];

const lastLine = (text: string): string => text.slice(text.lastIndexOf("\n") + 1);

export const speaksOfExample = (text: string): boolean =>
  [EXAMPLE, DEMONSTRATES, EXPLAINS].some((words) => words.test(text));

/** Whether the text ends by saying that the model is about to act. */
export function announcesAction(before: string): boolean {
  const line = lastLine(before.trimEnd());
  return INTENT.test(line) && !EXAMPLE.test(line) && !DEMONSTRATES.test(line);
}

/** Whether the text ends inside quotation marks. */
export function inQuotes(before: string): boolean {
  const line = lastLine(before);
  return /(“[^”]*|「[^」]*|\s')$/.test(line) || line.replace(/\\"|\d"(?= )/g, "").split('"').length % 2 === 0;
}

/** Whether what follows this text is cited: in quotes, in an indented block, or introduced as an example. */
export function cites(before: string): boolean {
  const line = lastLine(before.trimEnd());
  if (inQuotes(before) || /\n\n( {4,}|\t)$/.test(before)) return true;
  return INTRODUCES_EXAMPLE.some((words) => words.test(line)) && (!INTENT.test(line) || DEMONSTRATES.test(line));
}
