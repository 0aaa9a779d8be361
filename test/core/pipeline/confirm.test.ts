// What it takes for a write to go ahead, judged by what reaches the controller.
import { expect, test } from 'vitest';
import { startFleet } from '../../support/cli.ts';
import { openCaller } from '../../support/in-process.ts';
import { connectStdio } from '../../support/mcp.ts';

const POST = 'connector_network_post';
const INPUT = { console_id: 'shop', path: 'api/s/default/cmd/devmgr', body: {} };

const { sim, home } = await startFleet({
  accounts: [{ name: 'cloud', consoles: [{ name: 'shop' }] }],
});
const { call } = openCaller(home);
sim.transform((_, { method }) => (method === 'POST' ? { status: 200, body: {} } : undefined));

/** `applied`, `previewed` or the error's code. Only the first may have sent anything. */
async function fateOf(calling) {
  sim.clearRequests();
  const { error, dry_run } = await calling().catch((error) => ({ error }));
  const fate = error?.code ?? (dry_run ? 'previewed' : 'applied');
  expect(sim.requestsTo({ method: 'POST' })).toHaveLength(fate === 'applied' ? 1 : 0);
  return fate;
}

test.each([
  ['applied', [true, 'true', 'TRUE', '1', 'yes', 'Yes']],
  ['confirmation_required', [undefined, null, false, 'false', '0', 'no', '', ' true', 'y', 'ture']],
  ['invalid_input', [1, ['true'], {}]],
])('confirm gives %s for each of %j', async (fate, values) => {
  for (const confirm of values) {
    expect(await fateOf(() => call(POST, { ...INPUT, confirm })), String(confirm)).toBe(fate);
  }
});

test.each([
  ['previewed', [true, 'true', '1', 'yes', 'flase', 'off']],
  ['applied', [undefined, null, false, 'false', ' FALSE ', '0', 'no', '']],
  ['invalid_input', [0, [], {}]],
])('with confirm, dry_run gives %s for each of %j', async (fate, values) => {
  for (const dry_run of values) {
    const calling = () => call(POST, { ...INPUT, confirm: true, dry_run });
    expect(await fateOf(calling), String(dry_run)).toBe(fate);
  }
});

test.each([
  [{}, 'applied'],
  [{ UNIFI_DRY_RUN: 'true' }, 'previewed'],
  [{ UNIFI_READ_ONLY: 'true' }, 'read_only'],
])('under %j, a dispatched write that insists is %s', async (env, fate) => {
  const mcp = await connectStdio(home, { env });
  const insisting = { confirm: true, dry_run: false };
  const input = { tool: POST, arguments: { ...INPUT, ...insisting }, ...insisting };
  const calling = async () => (await mcp.call('call_write_tool', input)).structuredContent;
  expect(await fateOf(calling)).toBe(fate);

  const { data } = await mcp.ok('search_tools', { query: POST });
  expect(data.some(({ name }) => name === POST)).toBe(fate !== 'read_only');
});
