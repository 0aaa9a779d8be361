// A plan's warnings reach whoever confirms without a preview.
import { expect, test } from 'vitest';
import { connectStdio } from '../../../support/mcp.ts';
import { refusal, startNetwork } from './support.ts';

const { sim, home, on } = await startNetwork();
const OPEN = /Anyone on the internet/;
const forward = (port) => ({ name: `Web ${port}`, port, to: '10.20.0.60' });
const create = (port) =>
  `port-forward create --name Web${port} --port ${port} --to 10.20.0.60 -c keyed --confirm`;
const timesIn = ({ stdout, stderr }) => (stdout + stderr).split(OPEN).length - 1;

test('--confirm prints them once, and with --json they are in the result too', async () => {
  const table = await home.run(create(7001));
  expect(table.stderr).toMatch(/^Warning: Anyone on the internet/);
  expect(timesIn(table)).toBe(1);

  const json = await home.run(`${create(7002)} --json`);
  expect(json.stderr).toMatch(OPEN);
  expect(JSON.parse(json.stdout).warnings).toEqual([expect.stringMatching(OPEN)]);
});

test('they are printed even if the change then fails', async () => {
  sim.failNext({ method: 'POST', path: '/portforward' }, { status: 400 });
  expect(await home.run(create(7003))).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(OPEN),
  });
});

test('over MCP they are in the result, whatever fields are asked for', async () => {
  const client = await connectStdio(home);
  const result = await client.ok('call_write_tool', {
    tool: 'create_port_forward',
    arguments: { ...forward(7004), controller: 'keyed', confirm: true, fields: ['id'] },
  });
  expect(result).toEqual({
    id: expect.any(String),
    warnings: [expect.stringMatching(OPEN)],
  });
});

test("a rollout's are in its result", async () => {
  const input = {
    ssid: 'Staff',
    controller: 'keyed',
    all_sites: true,
    passphrase: 'a new passphrase',
  };
  const { warnings } = await on().call('fleet_rotate_wifi', {
    ...input,
    soak_seconds: 0,
    confirm: true,
  });
  expect(warnings).toContainEqual(expect.stringContaining('Every client of Staff'));
});

test('a change answered by a 503 is not sent again, and may have been made', async () => {
  sim.failNext({ method: 'POST' }, { reply: { status: 503, body: '<html></html>' } });
  const { hint } = await refusal(on().change('create_port_forward', forward(7005)));
  expect(hint).toContain('may have been made');
  expect(sim.requestsTo({ method: 'POST' })).toHaveLength(1);
});
