// Plays Zappy to level 2 as a slow model would, with the official MCP client.
// Prints what happened as JSON.
//
//   node mcp-zappy.js http://127.0.0.1:8000/mcp MILLISECONDS_TO_THINK
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

/** @typedef {{player: string, level?: number, tick: number, see?: string[], carrying?: Record<string, number>, ended?: string, refused?: string}} Reply */

const [url, thinking] = process.argv.slice(2);
const client = new Client({ name: 'mcp-zappy', version: '1' });
await client.connect(new StreamableHTTPClientTransport(new URL(url)));

/** @type {(name: string, input: Record<string, unknown>) => Promise<Reply>} */
async function call(name, input) {
  const { content, isError } = await client.callTool({ name: `zappy_${name}`, arguments: input });
  assert.ok(!isError, `${name}: ${content[0].text}`);
  return JSON.parse(content[0].text);
}

/** @type {(reply: Reply) => string[]} */
function plan({ see, carrying }) {
  if (carrying.linemate) return ['Set linemate', 'Incantation'];
  const place = see.find((line) => line.includes('linemate'))?.split(':')[0];
  if (!place) return ['Forward', 'Forward', 'Left', 'Forward', 'Right'];
  const legs = [...place.matchAll(/(ahead|left|right) (\d+)/g)];
  return [...legs.flatMap(([, way, n]) => [...(way === 'ahead' ? [] : [way]), ...Array(Number(n)).fill('forward')]), 'take linemate'];
}

const { tools } = await client.listTools();
let reply = await call('join', { team: null });
let idleTicks = 0;
for (let calls = 0; reply.level !== 2; calls++) {
  assert.ok(calls < 100, `gave up at ${JSON.stringify(reply)}`);
  if (reply.ended || reply.refused) { // the bots have won, and a new game is about to start
    await sleep(200);
    reply = await call('join', {});
    idleTicks = 0;
  } else if (idleTicks === 0) {
    await sleep(Number(thinking));
    const later = await call('observe', { player: reply.player });
    assert.doesNotMatch(later.ended ?? '', /starved/);
    [idleTicks, reply] = [later.tick - reply.tick, later];
  } else {
    reply = await call('act', { player: reply.player, commands: JSON.stringify(plan(reply)) });
  }
}
await client.close();

const readOnly = tools.filter((tool) => tool.annotations?.readOnlyHint).map((tool) => tool.name);
console.log(JSON.stringify({ level: reply.level, idleTicks, readOnly }));
