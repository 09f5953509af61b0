import { expect, test } from "vitest";
import { findSecret, maskSecrets } from "../../src/policy/secrets.ts";

// The card numbers are the schemes' published test numbers, and the ID number is the standard's own example.
const KEY = `sk-${"a1B2c3D4".repeat(4)}`;

test.each([
  [`my key is ${KEY}`, "an API key"],
  [JSON.stringify({ content: `my key:\n${KEY}` }), "an API key"],
  [JSON.stringify({ content: "card\t4111111111111111" }), "a card number"],
  ["身份证11010519491231002X。", "an ID number"],
  ["card 4111 1111 1111 1111, thanks", "a card number"],
  ["卡号5555555555554444", "a card number"],
  ["3782-822463-10005", "a card number"],
  ["-----BEGIN OPENSSH PRIVATE KEY-----\nabc", "a private key"],
])("%s is found and masked", (text, kind) => {
  expect(findSecret(text)).toBe(kind);
  expect(findSecret(maskSecrets(text))).toBeUndefined();
});

test.each([
  "order 4111111111111112",
  "110105194912310021",
  "sk-learn-pipeline-examples-for-beginners",
  "at 1766650000000000",
  "0.4111111111111111",
  "电话 13800138000",
  "2021 2022 2023 2024",
])("%s is no secret", (text) => {
  expect(findSecret(text)).toBeUndefined();
});

test("a value that is named as a secret is masked", () => {
  expect(maskSecrets('{"url":"https://x.test/?key=abc123&q=1","Authorization":"Bearer xyz"}')).not.toMatch(
    /abc123|xyz/,
  );
});
