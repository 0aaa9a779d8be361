// Each check fires on its fault and not on a near miss. A case changes the replies of a healthy site.
import { beforeAll, describe, expect, it } from 'vitest';
import { SECURITY_CHECKS } from '../../../../src/core/features/security/checks/index.ts';
import { portForwardsOf } from '../../../../src/simulator/state/firewall.ts';
import { settingsOf } from '../../../../src/simulator/state/settings.ts';
import { startFleet } from '../../../support/cli.ts';
import { parseCommandLine } from '../../../support/examples.ts';
import { openCaller } from '../../../support/in-process.ts';
import { haveSpecs, readSample } from '../../../support/specs.ts';

let sim, call, secretFile;
let changes = {};
/** The ids of each controller's networks and zones, by name. */
const ids = { zoned: {}, legacy: {} };

beforeAll(async () => {
  const fleet = await startFleet(
    { consoles: [{ name: 'zoned' }, { name: 'legacy', kind: 'self-hosted' }] },
    { UNIFI_MAX_RETRIES: '0' },
  );
  sim = fleet.sim;
  secretFile = fleet.home.file('secret', 'otter lantern quarry');
  ({ call } = openCaller(fleet.home));
  for (const { sites } of sim.fleet.consoles) {
    portForwardsOf(sites[0]).length = 0;
    settingsOf(sites[0]).ips = { ips_mode: 'ips' };
  }
  let known;
  sim.transform((reply, { path }) => {
    const route = /(?:\/s|\/site)\/default\/(.+)$|\/api\/(stat\/admin)$/
      .exec(path)
      ?.slice(1)
      .join('');
    const rows = reply.body?.data ?? reply.body;
    if (/networkconf|zone/.test(route) && known) {
      for (const row of rows.length ? rows : []) known[row.name] = row._id;
    }
    const change = changes[route];
    if (!change) return;
    if (reply.status === 404) Object.assign(reply, { status: 200, body: [] });
    change(reply.body.data ?? reply.body, reply);
  });
  for (const controller of Object.keys(ids)) {
    known = ids[controller];
    await review(controller);
  }
  known = undefined;
});

function review(controller, ...parts) {
  const chain = (route) => (rows, reply) => {
    for (const part of parts) part[route]?.(rows, reply, ids[controller]);
  };
  changes = Object.fromEntries(parts.flatMap(Object.keys).map((route) => [route, chain(route)]));
  return call('security_review', { controller });
}

const edit = (route, key, value) => (fields) => ({
  [route]: (rows, _, id) =>
    Object.assign(
      rows.find((row) => row[key] === value),
      typeof fields === 'function' ? fields(id) : fields,
    ),
});
const add = (route, make) => ({ [route]: (rows, _, id) => rows.push(...[make(id)].flat()) });
const without = (route, unwanted = Boolean) => ({
  [route]: (rows) => rows.splice(0, Infinity, ...rows.filter((row) => !unwanted(row))),
});
const refusing = (route) => ({
  [route]: (_, reply) => Object.assign(reply, { status: 400, body: { meta: { rc: 'error' } } }),
});

const staff = edit('rest/wlanconf', 'name', 'Staff');
const guestWifi = edit('rest/wlanconf', 'name', 'Guest');
const guestLan = edit('rest/networkconf', 'name', 'Guest');
const vpn = edit('rest/networkconf', 'name', 'Remote staff');
const tunnel = edit('rest/networkconf', 'name', 'To the data centre');
const device = (name, fields) => edit('stat/device', 'name', name)(fields);
const setting = (key, fields) => edit('rest/setting', 'key', key)(fields);
const snmp = (fields) => add('rest/setting', () => ({ key: 'snmp', enabled: true, ...fields }));
const noGateway = without('stat/device', ({ name }) => name === 'Gateway');
const admins = (names, is_super = true) =>
  add('stat/admin', () => names.map((name) => ({ name, is_super })));
