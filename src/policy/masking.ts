import { maskSecrets } from "./secrets.ts";

const KEY_VARIABLES = ["LLM_API_KEY", "STEWARD_TOKEN", "LANGSMITH_API_KEY", "HF_TOKEN"];
const SECRET_NAME = /(api[_-]?key|[_-]key|token|secret|password|authorization|cookie)$/i;
/** Masking anything shorter would blot out ordinary words. */
const SHORTEST_KEY = 4;

/** The values of the variables that `*_env` settings name, and of settings that are named as secrets. */
function keysIn(settings: unknown): (string | undefined)[] {
  if (!settings || typeof settings !== "object") return [];
  return Object.entries(settings).flatMap(([name, value]) => {
    if (typeof value !== "string") return keysIn(value);
    return name.endsWith("_env") ? [process.env[value]] : SECRET_NAME.test(name) ? [value] : [];
  });
}

/** Gives a function that hides keys in every string of a JSON value: the configured ones, and any that look like one. */
export function maskerFor(config: object): <T>(value: T) => T {
  const keys = [...keysIn(config), ...KEY_VARIABLES.map((name) => process.env[name])]
    .filter((key): key is string => (key?.length ?? 0) >= SHORTEST_KEY)
    .flatMap((key) => [key, encodeURIComponent(key)])
    .sort((a, b) => b.length - a.length);
  const mask = (name: string, value: unknown): unknown => {
    if (typeof value !== "string") return value;
    return SECRET_NAME.test(name) ? "***" : maskSecrets(keys.reduce((text, key) => text.replaceAll(key, "***"), value));
  };
  return (value) => JSON.parse(JSON.stringify(value, mask));
}
