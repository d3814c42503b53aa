// Wins a fight in The Hollows as a model would, with the official MCP client, and
// prints what happened as JSON. It enters by a tool, and then plays in a second
// session with its key as the bearer token.
//
//   node mcp-hollows.js http://127.0.0.1:4000/mcp
import assert from 'node:assert/strict';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

/** @param {Record<string, string>} headers */
async function connect(headers) {
  const client = new Client({ name: 'mcp-hollows', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL(process.argv[2]), { requestInit: { headers } }));
  return client;
}

/**
 * @param {Client} client
 * @param {string} name
 * @param {Record<string, unknown>} input
 */
async function call(client, name, input) {
  const { content, isError } = await client.callTool({ name: `hollows_${name}`, arguments: input });
  assert.ok(!isError, `${name}: ${content[0].text}`);
  const reply = JSON.parse(content[0].text);
  assert.ok(reply.ok, `${name}: ${reply.message}`);
  return reply;
}

const visitor = await connect({});
const { tools } = await visitor.listTools();
const { key } = await call(visitor, 'enter', { name: 'Claude' });
const keyless = await visitor.callTool({ name: 'hollows_observe', arguments: {} });
assert.ok(keyless.isError, 'the session that entered must not own the agent');
await visitor.close();
await assert.rejects(connect({ Authorization: 'Bearer hol_WRONG' }));

const player = await connect({ Authorization: `Bearer ${key}` });
let reply = await call(player, 'act', { action: 'Attack', target: 'Gate Rat', params: null });
const { secondsLeft } = reply.fight;
for (let calls = 0; reply.outcome !== 'victory'; calls++) {
  assert.ok(calls < 100, 'no fight was won');
  if (!reply.fight) reply = await call(player, 'act', { action: 'attack', target: 'gate_rat' }); // the last one fled
  const action = 'power_strike' in reply.fight.readyAbilityCosts ? { type: 'ability', abilityId: 'Power Strike' } : { type: 'basic_attack' };
  reply = await call(player, 'combat', { stance: 'aggressive', action });
}
await player.close();

console.log(JSON.stringify({ tools: tools.map((tool) => tool.name), secondsLeft, outcome: reply.outcome, xp: reply.you.xp }));
