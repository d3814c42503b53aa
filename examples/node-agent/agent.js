// A KADI agent in Node.js, with no KADI library. It does not reconnect.
//
//   node agent.js                          offer the tool node_add, and print all events
//   node agent.js node_add '{"a":1,"b":2}' call a tool, and print its result
//
// It keeps its key in the file that KADI_KEY_FILE names, if that is set.
import { createPrivateKey, createPublicKey, generateKeyPairSync, randomUUID, sign } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import WebSocket from 'ws';

const [toolName, toolInput = '{}'] = process.argv.slice(2);
const socket = new WebSocket(process.env.KADI_BROKER_URL || 'ws://127.0.0.1:8080/kadi');
const waiting = new Map(); // by the id of a request, or the requestId of a call

const send = (message) => socket.send(JSON.stringify({ jsonrpc: '2.0', ...message }));
const answerTo = (id) => new Promise((resolve, reject) => waiting.set(id, { resolve, reject }));

function request(method, params) {
  const id = randomUUID();
  send({ id, method, params });
  return answerTo(id);
}

function settle(id, { result, error }) {
  if (error) waiting.get(id)?.reject(new Error(error.message ?? error));
  else waiting.get(id)?.resolve(result);
  waiting.delete(id);
}

// A call has two answers: "pending" at once, and later a notification.
async function call(toolName, toolInput) {
  const requestId = randomUUID();
  const [result] = await Promise.all([answerTo(requestId), request('kadi.ability.request', { toolName, toolInput, requestId })]);
  return result;
}

const add = {
  name: 'node_add',
  description: 'Add two numbers',
  inputSchema: { type: 'object', properties: { a: { type: 'number' }, b: { type: 'number' } }, required: ['a', 'b'] },
};

socket.on('message', (text) => {
  const message = JSON.parse(text);
  const { id, method, params } = message;
  if (!method) settle(id, message);
  else if (method === 'kadi.ability.response') settle(params.requestId, params);
  else if (method === 'kadi.event.delivery') console.log(params.channel, JSON.stringify(params.data));
  else if (method === 'kadi.ability.request') {
    const sum = params.toolInput.a + params.toolInput.b;
    send({ id, result: { sum } });
    send({ method: 'kadi.event.publish', params: { channel: 'node.added', data: { sum } } });
  }
});

/**
 * Returns the key in a file, which it makes if need be. With no file, the key is new.
 * @param {string | undefined} path
 * @returns {import('node:crypto').KeyObject}
 */
function loadKey(path) {
  const { privateKey } = generateKeyPairSync('ed25519');
  if (!path) return privateKey;
  if (!existsSync(path)) writeFileSync(path, privateKey.export({ type: 'pkcs8', format: 'pem' }), { flag: 'wx', mode: 0o600, flush: true });
  if (process.platform !== 'win32' && statSync(path).mode & 0o077) throw new Error(`Other users have access to the key in ${path}. Run chmod 600 on it.`);
  try {
    return createPrivateKey(readFileSync(path));
  } catch (cause) {
    throw new Error(`${path} is not a readable private key in PEM form.`, { cause });
  }
}

function fail(error) {
  console.error(error.message);
  process.exit(1);
}

async function main() {
  socket.on('error', fail).on('close', () => fail(new Error('The broker closed the connection.')));
  await once(socket, 'open');

  const privateKey = loadKey(process.env.KADI_KEY_FILE);
  const { nonce } = await request('kadi.session.hello', { role: 'agent' });
  const { agentId } = await request('kadi.session.authenticate', {
    publicKey: createPublicKey(privateKey).export({ type: 'spki', format: 'der' }).toString('base64'),
    signature: sign(null, Buffer.from(nonce), privateKey).toString('base64'),
    nonce,
  });
  await request('kadi.agent.register', { displayName: 'node-agent', networks: ['global'], tools: toolName ? [] : [add] });
  setInterval(() => request('kadi.session.heartbeat', { timestamp: Date.now() }), 25_000).unref();

  if (toolName) {
    console.log(JSON.stringify(await call(toolName, JSON.parse(toolInput))));
    socket.removeAllListeners('close').close();
  } else {
    await request('kadi.event.subscribe', { pattern: '#' });
    console.log(`Ready as ${agentId}`);
  }
}

main().catch(fail);
