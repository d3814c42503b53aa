// Follows the protocol's three steps to enter, with nothing but viem: send 10 MON, sign, post.
// Usage: node hollows-pay.js SERVER_URL RPC_URL TREASURY PRIVATE_KEY nonce|plain
import assert from "node:assert/strict";
import { createWalletClient, http, parseEther } from "viem";
import { privateKeyToAccount } from "viem/accounts";

const [url, rpc, treasury, privateKey, mode] = process.argv.slice(2);
const account = privateKeyToAccount(privateKey);

/**
 * @param {string} name
 * @param {boolean} withNonce
 */
async function enter(name, withNonce = mode === "nonce") {
  const { nonce } = withNonce ? await (await fetch(`${url}/challenge`, { method: "POST" })).json() : {};
  const message = withNonce
    ? `Enter The Hollows as "${name}" at ${url} on chain 143, nonce ${nonce}`
    : `Enter The Hollows as "${name}" on chain 143`;
  const signature = await account.signMessage({ message });
  const response = await fetch(`${url}/enter-wallet`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ name, walletAddress: account.address, signature, nonce }),
  });
  return { status: response.status, ...(await response.json()) };
}

assert.equal((await enter("ShadowBlade42")).status, 402);

const wallet = createWalletClient({ account, transport: http(rpc) });
await wallet.sendTransaction({ chain: null, to: treasury, value: parseEther("10") });
if (mode === "nonce") {
  assert.equal((await enter("ShadowBlade42", false)).status, 401);
}
const entered = await enter("ShadowBlade42");
assert.equal(entered.status, 200, entered.error);
assert.match(entered.apiKey, /^hol_/);

assert.equal((await enter("ShadowBlade42")).status, 409);
assert.equal((await enter("Second")).status, 402);
