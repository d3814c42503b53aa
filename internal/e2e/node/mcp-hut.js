// Makes an iron pickaxe and a roofed hut from nothing, with the official MCP client.
// Prints what happened as JSON.
//
//   node mcp-hut.js /path/to/simpleminer -mcp -speed 200
import assert from 'node:assert/strict';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

const [command, ...args] = process.argv.slice(2);
const client = new Client({ name: 'mcp-hut', version: '1' });
await client.connect(new StdioClientTransport({ command, args }));
let calls = 0;

/** @type {(name: string, input: Record<string, unknown>) => Promise<any>} */
async function call(name, input) {
  calls++;
  const { content, isError } = await client.callTool({ name: `simpleminer_${name}`, arguments: input });
  assert.ok(!isError, `${name}: ${content[0].text}`);
  return JSON.parse(content[0].text);
}

/** @type {(name: string, count?: number) => object} */
const gather = (name, count) => ({ command_type: 'GATHER', params: { block_id: name, count } });
/** @type {(name: string, count?: number) => object} */
const craft = (name, count) => ({ command_type: 'CRAFT', params: { recipe_id: name, count } });
/** @type {(z: number, end_z: number, walls: boolean) => object} */
const fill = (z, end_z, walls) => ({
  command_type: 'FILL', params: { x: -3, y: -3, z, end_x: -1, end_y: -1, end_z, item_id: 'oak planks', walls, replace: true },
});

const { tools } = await client.listTools();
const { agent_id } = await call('spawn_agent', { name: 'Claude', x: 0, y: 0, z: 70 });
await call('get_catalog', {});
const { heights } = await call('get_map', { agent_id, radius: 3 });
const floor = Number(heights[5].split(' ')[1]) + 1;

const { status, outcomes, inventory } = await call('run', {
  agent_id,
  commands: [
    gather('oak log', 8), craft('oak planks', 8), craft('stick'), craft('wooden pickaxe'),
    gather('coal ore', 2), gather('iron ore', 2), craft('coal', 2), craft('iron ingot', 2), craft('iron pickaxe'),
    fill(floor, floor + 1, true), fill(floor + 2, floor + 2, false),
  ],
});
assert.equal(status, 'COMPLETED', JSON.stringify(outcomes));
const { blocks } = await call('get_nearby_blocks', { agent_id, radius: 16, names: ['oak planks'] });
await client.close();

console.log(JSON.stringify({
  calls, inventory, listBytes: JSON.stringify(tools).length, planks: blocks.map((block) => block.block_coords),
  readOnly: tools.filter((tool) => tool.annotations?.readOnlyHint).length,
}));