const forward = (port, fields = {}, route = 'rest/portforward') =>
  add(route, () => {
    const ports = { dst_port: '40000', fwd_port: String(port) };
    return { _id: 'f1', name: 'Box', proto: 'tcp', fwd: '10.20.0.9', ...ports, ...fields };
  });
const lan = (name, fields = {}) =>
  add('rest/networkconf', (id) => ({
    _id: 'lan9',
    name,
    purpose: 'corporate',
    ip_subnet: '10.40.0.1/24',
    firewall_zone_id: id.Internal,
    ...fields,
  }));
const policy = (from, to, { source = {}, destination = {}, ...fields } = {}) =>
  add('firewall-policies', (id) => {
    const any = { matching_target: 'ANY', port_matching_type: 'ANY' };
    return {
      ...{ _id: 'p1', name: 'Mine', enabled: true, index: 9000, action: 'ALLOW' },
      ...{ protocol: 'all', ip_version: 'BOTH', connection_state_type: 'ALL', ...fields },
      source: { zone_id: id[from], ...any, ...source },
      destination: { zone_id: id[to], ...any, ...destination },
    };
  });
const port = (port) => ({ protocol: 'tcp', destination: { port_matching_type: 'SPECIFIC', port } });
const rule = (ruleset, fields = {}) =>
  add('rest/firewallrule', () => {
    const basics = { _id: 'r1', name: 'Mine', enabled: true, rule_index: 2000, action: 'accept' };
    return { ...basics, protocol: 'all', ruleset, ...fields };
  });
const group = (...group_members) =>
  add('rest/firewallgroup', () => ({ _id: 'g1', group_type: 'address-group', group_members }));
const byGroup = { src_firewallgroup_ids: ['g1'], dst_firewallgroup_ids: ['g1'] };
const fromLan9 = { matching_target: 'NETWORK', network_ids: ['lan9'] };
const toAddress = (ip) => ({ destination: { matching_target: 'IP', ips: [ip] } });
const camerasDropped = { action: 'drop', src_networkconf_id: 'lan9' };
const noRules = without('rest/firewallrule');

const [ZONED, LEGACY] = ['zoned', 'legacy'];

