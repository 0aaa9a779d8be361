// Calls every Network tool by every way in, and holds what it sends against the vendor's specs.
// @module-tag stress
import { describe, expect, test } from 'vitest';
import { backedEntries, operationsIn, unsent } from '../../../support/coverage.ts';
import { haveSpecs, watchReplies } from '../../../support/specs.ts';
import { CLASSIC, OFFICIAL, refusal, startNetwork } from './support.ts';

const { sim, on, writes } = await startNetwork();
const entries = await backedEntries(({ file }) => /\bnetwork\//.test(file)).then((all) =>
  all.filter(({ needs }) => needs?.integration !== undefined),
);

const policy = { policy_id: 'Block guests' };
const record = { policy_id: 'nas.office.example' };
const list = { list_id: 'Web ports' };
const rule = { rule_id: 'Block telnet' };
const guest = { client_id: 'Visitor phone' };

/** Every tool that needs input, in an order in which each has something to do. */
const INPUTS = {
  get_device: { device_id: 'Core switch' },
  get_device_statistics: { device_id: 'Gateway' },
  get_client: { client_id: 'Front till' },
  get_network: { network_id: 'Office' },
  list_network_references: { network_id: 'Office' },
  get_wifi_broadcast: { broadcast_id: 'Staff' },
  get_dns_policy: record,
  get_voucher: { voucher_id: 'Day pass' },
  get_firewall_zone: { zone_id: 'Internal' },
  get_firewall_policy: policy,
  get_firewall_policy_order: { from: 'Hotspot', to: 'Internal' },
  get_traffic_matching_list: list,
  get_acl_rule: rule,
  get_switch_stack: { stack_id: 'Main stack' },
  get_mc_lag_domain: { domain_id: 'Core pair' },
  get_lag: { lag_id: '0b5e7a52-3c1d-4e8f-a6b4-9d2c7f1e5a30' },

  create_network: { name: 'Cameras', vlan: 40, subnet: '10.40.0.1/24' },
  create_wifi_broadcast: { name: 'Tills', passphrase: 'correct horse', network: 'Office' },
  create_dns_policy: { domain: 'a.example', value: '10.20.0.9' },
  create_firewall_zone: { name: 'Watched', networks: ['Cameras'] },
  create_firewall_policy: { name: 'Out', action: 'allow', from: 'Dmz', to: 'External' },
  create_traffic_matching_list: { name: 'Mail', ports: ['25', '465-587'] },
  create_acl_rule: { name: 'No SSH', action: 'block', from: ['Guest'], ports: [22] },
  create_vouchers: { count: 3, duration_seconds: '8h', data_mb: 500, download_kbps: 2000 },
  update_network: { network_id: 'Office', dhcp_range: '10.20.1.1-10.20.1.200' },
  update_wifi_broadcast: { broadcast_id: 'Staff', security: 'wpa2-wpa3' },
  update_dns_policy: { ...record, ttl: 60 },
  update_firewall_zone: { zone_id: 'Watched', name: 'Seen' },
  update_firewall_policy: { ...policy, protocol: 'tcp', ports: ['22'] },
  set_firewall_policy_logging: { ...policy, enabled: true },
  move_firewall_policy: { ...policy, first: true },
  update_traffic_matching_list: { ...list, ports: ['8443'] },
  update_acl_rule: { ...rule, protocols: ['tcp', 'udp'] },
  move_acl_rule: { ...rule, last: true },
  delete_firewall_policy: policy,
  delete_firewall_zone: { zone_id: 'Seen' },
  delete_traffic_matching_list: list,
  delete_acl_rule: rule,
  delete_dns_policy: record,
  delete_wifi_broadcast: { broadcast_id: 'Tills' },
  delete_network: { network_id: 'Cameras', force: true },
  delete_voucher: { voucher_id: 'Day pass' },
  delete_vouchers: { expired: true },
  unauthorize_guest: guest,
  authorize_guest: { ...guest, duration_seconds: '2h', upload_kbps: 500 },
  power_cycle_port: { device_id: 'Dock switch', port: 7 },
  restart_device: { device_id: 'Lobby AP', wait: true },
  adopt_device: { device_id: '10.0.0.7', wait: true },
  remove_device: { device_id: 'Office AP' },
};

const turn = ({ name }) => Object.keys(INPUTS).indexOf(name);
const inTurn = entries.toSorted((one, other) => turn(one) - turn(other));
const run = (name, entry) =>
  on(name)[entry.mutates ? 'change' : 'read'](entry.name, INPUTS[entry.name]);

async function expectDone(name, entry) {
  const result = await run(name, entry);
  if (!entry.mutates) return expect(result.data ?? Object.keys(result)).not.toHaveLength(0);
  const status = entry.name === 'power_cycle_port' ? 'accepted' : 'verified';
  expect(result.verification).toMatchObject({ status });
}

async function expectRefused(name, entry) {
  const error = await refusal(run(name, entry));
  expect(error.code).toBe('unsupported');
  expect(error.message).toContain(`needs Network ${entry.needs.integration} or later`);
  expect(writes()).toEqual([]);
}

test.skipIf(!haveSpecs)("the tools stand for the spec's operations, all and only those", () => {
  const operations = operationsIn('network');
  expect(operations).toHaveLength(73);
  expect(new Set(entries.flatMap((entry) => entry.operations))).toEqual(new Set(operations));
});

test.skipIf(!haveSpecs)('a tool is offered on Network 9 just where its spec has it', () => {
  const old = entries.filter(({ needs }) => needs.integration?.startsWith('9'));
  expect(new Set(old.flatMap((entry) => entry.operations))).toEqual(
    new Set(operationsIn('network-9')),
  );
});

describe.skipIf(!haveSpecs).each(OFFICIAL)('on %s', (name) => {
  test.each(inTurn)('$name sends what it stands for', async (entry) => {
    const badReplies = watchReplies(sim);
    await expectDone(name, entry);
    expect(badReplies).toEqual([]);
    // An account's sites are all had from Site Manager at once.
    if (name === 'shop' && entry.name === 'list_sites') return;
    const way = { application: 'network', viaConnector: name === 'shop' };
    expect(unsent(entry.operations, sim.requests, way)).toEqual([]);
  });
});

describe.each(CLASSIC)('on %s', (name) => {
  test.each(inTurn)('$name works by the classic API, or says what it needs', async (entry) => {
    // `hosted` has the legacy firewall.
    if (name === 'hosted' && /_firewall_/.test(entry.name)) {
      expect((await refusal(run(name, entry))).hint).toContain('unifi firewall rule');
    } else await (entry.needs.classic ? expectDone : expectRefused)(name, entry);
    expect(sim.requestsTo({ path: '/integration/' })).toEqual([]);
  });
});

describe('on Network 9', () => {
  test.each(inTurn)('$name works by either API, or says what it needs', async (entry) => {
    const { integration, classic } = entry.needs;
    await (classic || integration.startsWith('9') ? expectDone : expectRefused)('old', entry);
  });
});

test('deleting, restarting, power-cycling and unadopting are destructive, and nothing milder', () => {
  const isDrastic = ({ name }) => /^(delete|restart|power_cycle|remove|unauthorize)_/.test(name);
  expect(entries.filter(({ tier }) => tier === 'destructive')).toEqual(entries.filter(isDrastic));
});
