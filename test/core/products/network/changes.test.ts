// What makes a change safe: its plan, its confirmation, its read-back and its warnings.
import { describe, expect, onTestFinished, test } from 'vitest';
import { networksOf, wifiOf } from '../../../../src/simulator/state/configuration.ts';
import { EVERY_WAY, named, refusal, startNetwork, VERIFIED } from './support.ts';

const { sim, on, writes } = await startNetwork();
const { site, read, preview, change } = on();

const STAFF = { broadcast_id: 'Staff' };
const staffOf = (name = 'keyed') => named(wifiOf(sim.site(name)), 'Staff');

describe('an update', () => {
  test.each(EVERY_WAY)('is previewed as a diff that hides the password, on %s', async (name) => {
    const old = staffOf(name).securityConfiguration.passphrase;
    const input = { ...STAFF, hidden: true, enabled: true, passphrase: 'correct horse' };
    const plan = await on(name).preview('update_wifi_broadcast', input);
    expect(plan.changes[0].diff.map(({ field }) => field).sort()).toEqual([
      'hideName',
      'securityConfiguration.passphrase',
    ]);
    expect(JSON.stringify(plan)).not.toMatch(new RegExp(`${old}|correct horse`));
    expect(writes()).toEqual([]);
  });

  test('keeps fields that are newer than our schema, and can set them', async () => {
    const newer = sim.console('keyed');
    const { networkVersion } = newer;
    onTestFinished(() => {
      delete staffOf().futureMode;
      delete staffOf().securityConfiguration.futureCipher;
      newer.networkVersion = networkVersion;
    });
    newer.networkVersion = '11.0.97';
    Object.assign(staffOf(), { futureMode: 'ECO' });
    Object.assign(staffOf().securityConfiguration, { futureCipher: [1] });
    await change('update_wifi_broadcast', { ...STAFF, isolated: true });
    expect(staffOf()).toMatchObject({
      futureMode: 'ECO',
      securityConfiguration: { futureCipher: [1] },
    });
    await change('update_wifi_broadcast', { ...STAFF, set: { futureMode: 'FULL' } });
    expect(staffOf().futureMode).toBe('FULL');
  });

  test('by the classic API sends only what differs', async () => {
    await on('hosted').change('update_wifi_broadcast', { ...STAFF, set: { enabled: 'false' } });
    expect(writes().map(({ body }) => body)).toEqual([{ enabled: false }]);
  });

  test('by the classic API refuses a field that it would lose', async () => {
    const input = { ...STAFF, set: { advertiseDeviceName: 'true' } };
    expect(await refusal(on('hosted').change('update_wifi_broadcast', input))).toMatchObject({
      code: 'unsupported',
      message: expect.stringContaining('advertiseDeviceName needs Network 10'),
    });
    expect(writes()).toEqual([]);
  });

  test.each(EVERY_WAY)('with what `get` printed changes nothing, on %s', async (name) => {
    const input = await on(name).read('get_wifi_broadcast', STAFF);
    const result = await on(name).change('update_wifi_broadcast', { ...STAFF, input });
    expect(result).toMatchObject({ changed: false, name: 'Staff' });
    expect(writes()).toEqual([]);
  });

  test('takes --input, then flags, then --set, each as its field is typed', async () => {
    const { changes } = await preview('update_wifi_broadcast', {
      ...STAFF,
      input: { name: 'First', hideName: true, uapsdEnabled: true },
      name: 'Second',
      hidden: false,
      set: { name: '2024', broadcastingFrequenciesGHz: '5,6', network: 'null' },
    });
    expect(Object.fromEntries(changes[0].diff.map(({ field, to }) => [field, to]))).toEqual({
      name: '2024',
      uapsdEnabled: true,
      broadcastingFrequenciesGHz: [5, 6],
      'network.type': 'NATIVE',
      'network.networkId': null,
    });
  });

  test.each([
    ['keyed', 'hideName'],
    ['shop', 'hideName'],
    ['hosted', 'hide_ssid'],
  ])('names the field that did not stick, on %s', async (name, ignored) => {
    sim.console(name).faults.ignoredFields = [ignored];
    const input = { broadcast_id: 'Guest', hidden: true, isolated: false };
    expect((await on(name).change('update_wifi_broadcast', input)).verification).toEqual({
      status: 'mismatch',
      mismatches: [{ field: 'hideName', expected: true, actual: false }],
    });
  });

  test('is only accepted where it cannot be read back', async () => {
    sim.transform((_, { method }) =>
      method === 'GET' && writes().length > 0 ? { status: 503 } : undefined,
    );
    const result = await change('update_network', { network_id: 'Guest', internet: false });
    expect(result.verification.status).toBe('accepted');
    expect(named(networksOf(site), 'Guest').internetAccessEnabled).toBe(false);
  });
});