/** By check: what is changed, where, the severity or null or `unchecked`, and the changes. */
// prettier-ignore
const CASES = {
  'open-wifi': [
    ['open on the office network', ZONED, 'high', staff({ security: 'open' })],
    ['open on the guest network', ZONED, null, guestWifi({ security: 'open' })],
    ['an open hotspot', ZONED, null, staff({ security: 'open', is_guest: true })],
    ['open and off', ZONED, null, staff({ security: 'open', enabled: false })],
    ['no security given', ZONED, 'unchecked', staff({ security: undefined })],
  ],
  'weak-wifi-encryption': [
    ['WEP', ZONED, 'high', staff({ security: 'wep' })],
    ['WPA alone', ZONED, 'high', staff({ wpa_mode: 'wpa1' })],
    ['WPA beside WPA2', ZONED, 'medium', staff({ wpa_mode: 'auto' })],
    ['a stale mode under WPA3', ZONED, null, staff({ wpa_mode: 'auto', wpa3_support: true })],
    ['no mode given', ZONED, 'unchecked', staff({ wpa_mode: undefined })],
  ],
  'weak-passphrase': [
    ['11 characters', ZONED, 'medium', staff({ x_passphrase: 'k7#vq2!mzx9' })],
    ['12 characters', ZONED, null, staff({ x_passphrase: 'k7#vq2!mzx9w' })],
    ['a common word', ZONED, 'high', staff({ x_passphrase: 'P@ssw0rd2024!' })],
    ['its own name', ZONED, 'high', staff({ x_passphrase: 'StaffWiFi2026' })],
    ['a run of digits', ZONED, 'high', staff({ x_passphrase: '123456789012' })],
    ['a common word among others', ZONED, null, staff({ x_passphrase: 'welcome otter lantern' })],
    ['a short private key', ZONED, 'medium', staff({ private_preshared_keys_enabled: true, private_preshared_keys: [{ password: 'k7#vq2!m' }] })],
    ["guests' own", ZONED, null, guestWifi({ x_passphrase: 'welcome1' })],
    ['one left over under 802.1X', ZONED, null, staff({ security: 'wpaeap', x_passphrase: 'welcome1' })],
    ['withheld', ZONED, 'unchecked', staff({ x_passphrase: undefined })],
    ['masked', ZONED, 'unchecked', staff({ x_passphrase: '********' })],
  ],
  'exposed-port': [
    ['RDP on another outside port', ZONED, 'high', forward(3389)],
    ['a range that holds SSH', ZONED, 'high', forward('20-30')],
    ['HTTPS', ZONED, 'medium', forward(443)],
    ['WireGuard', ZONED, 'low', forward(51_820, { proto: 'udp' })],
    ['a source that is not enforced', ZONED, 'high', forward(22, { src: '198.51.100.7' })],
    ['a source that is enforced', ZONED, null, forward(22, { src: '198.51.100.7', src_limiting_enabled: true })],
    ['one that is off', ZONED, null, forward(22, { enabled: false })],
    ['no gateway', LEGACY, null, forward(22), noGateway],
    ['a UPnP lease', ZONED, 'high', setting('usg', { upnp_enabled: true }), forward(23, { is_upnp: 1 }, 'stat/portforward')],
    ['unreadable leases', ZONED, 'unchecked', setting('usg', { upnp_enabled: true }), refusing('stat/portforward')],
    ['an impossible port', ZONED, 'unchecked', forward(70_000)],
  ],
  upnp: [
    ['on', ZONED, 'medium', setting('usg', { upnp_enabled: true })],
    ['on at a WAN', ZONED, 'medium', edit('rest/networkconf', 'purpose', 'wan')({ upnp_enabled: true })],
    ['on with no gateway', LEGACY, null, setting('usg', { upnp_enabled: true }), noGateway],
    ['not given', ZONED, 'unchecked', setting('usg', { upnp_enabled: undefined })],
  ],
  'weak-vpn': [
    ['PPTP', ZONED, 'high', vpn({ vpn_type: 'pptp-server' })],
    ['L2TP', ZONED, 'medium', vpn({ vpn_type: 'l2tp-server' })],
    ['PPTP that is off', ZONED, null, vpn({ vpn_type: 'pptp-server', enabled: false })],
    ['3DES', ZONED, 'medium', tunnel({ ipsec_ike_encryption: '3des' })],
    ['a DH group that is unused', ZONED, null, tunnel({ ipsec_pfs: false, ipsec_esp_dh_group: 2, ipsec_ike_dh_group: 14 })],
  ],
  'firewall-allow-all': [
    ['from the internet', ZONED, 'high', policy('External', 'Internal')],
    ['to one network', ZONED, 'high', policy('External', 'Internal', { destination: fromLan9 })],
    ['to one host', ZONED, 'high', policy('External', 'Dmz', toAddress('10.20.0.9'))],
    ['every TCP port', ZONED, 'high', policy('External', 'Internal', { protocol: 'tcp' })],
    ['to multicast', LEGACY, null, rule('WAN_IN', { dst_address: '224.0.0.0/4' })],
    ['from the DMZ to one host', ZONED, null, policy('Dmz', 'Internal', toAddress('10.20.0.9'))],
    ['a legacy rule on the way out', LEGACY, null, rule('LAN_OUT')],
    ['from the DMZ', ZONED, 'medium', policy('Dmz', 'Internal')],
    ['to the internet', ZONED, null, policy('Internal', 'External')],
    ['to the DMZ', ZONED, null, policy('Internal', 'Dmz')],
    ['one port', ZONED, null, policy('External', 'Internal', port('631'))],
    ['only replies', ZONED, null, policy('External', 'Internal', { connection_state_type: 'RESPOND_ONLY' })],
    ['a generated one', ZONED, null, policy('External', 'Internal', { predefined: true })],
    ['after a block', ZONED, null, policy('External', 'Internal'), policy('External', 'Internal', { action: 'BLOCK', index: 8000 })],
    ['a legacy rule', LEGACY, 'high', rule('WAN_IN')],
    ['a legacy rule for replies', LEGACY, null, rule('LAN_IN', { state_established: true, state_related: true })],
    ['a legacy rule for one address', LEGACY, null, rule('WAN_IN', { src_address: '198.51.100.7' })],
    ['policies that are refused', ZONED, 'unchecked', refusing('firewall-policies')],
  ],
  'gateway-exposed': [
    ['HTTPS', ZONED, 'high', policy('External', 'Gateway', port('80,443'))],
    ['every port of one address', ZONED, 'high', policy('External', 'Gateway', toAddress('203.0.113.2'))],
    ['every port of one address, by a legacy rule', LEGACY, 'high', rule('WAN_LOCAL', { dst_address: '203.0.113.2' })],
    ['everything, which another check reports', LEGACY, null, rule('WAN_LOCAL')],
    ['another port', ZONED, null, policy('External', 'Gateway', port('444'))],
    ['from one address', ZONED, null, policy('External', 'Gateway', { ...port('443'), source: { matching_target: 'IP', ips: ['198.51.100.7'] } })],
    ['a legacy rule', LEGACY, 'high', rule('WAN_LOCAL', { protocol: 'tcp', dst_port: '22' })],
    ['ping', LEGACY, null, rule('WAN_LOCAL', { protocol: 'icmp' })],
  ],
  'firewall-shadowed-block': [
    ['behind a wider allow', ZONED, 'medium', policy('Hotspot', 'Internal')],
    ['behind a narrower allow', ZONED, null, policy('Hotspot', 'Internal', port('53'))],
    ['before the allow', ZONED, null, policy('Hotspot', 'Internal', { index: 10_500 })],
    ['a legacy rule', LEGACY, 'medium', rule('LAN_IN')],
    ['in another ruleset', LEGACY, null, rule('LAN_OUT')],
  ],
  'guest-not-isolated': [
    ['in the internal zone', ZONED, 'high', lan('Visitors')],
    ['isolated there', ZONED, null, lan('Visitors', { network_isolation_enabled: true })],
    ['allowed out of its zone', ZONED, 'high', policy('Hotspot', 'Internal')],
    ['only named alike', ZONED, null, lan('Guesthouse')],
    ['blocked from one of two', LEGACY, 'high', guestLan({ network_isolation_enabled: false })],
    ['a guest by purpose', LEGACY, null, guestLan({ network_isolation_enabled: false, purpose: 'guest' }), noRules],
    ['with no zone', ZONED, 'unchecked', lan('Visitors', { firewall_zone_id: undefined })],
  ],
  'guest-wifi-on-lan': [
    ["on the staff's network", ZONED, 'high', guestWifi((id) => ({ networkconf_id: id.Office }))],
    ["on the devices' network", ZONED, 'high', lan('IoT'), guestWifi({ networkconf_id: 'lan9' }), staff({ networkconf_id: 'lan9' })],
    ['a hotspot there', ZONED, null, guestWifi((id) => ({ networkconf_id: id.Office, is_guest: true }))],
    ['on a network of its own', ZONED, null, lan('VLAN 40'), guestWifi({ networkconf_id: 'lan9' })],
  ],
  'devices-not-isolated': [
    ['in the internal zone', ZONED, 'medium', lan('HomeIoT')],
    ['only named alike', ZONED, null, lan('Patriot')],
    ['blocked by a policy', ZONED, null, lan('IoT'), policy('Internal', 'Internal', { action: 'BLOCK', source: fromLan9 })],
    ['blocked on one port', ZONED, 'medium', lan('IoT'), policy('Internal', 'Internal', { action: 'BLOCK', source: fromLan9, ...port('22') })],
    ["behind another maker's router", LEGACY, null, lan('Cameras', { purpose: 'vlan-only' })],
    ['with no legacy rule', LEGACY, 'medium', lan('Cameras')],
    ['dropped on the way out', LEGACY, null, lan('Cameras'), rule('LAN_OUT', camerasDropped)],
    ['dropped on the way out to guests', LEGACY, 'medium', lan('Cameras'), rule('GUEST_OUT', camerasDropped)],
    ['dropped on the way out for IPv6', LEGACY, 'medium', lan('Cameras'), rule('LANv6_OUT', camerasDropped)],
    ['accepted on the way out before a drop', LEGACY, 'medium', lan('Cameras'), rule('LAN_OUT'), rule('LAN_OUT', { ...camerasDropped, rule_index: 2001 })],
    ['blocked by a group', LEGACY, null, lan('Cameras'), group('10.0.0.0/8'), rule('LAN_IN', { action: 'drop', ...byGroup })],
    ['outside the blocked group', LEGACY, 'medium', lan('Cameras'), group('192.168.0.0/16'), rule('LAN_IN', { action: 'drop', ...byGroup })],
    ['with a traffic rule', LEGACY, 'unchecked', lan('Cameras'), add('trafficrules', () => ({ action: 'BLOCK', matching_target: 'LOCAL_NETWORK' }))],
  ],
  'device-ssh': [
    ['the factory password', ZONED, 'high', setting('mgmt', { x_ssh_password: 'ubnt' })],
    ['a short one', ZONED, 'medium', setting('mgmt', { x_ssh_password: 'k7#vq2!m' })],
    ['password logins', ZONED, 'low', setting('mgmt', { x_ssh_auth_password_enabled: true })],
    ['keys only', ZONED, null, setting('mgmt', { x_ssh_password: 'ubnt', x_ssh_auth_password_enabled: false })],
    ['SSH off', ZONED, null, setting('mgmt', { x_ssh_password: 'ubnt', x_ssh_enabled: false })],
    ['no settings', ZONED, 'unchecked', without('rest/setting')],
  ],
  'snmp-default-community': [
    ['public', ZONED, 'medium', snmp({ community: 'public' })],
    ['another', ZONED, null, snmp({ community: 'public-7f3a' })],
    ['public and off', ZONED, null, snmp({ community: 'public', enabled: false })],
    ['no settings', ZONED, 'unchecked', without('rest/setting')],
  ],
  'intrusion-prevention-off': [
    ['off', ZONED, 'medium', setting('ips', { ips_mode: 'disabled' })],
    ['detecting', ZONED, 'low', setting('ips', { ips_mode: 'ids' })],
    ['inline', ZONED, null, setting('ips', { ips_mode: 'ipsInline' })],
    ['a new mode', ZONED, 'unchecked', setting('ips', { ips_mode: 'adaptive' })],
  ],
  'end-of-life': [
    ["by the controller's word", ZONED, 'medium', device('Lobby AP', { model_in_eol: true })],
    ['a gateway, by the table', ZONED, 'high', device('Gateway', { model: 'UGW3' })],
    ['a model whose code is alike', ZONED, null, device('Lobby AP', { model: 'U7PRO' })],
    ["a neighbour's", ZONED, null, device('Lobby AP', { model: 'U7P', adopted: false })],
    ['an unknown model', ZONED, 'unchecked', device('Lobby AP', { model: 'U9', model_in_eol: undefined })],
  ],
  'outdated-firmware': [
    ['a gateway', ZONED, 'medium', device('Gateway', { upgradable: true, upgrade_to_firmware: '9.0.0' })],
    ['an access point', ZONED, 'low', device('Lobby AP', { upgradable: true, upgrade_to_firmware: '9.0.0' })],
    ['a downgrade', ZONED, null, device('Lobby AP', { upgradable: true, upgrade_to_firmware: '1.0.0' })],
  ],
  'backups-off': [
    ['self-hosted', LEGACY, 'medium', setting('super_mgmt', { autobackup_enabled: false })],
    ['UniFi OS', ZONED, null, setting('super_mgmt', { autobackup_enabled: false })],
  ],
  'many-super-admins': [
    ['six', ZONED, 'low', admins([...'abcde'])],
    ['five', ZONED, null, admins([...'abcd'])],
    ['a refusal', ZONED, 'unchecked', refusing('stat/admin')],
  ],
  'default-admin-name': [
    ['a super admin', LEGACY, 'low', admins(['Admin'])],
    ['a limited one', LEGACY, null, admins(['admin'], false)],
  ],
};

