import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { deriveValidators, validatorsSource } from '../../scripts/derive-classic-validators.js';
import { withoutZones } from '../../src/simulator/state/configuration.ts';
import { classicViolations } from '../support/classic-specs.ts';
import { haveSpecs, readSpec, watchReplies } from '../support/specs.ts';
import { INTEGRATION, send, simulate } from './http.ts';

async function start({ legacy = false, ...spec } = {}) {
  const simulator = await simulate({ consoles: [{ name: 'a', ...spec }] });
  if (legacy) withoutZones(simulator.site('a'));
  const row = simulator.controller('a');
  /** Gives the rows, the object, or the error's name. */
  const ask = async (method, path, body?) => {
    const isClassic = /^(rest|get|set|stat|cmd)\//.test(path);
    const base = isClassic ? 'api/s/default' : 'v2/api/site/default';
    const reply = await send(row, `/proxy/network/${base}/${path}`, { method, body });
    if (reply.status < 400) return reply.bytes.length > 0 && (reply.body.data ?? reply.body);
    return (reply.body.meta?.msg ?? reply.body.code)?.replace('api.err.', '') ?? reply.status;
  };
  const named = async (path, name) => (await ask('GET', path)).find((one) => one.name === name);
  const idOf = async (path, name) => (await named(path, name))._id;
  const official = async (path) =>
    (await send(row, `${INTEGRATION}/sites/${simulator.site('a').id}/${path}`)).body.data;
  return { simulator, ask, named, idOf, official };
}

const side = (zone_id) => ({ zone_id, matching_target: 'ANY', port_matching_type: 'ANY' });
const policy = (from, to) => ({
  name: 'New',
  enabled: true,
  action: 'BLOCK',
  protocol: 'all',
  ip_version: 'BOTH',
  schedule: { mode: 'ALWAYS' },
  source: side(from),
  destination: side(to),
});

it.skipIf(!haveSpecs)('has the validators that the script derives', () => {
  const path = 'src/simulator/console/classic/config/validators.generated.ts';
  const derived = validatorsSource(deriveValidators(readSpec('classic-fields')));
  expect(readFileSync(path, 'utf8')).toBe(derived);
});

describe('a collection', () => {
  it.each([
    ['rest/networkconf', { vlan: 77, ip_subnet: '10.77.0.1/24', dhcpd_enabled: false }],
    ['rest/wlanconf', { x_passphrase: 'example-only', x_iapp_key: 'a'.repeat(32) }],
    ['rest/usergroup'],
    ['rest/portconf'],
    ['rest/firewallgroup'],
    ['rest/firewallrule', { rule_index: 20_009 }],
    ['rest/portforward'],
    ['rest/routing'],
    ['rest/radiusprofile'],
    ['rest/account'],
    ['rest/dynamicdns', {}, 'host_name'],
    ['apgroups'],
    ['firewall-policies'],
    ['trafficroutes', {}, 'description'],
    ['nat', {}, 'description'],
    ['static-dns', {}, 'key'],
  ])(
    '%s keeps a copy of its own example, a change and a deletion',
    async (path, own = {}, key = 'name') => {
      const { ask, simulator } = await start({ legacy: path.endsWith('firewallrule') });
      const before = await ask('GET', path);
      const example = before.find((row) => !row.attr_no_delete) ?? before[0];
      const [made] = [await ask('POST', path, { ...example, ...own, [key]: 'one' })].flat();
      expect(made).toMatchObject({ ...own, [key]: 'one' });
      const change = path.startsWith('rest') ? { [key]: 'two' } : { ...made, [key]: 'two' };
      await ask('PUT', `${path}/${made._id}`, change);
      expect(await ask('GET', path)).toContainEqual({ ...made, [key]: 'two' });
      await ask('DELETE', `${path}/${made._id}`);
      expect(await ask('GET', path)).toEqual(before);
      if (haveSpecs) expect(classicViolations(simulator.requests)).toEqual([]);
    },
  );

  it.each([
    ['networkconf', 'Office', { vlan: 5000 }, 'InvalidPayload'],
    ['networkconf', 'Office', { vlan: 30 }, 'VlanUsed'],
    ['networkconf', 'Office', { vlan_enabled: false }, 'VlanUsed'],
    ['networkconf', 'Office', { dhcp_relay_enabled: true }, 'DhcpServerAndRelayCannotCoexist'],
    ['networkconf', 'Default', { enabled: false }, 'DisablingDefaultNetworkNotAllowed'],
    ['networkconf', 'Office', undefined, 'ResourceReferredBy'],
    ['networkconf', 'Internet 1', undefined, 'NoDelete'],
    ['wlanconf', 'Staff', { mac_filter_list: null }, 'InvalidPayload'],
    ['wlanconf', 'Staff', { ap_group_ids: [] }, 'ApGroupMissing'],
    ['wlanconf', 'Staff', { wpa3_support: true }, 'InvalidSecurityPmfModeCombination'],
    ['wlanconf', 'Staff', { security: 'wpaeap' }, 'RadiusServerNotEnabled'],
    ['portforward', 'Recorder', { dst_port: '80-90' }, 'IncorrectMultiportFwdPort'],
    ['user', 'Laptop', { use_fixedip: true, fixed_ip: '192.0.2.1' }, 'InvalidFixedIP'],
    ['user', 'Laptop', undefined, 'NotFound'],
    ['firewallrule', 'Block guests', { rule_index: 20_000 }, 'FirewallRuleIndexExisted'],
    ['firewallrule', 'Block guests', { rule_index: 2000 }, 'FirewallRuleIndexOutOfRange'],
  ])('%s refuses for %s %j', async (collection, name, body, error) => {
    const { ask, idOf } = await start({ legacy: true });
    const path = `rest/${collection}`;
    expect(await ask(body ? 'PUT' : 'DELETE', `${path}/${await idOf(path, name)}`, body)).toBe(
      error,
    );
  });

  it('answers a PUT that changes nothing with no rows, and lets `auto` win', async () => {
    const { ask, idOf } = await start();
    const path = `rest/wlanconf/${await idOf('rest/wlanconf', 'Staff')}`;
    const rate = { minrate_ng_data_rate_kbps: 12_000 };
    expect(await ask('PUT', path, rate)).toEqual([]);
    expect(await ask('PUT', path, { ...rate, minrate_setting_preference: 'manual' })).toMatchObject(
      [rate],
    );
  });
});