describe.each(['keyed', 'hosted'])('a change made by someone else, on %s,', (name) => {
  const input = { ...STAFF, name: 'Team' };
  const meddle = () => void (staffOf(name).hideName = !staffOf(name).hideName);

  test('after the preview stops its plan, and gives the new one', async () => {
    const { plan_id } = await on(name).preview('update_wifi_broadcast', input);
    meddle();
    const error = await refusal(on(name).change('update_wifi_broadcast', { ...input, plan_id }));
    expect(error.code).toBe('plan_changed');
    expect(error.details.plan.plan_id).not.toBe(plan_id);
    expect(writes()).toEqual([]);
  });

  test('while a person reads the prompt stops it too', async () => {
    const ask = async () => (meddle(), true);
    const asked = on(name, { caller: { ask } }).read('update_wifi_broadcast', input);
    expect((await refusal(asked)).code).toBe('plan_changed');
    expect(writes()).toEqual([]);
  });

  test('to another object does not', async () => {
    const office = { network_id: 'Office', name: 'Desks' };
    const { plan_id } = await on(name).preview('update_network', office);
    meddle();
    const result = await on(name).change('update_network', { ...office, plan_id });
    expect(result).toMatchObject(VERIFIED);
    await on(name).undo(result);
  });
});

describe('a refusal', () => {
  const OFFICE = { network_id: 'Office' };

  test.each([
    ['update_network', { ...OFFICE, vlan: 5000 }, /vlanId must be a whole number of 1 to 4009/],
    [
      'update_network',
      { ...OFFICE, set: { management: 'x' } },
      /management must be one of .*GATEWAY/,
    ],
    ['update_network', { ...OFFICE, subnet: '10.0.0/24' }, /not an IPv4 subnet/],
    ['update_network', { ...OFFICE, dhcp_range: '10.0.0.9-10.0.0.1' }, /not a range/],
    ['update_network', OFFICE, /No change was given/],
    ['update_network', { ...OFFICE, input: [1] }, /input: expected a JSON object/],
    [
      'update_wifi_broadcast',
      { ...STAFF, passphrase: 'short' },
      /passphrase must be text of 8 to 63/,
    ],
    ['update_wifi_broadcast', { ...STAFF, set: { enabled: 'maybe' } }, /must be true or false/],
    [
      'update_wifi_broadcast',
      { ...STAFF, input: { broadcastingFrequenciesGHz: [7] } },
      /one of 2.4, 5, 6/,
    ],
    [
      'update_wifi_broadcast',
      { ...STAFF, set: { 'securityConfiguration.passphrase': 'long enough' } },
      /is a secret/,
    ],
    ['create_traffic_matching_list', { name: 'x', ports: ['70000'] }, /items.0.value must be/],
    [
      'create_traffic_matching_list',
      { name: 'x', addresses: ['::1', '10.0.0.1'] },
      /both IPv4 and IPv6/,
    ],
    [
      'update_firewall_policy',
      { policy_id: 'Block guests', set: { 'schedule.date': '2030-02-30' } },
      /schedule.date must be text that is a date/,
    ],
    ['create_vouchers', { count: 1001 }, /count/],
    ['create_vouchers', { duration_seconds: 90 }, /whole minutes/],
    ['delete_vouchers', {}, /Say which/],
  ])('by %s of %j comes before any request', async (tool, input, words) => {
    const error = await refusal(change(tool, input));
    expect(error).toMatchObject({ code: 'invalid_input', message: expect.stringMatching(words) });
    expect(sim.requests).toEqual([]);
  });

  test.each([
    ['create_network', { name: 'x' }, /vlanId is required/],
    ['create_wifi_broadcast', { name: 'x' }, /needs a passphrase/],
    ['create_wifi_broadcast', { name: 'x', security: 'wpa3' }, /passphrase is required/],
    ['create_dns_policy', { domain: 'x', value: 'y' }, /type is required, and must be one of/],
    ['create_dns_policy', { domain: 'x', type: 'A', value: 'y' }, /must be an IPv4 address/],
    [
      'create_firewall_policy',
      { name: 'x', action: 'block', from: 'Dmz' },
      /destination is required/,
    ],
    ['update_wifi_broadcast', { ...STAFF, set: { enabeld: 'no' } }, /did you mean enabled/],
    ['update_wifi_broadcast', { ...STAFF, set: { name: 'null' } }, /name is required/],
    ['update_wifi_broadcast', { ...STAFF, network: 'Ofice' }, /No network matches "Ofice"/],
  ])('by %s of %j comes before any change', async (tool, input, words) => {
    expect((await refusal(change(tool, input))).message).toMatch(words);
    expect(writes()).toEqual([]);
  });

  test('keeps a copy from taking a redacted password for its own', async () => {
    const input = await read('get_wifi_broadcast', { broadcast_id: 'Guest' });
    const error = await refusal(change('create_wifi_broadcast', { input, name: 'Copy' }));
    expect(error.message).toContain('redacted secret');
  });

  test.each([
    ['keyed', 'VLAN 20 is already used by Office'],
    ['shop', 'VLAN 20 is already used by Office'],
    ['hosted', 'api.err.VlanUsed'],
  ])("by the controller is in the controller's words, on %s", async (name, words) => {
    // The plan does not see the clash, as when the VLAN is taken just after it is read.
    sim.transform(({ body }, { method }) => {
      const office = method === 'GET' && Array.isArray(body?.data) && named(body.data, 'Office');
      if (office) Object.assign(office, name === 'hosted' ? { vlan: 99 } : { vlanId: 99 });
    });
    const error = await refusal(on(name).change('create_network', { name: 'Twin', vlan: 20 }));
    expect(error.message).toContain(words);
  });

  test('by the classic API to delete what is in use says so', async () => {
    const error = await refusal(on('hosted').change('delete_network', { network_id: 'Guest' }));
    expect(error.message).toMatch(/it is in use .*api.err.ResourceReferredBy/);
  });

  test('to delete what is in use names --force, whose plan shows it', async () => {
    const { change, preview } = on('shop');
    const error = await refusal(change('delete_network', { network_id: 'Guest' }));
    expect(error.hint).toContain('--force');
    const forced = { network_id: 'Guest', force: true };
    const { changes, warnings } = await preview('delete_network', forced);
    expect(changes[0].request.path).toMatch(/\?force=true$/);
    expect(warnings).toEqual([
      'These Wi-Fi networks use it: Guest.',
      '2 clients on Guest will be disconnected.',
    ]);
    expect(await change('delete_network', forced)).toMatchObject(VERIFIED);
  });
});