describe.each(SECURITY_CHECKS.map(({ id }) => id))('%s', (id) => {
  it('has a case that fires at its declared severity, and a near miss', () => {
    const { severity } = SECURITY_CHECKS.find((check) => check.id === id);
    expect(CASES[id].map((one) => one[2])).toEqual(expect.arrayContaining([severity, null]));
  });

  it.each(CASES[id])('%s (%s) gives %s', async (_, controller, expected, ...parts) => {
    const { data, unchecked, errors } = await review(controller, ...parts);
    const outcomes = [
      ...data.filter(({ check }) => check === id).map(({ severity }) => severity),
      ...unchecked.filter(({ check }) => check === id).map(() => 'unchecked'),
    ];
    expect({ outcomes, errors }).toEqual({ outcomes: expected ? [expected] : [], errors: [] });

    expect(JSON.stringify([data, unchecked])).not.toContain('[redacted]');
    for (const [, line] of data.flatMap(({ fix }) => [...fix.matchAll(/`unifi (.+)`/g)])) {
      await parseCommandLine(line.replace('FILE', secretFile));
    }
  });
});

it.each([ZONED, LEGACY])(
  'finds nothing at a healthy %s site, reading nothing twice',
  async (name) => {
    const before = sim.requests.length;
    expect(await review(name)).toMatchObject({ data: [], unchecked: [], sites: 1 });
    const paths = sim.requests.slice(before).map(({ path }) => path);
    expect(paths).toEqual([...new Set(paths)]);
    expect(paths.length).toBeLessThanOrEqual(11);
  },
);

