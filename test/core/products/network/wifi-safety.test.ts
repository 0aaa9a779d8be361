import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { diffFields } from '../../../../src/core/tool/diff.ts';
import { networksOf, wifiOf } from '../../../../src/simulator/state/configuration.ts';
import { named, refusal, startNetwork, VERIFIED } from './support.ts';

const { sim, home, on, writes } = await startNetwork();

const STAFF = { broadcast_id: 'Staff' };
const passphrase = 'correct horse';
const saeConfiguration = { anticloggingThresholdSeconds: 5, syncTimeSeconds: 5 };
const personal = (type, more = {}) => ({ type, passphrase, fastRoamingEnabled: false, ...more });

const WPA2 = personal('WPA2_PERSONAL');
const WPA2_REQUIRED = personal('WPA2_PERSONAL', { pmfMode: 'REQUIRED' });
const WPA3 = personal('WPA3_PERSONAL', { saeConfiguration });
const mixed = (pmfMode) =>
  personal('WPA2_WPA3_PERSONAL', { saeConfiguration, pmfMode, wpa3FastRoamingEnabled: false });

const staffOn = (name) => named(wifiOf(sim.site(name)), 'Staff');
const secure = (name, security) =>
  void (staffOn(name).securityConfiguration = structuredClone(security));

describe.each(['keyed', 'hosted'])('on %s,', (name) => {
  const { change, preview, read, undo, site } = on(name);
  const guest = { type: 'SPECIFIC', networkId: named(networksOf(site), 'Guest').id };
  const perUser = {
    type: 'WPA2_PERSONAL',
    fastRoamingEnabled: false,
    presharedKeys: [{ network: guest, passphrase: 'one of several' }],
  };

  test.each([
    ['wpa2-wpa3', WPA2_REQUIRED, 'REQUIRED'],
    ['wpa2-wpa3', WPA3, 'REQUIRED'],
    ['wpa2', WPA3, 'REQUIRED'],
    ['wpa2', mixed('REQUIRED'), 'REQUIRED'],
    ['wpa2', mixed('OPTIONAL'), 'OPTIONAL'],
    ['wpa2-wpa3', WPA2, 'OPTIONAL'],
  ])('--security %s never lowers PMF (%#)', async (security, before, pmfMode) => {
    secure(name, before);
    expect(await change('update_wifi_broadcast', { ...STAFF, security })).toMatchObject(VERIFIED);
    expect(staffOn(name).securityConfiguration.pmfMode).toBe(pmfMode);
  });

  test('PMF is lowered when asked, in the diff, and undone', async () => {
    secure(name, WPA2_REQUIRED);
    const input = { ...STAFF, set: { 'securityConfiguration.pmfMode': 'null' } };
    expect((await preview('update_wifi_broadcast', input)).changes[0].diff).toEqual([
      { field: 'securityConfiguration.pmfMode', from: 'REQUIRED', to: null },
    ]);
    const result = await change('update_wifi_broadcast', input);
    expect(staffOn(name).securityConfiguration.pmfMode).toBeUndefined();
    const { summary } = await on(name).call('undo', { call_id: result.call_id, dry_run: true });
    expect(summary).toMatch(/^This undoes .*\nNetwork: Office$/);
    await undo(result);
    expect(staffOn(name).securityConfiguration.pmfMode).toBe('REQUIRED');
  });

  test.each([
    { passphrase },
    { passphrase, security: 'wpa3' },
    { input: { securityConfiguration: { passphrase } } },
  ])('a new passphrase beside per-user keys is refused (%#)', async (input) => {
    secure(name, perUser);
    expect(await refusal(change('update_wifi_broadcast', { ...STAFF, ...input }))).toMatchObject({
      code: 'invalid_input',
      message: expect.stringContaining('Staff has per-user keys'),
    });
    expect(writes()).toEqual([]);
  });

  test('a rotation that finds only per-user keys is refused', async () => {
    secure(name, perUser);
    const input = { controller: name, all_sites: true, ssid: 'Staff', passphrase, confirm: true };
    const error = await refusal(on(name).call('fleet_rotate_wifi', input));
    expect([error.message, writes()]).toEqual([expect.stringContaining('per-user keys'), []]);
  });

  test('per-user keys are hidden, outlive other changes, and go when asked', async () => {
    secure(name, perUser);
    expect(JSON.stringify(await read('get_wifi_broadcast', STAFF))).not.toContain('one of several');
    const hide = { ...STAFF, hidden: !staffOn(name).hideName };
    expect((await preview('update_wifi_broadcast', hide)).summary).toBe('Network: Guest');
    await change('update_wifi_broadcast', hide);
    expect(staffOn(name).securityConfiguration.presharedKeys).toEqual(perUser.presharedKeys);

    const input = { securityConfiguration: { presharedKeys: null } };
    const result = await change('update_wifi_broadcast', { ...STAFF, passphrase, input });
    expect(result).toMatchObject(VERIFIED);
    expect(staffOn(name).securityConfiguration).toEqual(WPA2);
  });

  test.each([
    { security: 'open' },
    { set: { 'securityConfiguration.type': 'open' } },
    { input: { securityConfiguration: { type: 'OPEN' } } },
  ])('an open network is not created without a network: %j', async (input) => {
    const error = await refusal(change('create_wifi_broadcast', { name: 'Lobby', ...input }));
    expect(error).toMatchObject({
      code: 'invalid_input',
      message: expect.stringContaining('--network'),
    });
    expect(writes()).toEqual([]);
  });

  test('every plan names the network', async () => {
    secure(name, WPA2);
    const management = 'Default (the management network)';
    expect(await preview('create_wifi_broadcast', { name: 'Tills', passphrase })).toMatchObject({
      summary: `Network: ${management}`,
      warnings: [`Its clients join ${management}.`],
    });
    const open = { ...STAFF, security: 'open' };
    expect((await preview('update_wifi_broadcast', open)).summary).toBe('Network: Office');
    expect((await preview('delete_wifi_broadcast', STAFF)).summary).toBe('Network: Office');
    const rotation = {
      controller: name,
      all_sites: true,
      ssid: 'Staff',
      passphrase: 'another one',
    };
    const { changes } = await on(name).call('fleet_rotate_wifi', { ...rotation, dry_run: true });
    expect(changes[0].summary).toBe('Change the passphrase of Staff, on network Office');
  });
});

