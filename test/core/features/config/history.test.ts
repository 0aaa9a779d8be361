// @module-tag stress
import { describe, expect, it } from 'vitest';
import { localPrincipal } from '../../../../src/core/auth/identity.ts';
import { storeService } from '../../../../src/core/platform/store/service.ts';
import { recordAdminActivity } from '../../../../src/simulator/console/classic/log.ts';
import { wifiOf } from '../../../../src/simulator/state/configuration.ts';
import { openCaller } from '../../../support/in-process.ts';
import { skipWithoutServers, startPostgres } from '../../../support/servers.ts';
import { rowsOf } from '../monitoring/support.ts';
import { openFleet } from '../rollout/support.ts';
import { takeSnapshot } from './take-snapshot.ts';

const DAY = 86_400_000;
const STORES = {
  SQLite: async () => ({}),
  ...(!skipWithoutServers && {
    PostgreSQL: async () => ({
      DATABASE_URL: (await startPostgres()).url,
      UNIFI_FLEET_CREDENTIAL_KEY: Buffer.alloc(32, 7).toString('base64'),
    }),
  }),
};

describe.each(Object.entries(STORES))('on %s', (_, envOf) => {
  it('records who changed what, goes back, and forgets in time', { timeout: 180_000 }, async () => {
    const { sim, home, call, apply, runtime } = await openFleet(
      [
        { name: 'shop', labels: { customer: 'a' } },
        { name: 'other', labels: { customer: 'b' } },
      ],
      await envOf(),
    );
    const snapshot = async () => expect(await takeSnapshot(runtime, 'shop')).toEqual([]);
    const stored = () => rowsOf(runtime, 'config_snapshots');
    const at = { controller: 'shop' };
    const site = sim.site('shop');
    const ssid = (name) => wifiOf(site).find((one) => one.name === name);
    const restore = (to) =>
      apply('restore_config', {
        ...at,
        all_sites: true,
        to,
        soak_seconds: 0,
        restore_secrets: true,
      });

    await snapshot();
    const [first, then] = [await stored(), new Date().toISOString()];
    const before = (await call('export_config', at)).documents;
    const { passphrase } = ssid('Staff').securityConfiguration;
    await snapshot();
    expect(await stored()).toHaveLength(first.length);

    const ours = await apply('update_wifi_broadcast', {
      ...at,
      broadcast_id: 'Staff',
      passphrase: 'correct horse',
      isolated: true,
    });
    await apply('update_network', {
      ...at,
      network_id: 'Office',
      domain: 'ours.example',
      name: 'Desks',
    });
    await apply('delete_port_forward', { ...at, port_forward_id: 'Recorder' });
    await apply('create_dns_policy', {
      ...at,
      domain: 'new.example',
      type: 'A',
      value: '10.20.0.9',
    });
    await apply('move_firewall_policy', {
      ...at,
      policy_id: 'Block guests',
      before: 'Guest printing',
    });
    ssid('Staff').hideName = true;
    ssid('Guest').enabled = false;
    recordAdminActivity(site, 'Robin', 'Guest');
    recordAdminActivity(site, 'Sam');
    await snapshot();

    const history = await call('config_history');
    const row = (name, field) =>
      history.data.find((one) => one.name === name && one.field === field);
    expect(row('Staff', 'securityConfiguration.passphrase')).toMatchObject({
      origin: 'ours',
      call_id: ours.call_id,
    });
    expect(row('Staff', 'hideName')).toMatchObject({
      from: false,
      to: true,
      origin: 'elsewhere',
      admin: null,
    });
    expect(row('Guest', 'enabled')).toMatchObject({ origin: 'elsewhere', admin: 'Robin' });
    expect(row('Desks', 'name')).toMatchObject({ from: 'Office', origin: 'ours' });
    expect(row('Recorder', null)).toMatchObject({ to: 'absent', origin: 'ours' });
    expect(row(null, 'order')).toMatchObject({ section: 'firewall_policies', origin: 'ours' });
    // What follows from a change of ours, such as a new name in other objects, is not someone else's.
    expect(
      history.data
        .filter(({ origin }) => origin === 'elsewhere')
        .map(({ field }) => field)
        .sort(),
    ).toEqual(['enabled', 'hideName']);
    expect(history.without_snapshots).toMatchObject([{ controller: 'other' }]);
    const everything = JSON.stringify([history, await stored()]);
    for (const secret of ['correct horse', passphrase]) expect(everything).not.toContain(secret);

    const principal = await localPrincipal(runtime);
    const identify = async () => ({
      ...principal,
      scope: { ...principal.scope, labels: { customer: 'b' } },
    });
    const outsider = openCaller(home, { caller: { identify } });
    expect(await outsider.call('config_history')).toMatchObject({ count: 0, sites: 1 });

    await expect(restore('30d')).rejects.toThrow(/no configuration snapshot/);
    expect(await restore(then)).toMatchObject({ exit: 0 });
    const lines = ([{ content }]) => content.split('\n').sort();
    expect(lines((await call('export_config', at)).documents)).toEqual(lines(before));
    expect(ssid('Staff').securityConfiguration.passphrase).toBe(passphrase);
    expect(await restore(then)).toMatchObject({ changed: false });

    await snapshot();
    const old = Date.now() - 91 * DAY;
    await (
      await runtime.use(storeService)
    ).write((writer) =>
      writer
        .updateTable('config_snapshots')
        .set({ replaced_at: old })
        .where('replaced_at', 'is not', null)
        .execute(),
    );
    await snapshot();
    expect(await stored()).toHaveLength(first.length);
  });
});

