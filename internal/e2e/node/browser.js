// Drives one page in Chromium for a Go test. Each line of standard input is a JSON array, a command and its
// arguments, and is answered by a line of JSON.
//
//   node browser.js CHROMIUM
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const browser = await chromium.launch({ executablePath: process.argv[2], chromiumSandbox: process.getuid?.() !== 0 });
const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
page.setDefaultTimeout(90_000);

const faults = [];
page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
page.on("pageerror", (error) => faults.push(error.message));
page.on("request", (request) => {
  const url = new URL(request.url());
  if (url.protocol !== "data:" && url.hostname !== "127.0.0.1") faults.push(`request to another host: ${url}`);
});

// Polls with evaluate, since the pages' security policy forbids the eval that waitForFunction needs.
async function awaitTruthy(expression) {
  for (const end = Date.now() + 90_000; Date.now() < end; await page.waitForTimeout(50)) {
    const value = await page.evaluate(expression);
    if (value) return String(value);
  }
  throw new Error(`still false; faults: ${faults}; the page says: ${await page.innerText("body")}`);
}

const commands = {
  open: (url) => page.goto(url).then(() => ""),
  await: awaitTruthy,
  click: (selector) => page.locator(selector).first().click(),
  resize: (width, height) => page.setViewportSize({ width: Number(width), height: Number(height) }),
  faults: async () => faults.splice(0).join("\n"),
};

for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...args] = JSON.parse(line);
  console.log(JSON.stringify(await commands[name](...args).then((value) => ({ value }), (error) => ({ error: error.message }))));
}
await browser.close();
