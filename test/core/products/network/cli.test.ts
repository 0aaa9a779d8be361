// The built program, as an operator and an AI client meet it.
import { describe, expect, test } from 'vitest';
import { wifiOf } from '../../../../src/simulator/state/configuration.ts';
import { Home } from '../../../support/cli.ts';
import { connectStdio } from '../../../support/mcp.ts';
import { named, startNetwork } from './support.ts';

const { sim, home, writes } = await startNetwork();
const wifi = (name) => named(wifiOf(sim.site('keyed')), name);

test('a plan shows names in place of ids, and applies by its id', async () => {
  const line = 'wifi update Staff --network Guest --set enabled=false -c keyed';
  const { stdout, stderr } = await home.run(`${line} --dry-run`);
  expect(stdout).toContain('~ network.networkId: Office → Guest');
  expect(stdout).toContain('~ enabled: true → false');
  const applied = await home.run(`${line} ${/--confirm --plan \w+/.exec(stderr)[0]}`);
  expect(applied.stderr).toMatch(/unifi undo \w{8}\nVerified/);
  expect(wifi('Staff').enabled).toBe(false);
});

test('what `get` printed is edited in a file and given back', async () => {
  const printed = await home.ok('wifi get Guest -c keyed');
  const { passphrase } = wifi('Guest').securityConfiguration;
  home.file('guest.json', { ...printed, uapsdEnabled: true });
  await home.ok('wifi update Guest --input @guest.json -c keyed -y');
  expect(wifi('Guest')).toMatchObject({
    uapsdEnabled: true,
    securityConfiguration: { passphrase },
  });
});

test('a field that did not stick is named, and the command fails', async () => {
  sim.console('keyed').faults.ignoredFields = ['hideName'];
  const { code, stderr } = await home.run('wifi update Guest --hidden -c keyed -y');
  expect(stderr).toContain('hideName is false, not true');
  expect(code).toBe(1);
});

test('vouchers are verified under their table, and a shortfall is told beside a CSV', async () => {
  const line = 'voucher create --count 2 -c keyed -y';
  expect((await home.run(line)).stderr).toContain('Verified.');
  sim.transform((reply, { method }) => void (method === 'POST' && reply.body.vouchers.pop()));
  expect(await home.run(`${line} --output csv`)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('count is 1, not 2'),
  });
});

test("a restart is confirmed by typing the device's name", async () => {
  const terminal = home.terminal('device restart "Lobby AP" --wait -c keyed');
  await terminal.until(/Restart Lobby AP/);
  expect(writes()).toEqual([]);
  await terminal.answer(/Type/, 'Lobby AP');
  expect((await terminal.done).stdout).toContain('Lobby AP is back online.');
});

test('--site on a command about a whole console points to the flags that it takes', async () => {
  const { code, stderr } = await home.run('backup list --site Default');
  expect(stderr).toContain('Choose it with --controller or --console');
  expect(code).toBe(2);
});

test("a raw path copied from the vendor's reference is told its prefix", async () => {
  expect((await home.run('api GET /v1/info -c keyed')).stderr).toContain('under integration/');
  expect(await home.ok('api GET integration/v1/info -c keyed')).toHaveProperty(
    'applicationVersion',
  );
  sim.clearRequests();
});

test("a switch's ports are a table", async () => {
  const { stdout } = await home.run('device get "Dock switch" -c keyed');
  expect(stdout).toMatch(/^name +Dock switch$/m);
  expect(stdout).toMatch(/^PORT +STATE +MBPS.*\n +1 +UP +1000/m);
});

test('over MCP a change is previewed, applied and undone', async () => {
  const mcp = await connectStdio(home);
  const input = { controller: 'keyed', broadcast_id: 'Guest', set: { arpProxyEnabled: true } };
  const { plan } = await mcp.fails('update_wifi_broadcast', input);
  const { call_id } = await mcp.ok('update_wifi_broadcast', {
    ...input,
    confirm: true,
    plan_id: plan.plan_id,
  });
  expect(wifi('Guest').arpProxyEnabled).toBe(true);
  await mcp.ok('undo', { call_id, confirm: true });
  expect(wifi('Guest').arpProxyEnabled).toBe(false);
});

describe('under --demo', () => {
  const demo = new Home();
  const ok = (line) => demo.ok(`${line} --demo`);

  test.each(['Harbour Dental', 'Juniper Hotel', 'Wren Books'])(
    'a change at %s shows in the next command',
    async (site) => {
      await ok(`network create Cameras --vlan 40 --site "${site}" -y`);
      expect((await ok(`network get Cameras --site "${site}"`)).vlanId).toBe(40);
    },
  );

  test('a reset forgets the changes, and how to undo them', async () => {
    expect((await ok('undo list')).count).toBe(3);
    await demo.run('demo reset');
    expect((await ok('network list --site "Harbour Dental"')).count).toBe(3);
    expect((await ok('undo list')).count).toBe(0);
  });
});
