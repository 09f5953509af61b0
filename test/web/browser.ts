import fs from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";
import { afterAll, describe, expect, onTestFinished } from "vitest";
import { serving, TOKEN } from "../server/serving.ts";

const onPath = (name) => (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, name));
const executablePath =
  process.env.CHROMIUM || ["chromium", "chromium-browser", "google-chrome"].flatMap(onPath).find(fs.existsSync);
if (!executablePath) console.warn("The web app's tests are skipped: install Chromium, or set CHROMIUM to its path.");

export const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };
export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const inBrowser = describe.skipIf(!executablePath);

let launched: ReturnType<typeof chromium.launch>;
afterAll(async () => (await launched)?.close());

/** A paired page on a server with a scripted model. A script error, a policy violation or an outside request fails the test. */
export async function visit(device, reply = undefined, setup = {}) {
  const server = await serving(reply, setup);
  launched ??= chromium.launch({ executablePath, args: ["--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1"] });
  const context = await (await launched).newContext({ locale: "en-US", timezoneId: "Asia/Shanghai", ...device });
  const page = await context.newPage();
  const faults = [];
  const origins = new Set([server.url]);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content Security|Trusted/i.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => origins.has(new URL(request.url()).origin) || faults.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(`${server.url}/#token=${TOKEN}`);

  const box = page.locator("#message");
  const button = (name) => page.getByRole("button", { name, exact: true });
  const see = (text) => page.locator("main").getByText(text).first().waitFor();
  const open = (place) => page.goto(`${server.url}/#/${place}`);
  async function say(text) {
    await box.fill(text);
    await box.press("Enter");
  }
  return { ...server, page, context, box, button, see, open, say, allow: (origin) => origins.add(origin) };
}
