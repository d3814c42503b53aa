// Plays the protocol's example session against a new world, with nothing but ws and viem.
// Usage: node hollows-session.js http://127.0.0.1:4000 ../testdata/hollows-session.json
import assert from "node:assert/strict";
import { on, once } from "node:events";
import { readFileSync } from "node:fs";
import { generatePrivateKey, privateKeyToAccount } from "viem/accounts";
import WebSocket from "ws";

const [url, sessionFile] = process.argv.slice(2);
const session = JSON.parse(readFileSync(sessionFile, "utf8"));
const signal = AbortSignal.timeout(60_000);

const jsonType = (value) => (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);

// The session file explains its notation.
function mismatch(want, got, path) {
  const problem = `${path}: want ${JSON.stringify(want)}, got ${JSON.stringify(got)}`;
  if (typeof want === "string" && want.startsWith("<")) {
    return want.slice(1, -1).split("|").includes(jsonType(got)) ? undefined : problem;
  }
  switch (jsonType(want) === jsonType(got) && jsonType(want)) {
    case "object":
      return Object.keys(want).map((field) => mismatch(want[field], got[field], `${path}.${field}`)).find(Boolean);
    case "array":
      return want.every((element) => got.some((v) => !mismatch(element, v, path))) ? undefined : problem;
    default:
      return want === got ? undefined : problem;
  }
}

async function register() {
  const account = privateKeyToAccount(generatePrivateKey());
  const signature = await account.signMessage({ message: session.entryText });
  const response = await fetch(`${url}/enter-wallet`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ name: session.name, walletAddress: account.address, signature }),
    signal,
  });
  const entered = await response.json();
  assert.equal(response.status, 200, entered.error);
  assert.ifError(mismatch(session.registration, entered, "registration"));
  assert.match(entered.apiKey, /^hol_/);
  return entered.apiKey;
}

const apiKey = await register();
const socket = new WebSocket(`${url.replace(/^http/, "ws")}?mode=agent`);
const messages = on(socket, "message", { signal });
socket.on("close", (code, reason) => assert.equal(code, 1000, String(reason)));
await once(socket, "open", { signal });

let last;
const combatId = () => last?.observation?.combat.combatId;

async function exchange(request) {
  if (request) socket.send(JSON.stringify(request).replace("$apiKey", apiKey).replace("$combatId", combatId()));
  const [data, isBinary] = (await messages.next()).value;
  assert.equal(isBinary, false);
  last = JSON.parse(data);
}

for (const [i, step] of session.steps.entries()) {
  if (!step.whileFighting) await exchange(step.send);
  while (step.whileFighting && combatId()) await exchange(step.send);
  assert.ifError(mismatch(step.expect, last, `step ${i + 1}`));
}
socket.close(1000);
console.log(`${session.steps.length} steps matched`);
