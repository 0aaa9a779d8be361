// `get --portable`, for every resource that configuration files hold.
import { describe, expect, test } from 'vitest';
import { allResources } from '../../../src/core/resources/registry.ts';
import { openCaller } from '../../support/in-process.ts';
import { startNetwork, VERIFIED } from '../products/network/support.ts';

const { home, on } = await startNetwork();
const resources = (await allResources(openCaller(home).runtime)).filter(
  ({ section, get, write, kind }) => section && get && write && kind === 'collection',
);

const ID = /\b([\da-f]{24}|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12})\b/;

describe.each(['keyed', 'hosted'])('on %s', (way) => {
  const { read, preview } = on(way);

  test('no portable form has an id or a secret, and each describes its object as it is', async () => {
    const checked = [];
    for (const { names, argument, builtIn } of resources) {
      // A site has only one of the two firewalls.
      const { data } = await read(`list_${names[1]}`).catch((error) => {
        expect(error.code).toBe('unsupported');
        return { data: [] };
      });
      const row = data.find((one) => !builtIn(one) || names[1] === 'wans');
      if (!row) continue;
      const chosen = { [argument]: row.id };
      const portable = await read(`get_${names[0]}`, { ...chosen, portable: true });
      expect(JSON.stringify(portable), names[0]).not.toMatch(ID);
      expect(JSON.stringify(portable), names[0]).not.toMatch(/redacted|sim-pass|attr_no_delete/);
      const { changes } = await preview(`update_${names[0]}`, { ...chosen, input: portable });
      expect(changes, names[0]).toEqual([]);
      checked.push(names[1]);
    }
    expect(checked).toEqual(expect.arrayContaining(['networks', 'wifi_broadcasts', 'wans']));
  });
});

test.each([
  ['keyed', 'hosted'],
  ['login', 'shop'],
])('a network and its Wi-Fi are copied from %s to %s', async (source, target) => {
  const [from, to] = [on(source), on(target)];
  const lan = { name: 'Tills', vlan: 70, subnet: '10.70.0.1/24', dns: ['9.9.9.9'] };
  const wifi = { name: 'Tills', network: 'Tills', speed_limit: 'Visitors', guest: true };
  const passphrase = 'tills-secret';
  await from.change('create_network', lan);
  await from.change('create_wifi_broadcast', { ...wifi, passphrase });
  const portable = async ({ read }) => [
    await read('get_network', { network_id: 'Tills', portable: true }),
    await read('get_wifi_broadcast', { broadcast_id: 'Tills', portable: true }),
  ];
  const [network, broadcast] = await portable(from);
  // The self-hosted controller has no firewall zones.
  if (target === 'hosted') delete network.zoneId;

  expect(await to.change('create_network', { input: network })).toMatchObject(VERIFIED);
  expect(await to.change('create_wifi_broadcast', { input: broadcast, passphrase })).toMatchObject(
    VERIFIED,
  );

  expect(broadcast).toMatchObject({
    network: { networkId: 'Tills' },
    classic: { usergroup_id: 'Visitors' },
  });
  expect(await portable(to)).toEqual([network, broadcast]);
});

test('a flag sets what the portable form has switched off', async () => {
  const { read, preview } = on('hosted');
  const input = await read('get_network', { network_id: 'Office', portable: true });
  const lab = { name: 'Lab', vlan: 71, subnet: '10.71.0.1/24', dns: ['9.9.9.9'] };

  const { changes } = await preview('create_network', { input, ...lab });

  expect(input.classic.dhcpd_dns_enabled).toBe(false);
  expect(changes[0].request.body).toMatchObject({
    dhcpd_dns_enabled: true,
    dhcpd_dns_1: '9.9.9.9',
  });
});

test('a table shows names, and JSON keeps ids', async () => {
  const get = (flags = '') => home.run(`wifi get Staff -c keyed ${flags}`.trim());
  const [table, json] = [await get(), await get('--json')];
  expect(table.stdout).toMatch(/networkId:? +Office/);
  expect(JSON.parse(json.stdout).network.networkId).toMatch(ID);
});