it('believes an empty list of devices only at a site that counts none', async () => {
  const { unchecked } = await review(LEGACY, without('stat/device'));
  expect(unchecked.map(({ check }) => check)).toEqual(
    expect.arrayContaining(['exposed-port', 'upnp', 'firewall-allow-all', 'end-of-life']),
  );
  const noneAdopted = { 'stat/health': (rows) => rows.forEach((row) => (row.num_adopted = 0)) };
  const newSite = await review(LEGACY, without('stat/device'), noneAdopted);
  expect(newSite).toMatchObject({ data: [], unchecked: [] });
});

it('never shows a secret that it judged', async () => {
  const result = await review(
    ZONED,
    staff({ x_passphrase: 'k7#vq2!m' }),
    setting('mgmt', { x_ssh_password: 'z4$pw' }),
  );
  expect(result.count).toBe(2);
  expect(JSON.stringify(result)).not.toMatch(/k7#|z4\$/);
});

it('keeps a hostile name out of the command that it suggests', async () => {
  const { data } = await review(ZONED, forward(22, { name: '"; $(reboot) `id`' }));
  expect(data[0].fix).toContain('`unifi port-forward update f1 --from ADDRESS --controller zoned`');
});

it.skipIf(!haveSpecs)('finds nothing in the devices of a real site with no gateway', async () => {
  const real = {
    'stat/device': (_, reply) => (reply.body = readSample('classic/stat_device.json')),
  };
  const result = await review(LEGACY, real, setting('ips', { ips_mode: 'disabled' }));
  expect(result).toMatchObject({ data: [], unchecked: [], sites: 1 });
});