it('does not take as ours a field that someone set again after us', async () => {
  const { sim, call, apply, runtime } = await openFleet([{ name: 'shop' }]);
  await takeSnapshot(runtime, 'shop');
  await apply('update_wifi_broadcast', { broadcast_id: 'Staff', passphrase: 'correct horse' });
  wifiOf(sim.site('shop'))[0].securityConfiguration.passphrase = 'battery staple';
  await takeSnapshot(runtime, 'shop');
  expect((await call('config_history')).data).toMatchObject([
    { name: 'Staff', origin: 'elsewhere' },
  ]);
});

it.each(['key', 'login'])('keeps a changed passphrase unless told, through a %s', async (auth) => {
  const { sim, call, apply, runtime } = await openFleet([{ name: 'shop', auth }]);
  const staff = () => wifiOf(sim.site('shop')).find(({ name }) => name === 'Staff');
  const leaked = staff().securityConfiguration.passphrase;
  await takeSnapshot(runtime, 'shop');
  const back = {
    controller: 'shop',
    all_sites: true,
    to: new Date().toISOString(),
    soak_seconds: 0,
  };
  const change = (input) => apply('update_wifi_broadcast', { broadcast_id: 'Staff', ...input });
  await change({ passphrase: 'correct horse', isolated: true });

  const { data } = await apply('restore_config', back);
  expect(staff()).toMatchObject({
    clientIsolationEnabled: false,
    securityConfiguration: { passphrase: 'correct horse' },
  });
  expect(data.filter(({ state }) => state !== 'verified')).toMatchObject([
    { name: 'wifi: Staff', detail: expect.stringMatching(/passphrase.*--restore-secrets/) },
  ]);
  await apply('restore_config', { ...back, restore_secrets: true });
  expect(staff().securityConfiguration.passphrase).toBe(leaked);

  await change({ security: 'open' });
  expect(await call('restore_config', { ...back, dry_run: true })).toMatchObject({
    changes: [],
    skipped: [{ name: 'wifi: Staff', reason: expect.stringContaining('left as it is') }],
  });
  await apply('delete_wifi_broadcast', { broadcast_id: 'Staff' });
  const { warnings } = await call('restore_config', { ...back, dry_run: true });
  expect(warnings.join()).toContain('Staff is made again with its old secret');
});

it.each(['key', 'login'])(
  'restores ports, settings, filters and deleted objects, through a %s',
  { timeout: 120_000 },
  async (auth) => {
    const { call, apply, runtime } = await openFleet([{ name: 'shop', auth }]);
    const exported = async () =>
      (await call('export_config')).documents[0].content.split('\n').sort();
    await takeSnapshot(runtime, 'shop');
    const [before, to] = [await exported(), new Date().toISOString()];

    await apply('delete_wifi_broadcast', { broadcast_id: 'Guest' });
    await apply('update_network', { network_id: 'Office', dns: ['9.9.9.9'] });
    await apply('update_firewall_policy', {
      policy_id: 'Block guests',
      set: { connectionStateFilter: ['NEW'] },
    });
    await apply('update_port', { device_id: 'Core switch', port: '3', name: 'Till' });
    await apply('update_radio', { device_id: 'Lobby AP', band: '5', channel: 44 });
    await apply('update_setting', { key: 'ntp', set: { ntp_server_1: 'time.example.com' } });
    await apply('update_dns_policy', { policy_id: 'nas.office.example', value: '10.20.0.6' });
    await takeSnapshot(runtime, 'shop');
    expect((await call('config_history', { origin: 'elsewhere' })).data).toEqual([]);

    const restored = await apply('restore_config', {
      controller: 'shop',
      all_sites: true,
      to,
      soak_seconds: 0,
    });
    expect(restored.data.filter(({ state }) => state !== 'verified')).toEqual([]);
    expect(await exported()).toEqual(before);
  },
);

it('knows a change as ours when it was made by another route to the site', async () => {
  const { apply, runtime } = await openFleet({
    accounts: [{ name: 'cloud', consoles: ['shop'] }],
    consoles: [{ name: 'shop' }],
  });
  const snapshots = async () => {
    for (const controller of ['shop', 'cloud']) await takeSnapshot(runtime, controller);
  };
  await snapshots();
  const change = (controller, broadcast_id) =>
    apply('update_wifi_broadcast', { controller, broadcast_id, enabled: false });
  await change('shop', 'Staff');
  await change('cloud', 'Guest');
  await snapshots();
  expect(await rowsOf(runtime, 'alerts')).toEqual([]);
});