it("replaces a device's port overrides whole, and keeps its other fields", async () => {
  const { ask, idOf, named } = await start();
  const path = `rest/device/${await idOf('stat/device', 'Core switch')}`;
  await ask('PUT', path, { led_override: 'off', port_overrides: [{ port_idx: 1, name: 'a' }] });
  await ask('PUT', path, { port_overrides: [{ port_idx: 2, tagged_vlan_mgmt: 'block_all' }] });
  expect(await named('stat/device', 'Core switch')).toMatchObject({
    led_override: 'off',
    port_overrides: [{ port_idx: 2, forward: 'native' }],
  });
});

it('creates a setting with its first write, and merges later ones', async () => {
  const { ask } = await start();
  expect(await ask('GET', 'get/setting/snmp')).toEqual([{}]);
  await ask('PUT', 'set/setting/snmp', { enabled: true });
  await ask('PUT', 'set/setting/snmp', { community: 'ops' });
  expect(await ask('GET', 'get/setting/snmp')).toMatchObject([{ enabled: true, community: 'ops' }]);
  expect(await ask('PUT', 'set/setting/mgmt', { auto_upgrade_hour: 24 })).toBe('InvalidPayload');
});

describe('the firewall', () => {
  it.each([
    [{}, 6, 0],
    [{ legacy: true }, 0, 2],
    [{ networkVersion: '8.6.9' }, 0, 2],
    [{ devices: [{ name: 'Lobby AP' }] }, 0, 0],
  ])('of %j has %i zones and %i rules', async (spec, zones, rules) => {
    const { ask } = await start(spec);
    expect(await ask('GET', 'firewall/zone')).toHaveLength(zones);
    expect(await ask('GET', 'rest/firewallrule')).toHaveLength(rules);
  });

  it('shows the same policies, in the same order, in both APIs', async () => {
    const { ask, idOf, official, simulator } = await start();
    const badReplies = haveSpecs ? watchReplies(simulator) : [];
    const [from, to] = [
      await idOf('firewall/zone', 'Hotspot'),
      await idOf('firewall/zone', 'Internal'),
    ];
    const made = await ask('POST', 'firewall-policies', { ...policy(from, to), index: 1 });
    expect(made.index).toBe(10_002);
    await ask('PUT', 'firewall-policies/batch-reorder', {
      source_zone_id: from,
      destination_zone_id: to,
      before_predefined_ids: [made._id, await idOf('firewall-policies', 'Guest printing')],
      after_predefined_ids: [await idOf('firewall-policies', 'Block guests')],
    });
    const indexes = (rows) => Object.fromEntries(rows.map(({ name, index }) => [name, index]));
    const rows = await ask('GET', 'firewall-policies');
    expect(indexes(rows)).toEqual({
      New: 10_000,
      'Guest printing': 10_001,
      'Isolated Networks': 30_000,
      'Block guests': 40_000,
      'Guest printing (Return)': 30_000,
      'Allow Port Forward Recorder': 30_000,
      'Allow all traffic': 2_147_483_647,
    });
    expect(indexes(await official('firewall/policies'))).toEqual(indexes(rows));
    expect(badReplies).toEqual([]);
    expect(await ask('PUT', `firewall-policies/${rows.at(-1)._id}`, rows.at(-1))).toBe(404);
  });

  it('moves a network between zones, and takes no other field of a zone', async () => {
    const { ask, idOf, named } = await start();
    const network_ids = [await idOf('rest/networkconf', 'Guest')];
    const zone = await ask('POST', 'firewall/zone', { name: 'IoT', network_ids });
    expect((await named('firewall/zone', 'Hotspot')).network_ids).toEqual([]);
    expect((await named('rest/networkconf', 'Guest')).firewall_zone_id).toBe(zone._id);
    expect(await ask('PUT', `firewall/zone/${zone._id}`, zone)).toBe(400);
  });
});
