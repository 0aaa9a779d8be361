// Every release of Network, each held to its own spec and to what real consoles refuse.
// @module-tag stress
import { describe, expect, onTestFinished, test } from 'vitest';
import { omit } from '../../../../src/core/util/objects.ts';
import { findEntry } from '../../../../src/core/tool/catalogue.ts';
import { compareVersions } from '../../../../src/core/util/identifiers.ts';
import {
  networksOf,
  wifiOf,
  withoutZones,
  zoneNamed,
} from '../../../../src/simulator/state/configuration.ts';
import { aclRulesOf, policiesOf } from '../../../../src/simulator/state/firewall.ts';
import { startFleet } from '../../../support/cli.ts';
import { backedEntries } from '../../../support/coverage.ts';
import { documentedExamplesOf, examplesOf } from '../../../support/examples.ts';
import { openCaller } from '../../../support/in-process.ts';
import { aimedAt } from '../../../support/samples.ts';
import { haveSpecs, networkReleases, watchReplies } from '../../../support/specs.ts';
import { named, refusal, startNetwork, VERIFIED } from './support.ts';

const TENS = [
  '10.0.162',
  '10.1.68',
  '10.1.89',
  '10.2.105',
  '10.3.58',
  '10.4.57',
  '10.5.66',
  '11.0.97',
];
const VERSIONS = ['9.0.99', '9.1.120', '9.5.21', ...TENS];
const PASSPHRASE = 'correct horse battery';

const consoleOf = (version) => `v${version.replaceAll('.', '-')}`;
const { sim, home, writes } = await startNetwork(
  {},
  VERSIONS.map((networkVersion) => ({
    name: consoleOf(networkVersion),
    networkVersion,
    waiting: 1,
    devices: 5,
  })),
);

const { call } = openCaller(home, { env: { UNIFI_MAX_RETRIES: '2' } });

/** A console of this version, with the settings that it started with. */
function fresh(version) {
  const controller = consoleOf(version);
  const site = Object.assign(sim.site(controller), { slots: {} });
  const read = (tool, input = {}) =>
    call(tool, { ...aimedAt(findEntry(tool), { controller }), ...input });
  const change = (tool, input) => read(tool, { ...input, confirm: true });
  return { site, read, change, undo: ({ call_id }) => call('undo', { call_id, confirm: true }) };
}

const lastWrite = () => writes().at(-1);
const isClassic = ({ path }) => !path.includes('/integration/');