describe('a warning of being locked out', () => {
  const warns = async (tool, input, name = 'keyed') =>
    (await on(name).preview(tool, input)).warnings.some((text) => text.includes('lose access'));
  const toGateway = { name: 'x', from: 'Internal', to: 'Gateway' };

  test.each([
    ['update_network', { network_id: 'Default', vlan: 5 }, true],
    ['update_network', { network_id: 'Default', dhcp: false }, true],
    ['delete_network', { network_id: 'Default' }, true],
    ['update_network', { network_id: 'Default', name: 'Management' }, false],
    ['update_network', { network_id: 'Office', vlan: 21 }, false],
    ['update_firewall_zone', { zone_id: 'Dmz', networks: ['Default'] }, true],
    ['update_firewall_zone', { zone_id: 'Dmz', networks: ['Office'] }, false],
    ['create_firewall_policy', { ...toGateway, action: 'block' }, true],
    ['create_firewall_policy', { ...toGateway, action: 'allow' }, false],
    ['create_firewall_policy', { ...toGateway, action: 'block', to: 'Dmz' }, false],
    ['create_acl_rule', { name: 'x', action: 'block' }, true],
    ['delete_acl_rule', { rule_id: 'Office to printers' }, true],
    ['delete_acl_rule', { rule_id: 'Block telnet' }, false],
    ['remove_device', { device_id: 'Gateway' }, true],
    ['remove_device', { device_id: 'Lobby AP' }, false],
  ])('for %s of %j is %s', async (tool, input, expected) => {
    expect(await warns(tool, input)).toBe(expected);
  });

  test.each(['keyed', 'hosted'])(
    "comes for a network with the site's devices, on %s",
    async (name) => {
      const input = { network_id: 'Office', enabled: false };
      expect(await warns('update_network', input, name)).toBe(false);
      sim.device(name, 'Lobby AP').ip = '10.20.0.200';
      expect(await warns('update_network', input, name)).toBe(true);
    },
  );
});
