// Follows the protocol's three steps to enter, with nothing but viem: send 10 MON, sign, post.
// Usage: node hollows-pay.js SERVER_URL RPC_URL TREASURY PRIVATE_KEY
import assert from "node:assert/strict";
import { createWalletClient, http, parseEther } from "viem";
import { privateKeyToAccount } from "viem/accounts";

const [url, rpc, treasury, privateKey] = process.argv.slice(2);
const account = privateKeyToAccount(privateKey);

async function enter(name) {
  const signature = await account.signMessage({ message: `Enter The Hollows as "${name}" on chain 143` });
  const response = await fetch(`${url}/enter-wallet`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ name, walletAddress: account.address, signature }),
  });
  return { status: response.status, ...(await response.json()) };
}

assert.equal((await enter("ShadowBlade42")).status, 402);

const wallet = createWalletClient({ account, transport: http(rpc) });
await wallet.sendTransaction({ chain: null, to: treasury, value: parseEther("10") });
const entered = await enter("ShadowBlade42");
assert.equal(entered.status, 200, entered.error);
assert.match(entered.apiKey, /^hol_/);

assert.equal((await enter("ShadowBlade42")).status, 409);
assert.equal((await enter("Second")).status, 402);
