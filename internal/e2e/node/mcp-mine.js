// Plays SimpleMiner as a model would, with the official MCP client: lists the
// tools, spawns an agent and mines a block. Prints what happened as JSON.
//
//   node mcp-mine.js http://127.0.0.1:8080/mcp
//   node mcp-mine.js /path/to/simpleminer -mcp
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

const [target, ...args] = process.argv.slice(2);
const client = new Client({ name: 'mcp-mine', version: '1' });
const faults = []; // such as a line on stdout that is not MCP
client.onerror = (error) => faults.push(error.message);
await client.connect(
  target.startsWith('http://') ? new StreamableHTTPClientTransport(new URL(target)) : new StdioClientTransport({ command: target, args }),
);

async function call(name, input) {
  const { content, isError } = await client.callTool({ name: `simpleminer_${name}`, arguments: input });
  assert.ok(!isError, `${name}: ${content[0].text}`);
  return JSON.parse(content[0].text);
}

async function until(what, check) {
  for (let tries = 0; tries < 600; tries++, await sleep(100)) {
    const found = await check();
    if (found) return found;
  }
  assert.fail(`gave up waiting for ${what}`);
}

const { tools } = await client.listTools();
const { agent_id } = await call('spawn_agent', { name: 'Claude', x: 0, y: 0, z: 70 });

async function run(command_type, params) {
  const { command_id } = await call('queue_command', { agent_id, command_type, params });
  const outcome = await until(command_type, async () =>
    (await call('get_agent_status', { agent_id })).recent.find((ended) => ended.command_id === command_id));
  assert.equal(outcome.status, 'COMPLETED', outcome.reason);
}

const nearest = async () => (await call('get_nearby_blocks', { agent_id, radius: 20, limit: 1, names: ['Grass', 'Dirt'] })).blocks[0];
const block = await nearest();
const { x, y, z } = block.block_coords;
await run('GOTO', { x: x + 0.5, y: y + 0.5, z: z + 1 });
await run('MINE', { x, y, z });
assert.notDeepEqual((await nearest()).block_coords, block.block_coords, 'the block is still there');
const slot = await until('the drop', async () => (await call('get_agent_inventory', { agent_id })).slots[0]);

const wideView = await client.callTool({ name: 'simpleminer_get_nearby_blocks', arguments: { agent_id, radius: 20 } });
const refusal = await client.callTool({ name: 'simpleminer_get_agent_status', arguments: { agent_id: 'one' } });
assert.ok(!wideView.isError && refusal.isError);
assert.deepEqual(faults, []);
await client.close();

console.log(JSON.stringify({
  tools: tools.map((tool) => tool.name),
  collected: `${slot.quantity} ${slot.item_name}`,
  wideViewLength: wideView.content[0].text.length,
  refusal: refusal.content[0].text,
}));
