// What the words around a call say about whether it is meant.

const INTENT =
  /\b(I'll|I’ll|I will|I am going to|I'm going to|I need to|let me|let's)\b|(^|[.!\n] *)(check|read|call|runn|look|list|sav|writ|search|calculat|fetch|open|mov)ing\b|我来|我先|我将|我会|我需要|让我|正在|马上|这就/i;
const EXAMPLE =
  /\b(example|for instance|e\.g|like this|looks? like|would|could|you can|you might|format|syntax|illustrat\w+|show you|how)\b|例如|比如|示例|例子|举例|格式|写法|演示|这样/i;
const INTRODUCES_EXAMPLE =
  /(example( call)?|for instance|e\.g\.|like this|looks? like|例如|比如|示例|例子|格式如下|格式是|像这样)[:：,，]?$/i;

const lastLine = (text: string): string => text.slice(text.lastIndexOf("\n") + 1);

export const speaksOfExample = (text: string): boolean => EXAMPLE.test(text);

/** Whether the text ends by saying that the model is about to act. */
export function announcesAction(before: string): boolean {
  const line = lastLine(before.trimEnd());
  return INTENT.test(line) && !EXAMPLE.test(line);
}

/** Whether the text ends inside quotation marks. */
export function inQuotes(before: string): boolean {
  const line = lastLine(before);
  return /(“[^”]*|「[^」]*|\s')$/.test(line) || line.replace(/\\"|\d"(?= )/g, "").split('"').length % 2 === 0;
}

/** Whether what follows this text is cited: in quotes, in an indented block, or introduced as an example. */
export function cites(before: string): boolean {
  const line = lastLine(before.trimEnd());
  return inQuotes(before) || /\n\n( {4,}|\t)$/.test(before) || (INTRODUCES_EXAMPLE.test(line) && !INTENT.test(line));
}