test.each([
  { wpa3_support: true, pmf_mode: 'required', sae_psk: [{ psk: 'one of several' }] },
  { wpa_psk_radius: 'required' },
  { private_preshared_keys_enabled: true },
])('a classic row with %j takes no new passphrase', async (fields) => {
  secure('hosted', WPA2);
  sim.transform((reply, { path }) => {
    if (path.endsWith('/wlanconf')) Object.assign(named(reply.body.data, 'Staff'), fields);
  });
  const input = { ...STAFF, passphrase: 'another one' };
  const error = await refusal(on('hosted').change('update_wifi_broadcast', input));
  expect(error.message).toContain('per-user keys');
});

test('the printed plan names the network', async () => {
  const { stdout } = await home.run('wifi update Guest --hidden -c hosted --dry-run');
  expect(stdout).toContain('Network: Guest');
});

describe('every changed field that is sent is in the plan', () => {
  const SECURITY = 'securityConfiguration.type';
  /** Where the plan shows each classic field, unless under its own name. */
  const SHOWN_AS = {
    name: 'name',
    enabled: 'enabled',
    hide_ssid: 'hideName',
    l2_isolation: 'clientIsolationEnabled',
    networkconf_id: 'network.networkId',
    wlan_bands: 'broadcastingFrequenciesGHz',
    security: SECURITY,
    wpa3_support: SECURITY,
    wpa3_transition: SECURITY,
    pmf_mode: 'securityConfiguration.pmfMode',
    x_passphrase: 'securityConfiguration.passphrase',
  };
  const starts = fc.constantFrom(WPA2, WPA2_REQUIRED, WPA3, mixed('REQUIRED'), mixed('OPTIONAL'));
  const edits = fc.record(
    {
      security: fc.constantFrom('open', 'wpa2', 'wpa3', 'wpa2-wpa3'),
      passphrase: fc.constant('another one'),
      enabled: fc.boolean(),
      hidden: fc.boolean(),
      isolated: fc.boolean(),
      network: fc.constantFrom('Guest', 'Office'),
      set: fc.constant({ broadcastingFrequenciesGHz: '5' }),
    },
    { requiredKeys: ['security'] },
  );

  test.each(['keyed', 'hosted'])('on %s', async (name) => {
    const original = structuredClone(staffOn(name));
    const property = fc.asyncProperty(starts, edits, async (security, edit) => {
      fc.pre(edit.security !== 'open' || !edit.passphrase);
      Object.assign(staffOn(name), structuredClone(original));
      secure(name, security);
      const before = { ...structuredClone(staffOn(name)), id: undefined, metadata: undefined };
      const input = { ...STAFF, ...edit };
      const { changes } = await on(name).preview('update_wifi_broadcast', input);
      const planned = changes.flatMap(({ diff }) => diff.map(({ field }) => field));
      sim.clearRequests();
      await on(name).change('update_wifi_broadcast', input);

      const unplanned = writes().flatMap(({ body }) =>
        name === 'hosted'
          ? Object.keys(body).filter(
              (key) => !planned.includes(SHOWN_AS[key]) && !planned.includes(`classic.${key}`),
            )
          : diffFields(before, body).filter(({ field }) => !planned.includes(field)),
      );
      expect(unplanned).toEqual([]);
      expect(writes()).toHaveLength(changes.length);
    });
    await fc.assert(property, { seed: 14, numRuns: 25 });
  });

  test('a classic creation lists the fields that `get` does not show', async () => {
    const { changes } = await on('hosted').preview('create_wifi_broadcast', {
      name: 'T',
      passphrase,
    });
    expect(changes[0].diff.map(({ field }) => field)).toEqual(
      expect.arrayContaining(['classic.ap_group_ids', 'classic.usergroup_id', 'classic.wpa_mode']),
    );
  });
});

test("the classic API's InvalidPayload names its field and pattern", async () => {
  const error = await refusal(
    on('hosted').change('update_wifi_broadcast', { ...STAFF, name: 'x'.repeat(33) }),
  );
  expect(error.message).toContain('api.err.InvalidPayload; name must match .{1,32}');
});
