// What the MCP server costs a client. Start-up is from spawning `mcp serve` to its reply to
// `initialize`, which is sent early, and to its first list of tools, which needs the whole server.
// Both are interleaved with `node -e 0`. The two questions are one call each, against 1,000
// simulated controllers of which 5% never answer. Tokens are estimated from the text that a model
// reads, at 3 bytes each, which overstates them for JSON like ours.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { sizedFleet } from '../dist/simulator.js';
import { interleave, makeHome, PROGRAM, ratio, startFleet, timed } from './support/harness.js';

const BYTES_PER_TOKEN = 3;
const DOWN = 50;
const HELLO = {
  protocolVersion: '2025-06-18',
  capabilities: {},
  clientInfo: { name: 'bench', version: '0' },
};

export default async function () {
  const { env } = makeHome();
  const { bare, ours, ready } = await interleave(
    {
      bare: () => timed(process.execPath, ['-e', '0'], { env }),
      ours: () => withServer(env, () => ({})),
      ready: async () => {
        const started = performance.now();
        return withServer(env, async (ask) => {
          await ask('tools/list');
          return { seconds: (performance.now() - started) / 1000 };
        });
      },
    },
    21,
  );

  const fleet = await startFleet(
    sizedFleet({ controllers: 1000, devices: 3, clients: 5, hanging: DOWN }),
    { UNIFI_FLEET_FANOUT_TIMEOUT_SECONDS: '5' },
  );
  const { listed, down, where } = await withServer(fleet.env, askQuestions);
  const tokens = (name, text) => ({
    name,
    value: Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN),
    unit: ' tokens',
    atMost: 2000,
  });
  return [
    {
      name: 'Default tools/list',
      value: Buffer.byteLength(JSON.stringify(listed)),
      unit: ' bytes',
      atMost: 3900,
    },
    ratio('Start to initialize against node -e 0', ours, bare, { atMost: 4.5 }),
    ratio('Start to the first tools/list against node -e 0', ready, bare, { atMost: 10 }),
    tokens('"Which sites are down?" on 1,000 controllers', down),
    tokens('"Where is this MAC?" on 1,000 controllers', where),
  ];
}

async function askQuestions(ask) {
  const call = async (name, input) =>
    (await ask('tools/call', { name, arguments: input })).content[0].text;
  const listed = await ask('tools/list');

  const down = await call('fleet_health', {});
  const named = JSON.parse(down).data.filter(({ health }) => health === 'down').length;
  if (named !== DOWN) throw new Error(`Expected ${DOWN} sites down, and ${named} were named.`);

  const [{ macAddress }] = JSON.parse(
    await call('list_clients', { controller: 'console-0777' }),
  ).data;
  const where = await call('fleet_find', { query: macAddress });
  if (JSON.parse(where).data?.[0]?.controller !== 'console-0777')
    throw new Error(`Not found: ${where.slice(0, 500)}`);
  return { listed, down, where };
}

/** Resolves to what `use` returns, and the seconds until `initialize` was answered. */
async function withServer(env, use) {
  const started = performance.now();
  const child = spawn(process.execPath, [PROGRAM, 'mcp', 'serve'], {
    env: { PATH: process.env.PATH, UNIFI_CLOUD_API_URL: 'http://127.0.0.1:9', ...env },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const replies = createInterface(child.stdout)[Symbol.asyncIterator]();
  let id = 0;
  const ask = async (method, params) => {
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: ++id, method, params })}\n`);
    return JSON.parse((await replies.next()).value).result;
  };
  try {
    await ask('initialize', HELLO);
    const seconds = (performance.now() - started) / 1000;
    return { seconds, ...(await use(ask)) };
  } finally {
    child.stdin.end();
    await exited;
  }
}
