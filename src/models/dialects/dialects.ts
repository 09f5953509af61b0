import type { Dialect } from "./dialect.ts";
import { bare } from "./forms/bare.ts";
import { deepseek } from "./forms/deepseek.ts";
import { gemma } from "./forms/gemma.ts";
import { harmony, strippedHarmony } from "./forms/harmony.ts";
import { kimi } from "./forms/kimi.ts";
import { markdown } from "./forms/markdown.ts";
import { mistral } from "./forms/mistral.ts";
import { thinking } from "./forms/thinking.ts";
import { inventedTurn, strayTokens } from "./forms/tokens.ts";
import { oddWrappers, wrappers } from "./forms/wrappers.ts";
import { xml } from "./forms/xml.ts";

/** Tried in this order wherever one may start. */
export const DIALECTS: Dialect[] = [
  thinking,
  harmony,
  strippedHarmony,
  wrappers,
  xml,
  oddWrappers,
  mistral,
  deepseek,
  kimi,
  gemma,
  inventedTurn,
  strayTokens,
  bare,
  markdown,
];