const entries = await backedEntries(({ file }) => /\bnetwork\//.test(file));
// These consoles run UniFi OS, which owns its sites.
const editors = entries.filter(({ name }) => /^(create|update)_(?!site$)/.test(name));
/** What aims an example at the demo's sites, or makes it a rollout. */
const SELECTION = [
  ...['site_id', 'controller', 'controllers', 'sites', 'labels', 'label_in', 'label_not'],
  ...['exclude', 'all_sites', 'all_controllers', 'soak_seconds', 'on_failure', 'at', 'window'],
];
const examples = (
  await Promise.all(
    editors.map(async (entry) => ({
      entry,
      inputs: [...(await examplesOf(entry)), ...(await documentedExamplesOf(entry))],
    })),
  )
).flatMap(({ entry, inputs }) =>
  [...new Set(inputs.map((input) => JSON.stringify(omit(input, SELECTION))))]
    .filter((text) => !text.includes('${'))
    .map((text) => ({ entry, input: JSON.parse(text) })),
);

/** A Wi-Fi example that gives only a name asks for the passphrase at a prompt. */
const answered = ({ name }, input) =>
  name.endsWith('wifi_broadcast') && Object.keys(input).length === 1
    ? { ...input, passphrase: PASSPHRASE }
    : input;

test.skipIf(!haveSpecs)(
  "each tool's gate is the first release whose spec has its operations",
  () => {
    const has = (spec, operation) =>
      Object.entries(spec.paths).some(([path, methods]) =>
        Object.keys(methods).some(
          (method) => `${method.toUpperCase()} ${path.replace(/\{\w+\}/g, '{id}')}` === operation,
        ),
      );
    const wrong = entries.flatMap(({ name, needs, operations = [] }) => {
      const { since } = networkReleases().find(({ spec }) =>
        operations.every((one) => has(spec, one)),
      );
      // Network 9.0 cannot read one client, which is then picked from the list.
      const expected = name === 'get_client' ? '9' : since;
      return operations.length === 0 || needs.integration === expected
        ? []
        : [[name, needs.integration, since]];
    });
    expect(wrong).toEqual([]);
  },
);

describe.each(VERSIONS)('on Network %s', (version) => {
  test('every create and update in the help and the docs works, or names the version that it needs', async () => {
    const badReplies = haveSpecs ? watchReplies(sim) : [];
    const failures = [];
    // The classic API is the same on each, so its own tools run on the oldest and the newest.
    const isEnd = version === VERSIONS[0] || version === VERSIONS.at(-1);
    for (const { entry, input } of examples.filter(
      ({ entry }) => isEnd || entry.needs.integration,
    )) {
      const { change, site } = fresh(version);
      if (entry.name.endsWith('firewall_rule')) withoutZones(site);
      // The docs go on to use a network that they have made.
      if (entry.name !== 'create_network' && JSON.stringify(input).includes('Cameras')) {
        await change('create_network', { name: 'Cameras', vlan: 40, subnet: '10.40.0.1/24' });
      }
      if (input.key === 'usg') await change(entry.name, { ...input, set: { upnp_enabled: true } });
      const { integration, classic } = entry.needs;
      const isOffered = classic || compareVersions(version, integration) >= 0;
      const outcome = await change(entry.name, answered(entry, input)).then(
        ({ verification }) => verification?.status ?? 'unchanged',
        ({ code, message }) => (/needs Network \d/.test(message) ? code : message),
      );
      if (outcome !== (isOffered ? 'verified' : 'unsupported'))
        failures.push([entry.name, input, outcome]);
    }
    expect(examples.length).toBeGreaterThan(25);
    expect(failures).toEqual([]);
    // The spec of 10.0 forgets that the default network has VLAN 1.
    expect(badReplies.filter((one) => !one.endsWith('vlanId must be >= 2'))).toEqual([]);
  });

  test('sites, clients, guests, ports and adoption work by whichever API has them', async () => {
    const { read, change, site } = fresh(version);
    expect((await read('list_sites')).data).toMatchObject([{ internalReference: 'default' }]);
    const [client] = site.clients;
    client.guest = true;
    expect(await read('get_client', { client_id: client.mac })).toMatchObject({
      name: client.name,
    });
    expect(await change('authorize_guest', { client_id: client.mac })).toMatchObject(VERIFIED);
    expect(isClassic(lastWrite())).toBe(version === '9.0.99');
    await change('power_cycle_port', { device_id: 'Core switch', port: 7 });
    expect(isClassic(lastWrite())).toBe(version === '9.0.99');
    const [{ macAddress }] = (await read('list_pending_devices')).data;
    await change('adopt_device', { device_id: macAddress });
    expect(isClassic(lastWrite())).toBe(compareVersions(version, '10.1.68') < 0);
    expect(await change('remove_device', { device_id: macAddress })).toMatchObject(VERIFIED);
    expect(isClassic(lastWrite())).toBe(compareVersions(version, '10.1.78') < 0);
  });
});

describe.each(TENS)('by the Integration API of Network %s', (version) => {
  test.each(['wpa2', 'wpa3', 'wpa2-wpa3'])(
    'a %s network is made on the default network',
    async (security) => {
      const { change, site } = fresh(version);
      const input = { name: 'Tills', security, passphrase: PASSPHRASE, network: 'Default' };
      expect(await change('create_wifi_broadcast', input)).toMatchObject(VERIFIED);
      expect(writes().map(isClassic)).toEqual([false]);
      expect(named(wifiOf(site), 'Tills')).toMatchObject({
        network: { type: 'NATIVE' },
        broadcastingFrequenciesGHz: [2.4, 5],
      });
    },
  );

  test('a routed network goes in the Internal zone, and an undo brings a deleted one back', async () => {
    const { change, undo, site } = fresh(version);
    await change('create_network', { name: 'Lab', vlan: 41, subnet: '10.41.0.1/24' });
    await undo(await change('delete_network', { network_id: 'Lab' }));
    expect(writes().map(isClassic)).toEqual([false, false, false]);
    expect(named(networksOf(site), 'Lab').zoneId).toBe(zoneNamed(site, 'Internal'));
  });

  test('an update sends none of the padding that it read', async () => {
    const { change, site } = fresh(version);
    const office = named(networksOf(site), 'Office');
    office.dhcpGuarding = { trustedDhcpServerIpAddresses: ['10.20.0.1'] };
    office.ipv4Configuration.dhcpConfiguration.dnsServerIpAddressesOverride = ['9.9.9.9'];
    expect(await change('update_network', { network_id: 'Office', name: 'Desks' })).toMatchObject(
      VERIFIED,
    );
    expect(named(networksOf(site), 'Desks')).toEqual({ ...office, name: 'Desks' });
  });

  test('an ACL rule keeps its place when it is changed', async () => {
    const { change, site } = fresh(version);
    await change('update_acl_rule', { rule_id: 'Office to printers', enabled: false });
    expect(lastWrite().body.index).toBe(version === '10.0.162' ? 1 : undefined);
    expect(aclRulesOf(site)[1]).toMatchObject({ name: 'Office to printers', enabled: false });
  });
});

describe('a Wi-Fi network', () => {
  const STAFF = { broadcast_id: 'Staff' };

  test('has the same bands in any order', async () => {
    const set = { broadcastingFrequenciesGHz: '5,2.4' };
    for (const version of ['10.0.162', '10.5.66'])
      await fresh(version).change('update_wifi_broadcast', { ...STAFF, set });
    expect(writes()).toEqual([]);
  });

  test('is sent mloEnabled only with WPA3 on several bands', async () => {
    const { change, site } = fresh('10.5.66');
    named(wifiOf(site), 'Staff').mloEnabled = false;
    expect(await change('update_wifi_broadcast', { ...STAFF, hidden: true })).toMatchObject(
      VERIFIED,
    );
    const on = { ...STAFF, set: { mloEnabled: 'true' } };
    expect((await refusal(change('update_wifi_broadcast', on))).message).toMatch(/needs WPA3/);
    expect(await change('update_wifi_broadcast', { ...on, security: 'wpa3' })).toMatchObject(
      VERIFIED,
    );
    const off = { ...STAFF, security: 'wpa2', set: { mloEnabled: 'false' } };
    expect(await change('update_wifi_broadcast', off)).toMatchObject(VERIFIED);
  });

  test('is refused a field that its version lacks, with the version that has it', async () => {
    const input = { ...STAFF, set: { channel2gLockedTo6: 'true' } };
    expect(await refusal(fresh('10.2.105').change('update_wifi_broadcast', input))).toMatchObject({
      code: 'unsupported',
      message: expect.stringContaining('on Network 10.2.105, there is no channel2gLockedTo6'),
      hint: expect.stringContaining('needs Network 10.4.46 or later'),
    });
    expect(writes()).toEqual([]);
  });

  test('keeps a field that its console has gained since its version was last asked', async () => {
    const { change, read, site } = fresh('10.2.105');
    await read('list_wifi_broadcasts');
    const upgraded = sim.console(consoleOf('10.2.105'));
    onTestFinished(() => void (upgraded.networkVersion = '10.2.105'));
    upgraded.networkVersion = '10.3.58';
    const dnsAssistanceConfiguration = { mode: 'AUTO' };
    Object.assign(named(wifiOf(site), 'Staff'), { dnsAssistanceConfiguration });
    await change('update_wifi_broadcast', { ...STAFF, hidden: true });
    expect(named(wifiOf(site), 'Staff')).toMatchObject({
      hideName: true,
      dnsAssistanceConfiguration,
    });
  });

  test('can be copied from a newer console to an older one', async () => {
    const copy = omit(named(wifiOf(fresh('10.5.66').site), 'Staff'), ['network']);
    const input = { input: copy, name: 'Copy', network: 'Office' };
    expect(await fresh('10.0.162').change('create_wifi_broadcast', input)).toMatchObject(VERIFIED);
    expect(writes().map(isClassic)).toEqual([false]);
  });
});

describe('a firewall policy', () => {
  const OUTBOUND = { name: 'Out', action: 'allow', from: 'Dmz', to: 'External' };

  test.each(['10.1.68', '10.5.66'])(
    'towards External asks for no return traffic on %s',
    async (version) => {
      const { change, site } = fresh(version);
      expect(await change('create_firewall_policy', OUTBOUND)).toMatchObject(VERIFIED);
      expect(named(policiesOf(site), 'Out').action.allowReturnTraffic).toBe(false);
      const asked = { policy_id: 'Out', set: { 'action.allowReturnTraffic': 'true' } };
      expect((await refusal(change('update_firewall_policy', asked))).code).toBe('invalid_input');
    },
  );

  test('keeps a field that is newer than every spec', async () => {
    const { change, site } = fresh('11.0.97');
    named(policiesOf(site), 'Block guests').reportFlowEnabled = false;
    await change('update_firewall_policy', { policy_id: 'Block guests', logging: true });
    expect(named(policiesOf(site), 'Block guests')).toMatchObject({
      loggingEnabled: true,
      reportFlowEnabled: false,
    });
  });
});

describe('on a site with no zones', () => {
  test.each([
    ['10.0.162', true],
    ['10.1.89', false],
  ])('a routed network is made and undone on %s', async (version, byClassic) => {
    const { change, undo, site } = fresh(version);
    withoutZones(site);
    const made = await change('create_network', { name: 'Lab', vlan: 41, subnet: '10.41.0.1/24' });
    expect(made).toMatchObject(VERIFIED);
    await undo(made);
    expect(writes().map(isClassic)).toEqual([byClassic, byClassic]);
    expect(named(networksOf(site), 'Lab')).toBeUndefined();
  });

  test('the zone commands say what to do', async () => {
    const { read, site } = fresh('10.5.66');
    withoutZones(site);
    expect(await refusal(read('list_firewall_zones'))).toMatchObject({
      code: 'unsupported',
      hint: expect.stringContaining('zone-based firewall'),
    });
  });
});

test("the default network, whose VLAN Network 10.0's Integration API refuses, is changed by the classic API", async () => {
  const { change, undo, site } = fresh('10.0.162');
  const [{ id }] = networksOf(site);
  const renamed = await change('update_network', { network_id: id, name: 'Management' });
  expect(renamed).toMatchObject(VERIFIED);
  expect(writes()).toMatchObject([
    { path: expect.stringContaining('/rest/'), body: { name: 'Management' } },
  ]);
  await undo(renamed);
  expect(networksOf(site)[0].name).toBe('Default');
});

test.each([
  { type: 'MX', value: 'mail.example' },
  { type: 'TXT', value: 'v=spf1 -all' },
  { type: 'FORWARD', value: '10.0.0.53' },
  { type: 'SRV', value: 'pbx.example', set: { service: '_sip', protocol: '_tcp', port: '5060' } },
])('a DNS record of type $type is made, changed and deleted by the classic API', async (record) => {
  const { change } = fresh('10.0.162');
  const made = await change('create_dns_policy', { domain: 'office.example', ...record });
  expect(made).toMatchObject({ ...VERIFIED, domain: 'office.example' });
  expect(await change('update_dns_policy', { policy_id: made.id, enabled: false })).toMatchObject(
    VERIFIED,
  );
  expect(await change('delete_dns_policy', { policy_id: made.id })).toMatchObject(VERIFIED);
});

test('the 422 that follows a new network is waited out', async () => {
  const { change } = fresh('10.5.66');
  sim.console(consoleOf('10.5.66')).faults.refusalsAfterNetworkChange = 1;
  expect(await change('create_network', { name: 'Lab', vlan: 41 })).toMatchObject(VERIFIED);
  expect(sim.requests.filter(({ status }) => status === 422)).toHaveLength(1);
});

test('a site of Network 9.0 that was stored under its UUID keeps its labels under its short name', async () => {
  const { sim, home } = await startFleet({
    consoles: [{ name: 'early', networkVersion: '9.0.99', faults: { keyNotOnClassic: true } }],
  });
  const run = async (tool, input) => {
    const { call, runtime } = openCaller(home);
    return call(tool, { controller: 'early', ...input }).finally(() => runtime.close());
  };
  const { id } = sim.site('early');
  expect((await run('list_sites', {})).data).toMatchObject([{ internalReference: id }]);
  await run('label_site', { site_id: id, labels: { customer: 'acme' }, confirm: true });

  sim.clearFaults();
  sim.console('early').faults = {};
  await run('diagnose_controller', {});
  await run('list_sites', {});
  expect((await run('list_sites', {})).data).toMatchObject([
    { internalReference: 'default', labels: { customer: 'acme' } },
  ]);
  expect((await run('fleet_health', {})).data).toMatchObject([{ health: 'ok' }]);
});
