// write-results.txt lists the fields that each writing tool has returned once applied. Record new
// ones with `npm run stress -- test/promises/write-results -u`.
// @module-tag stress
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { catalogue } from '../../src/core/tool/catalogue.ts';
import { startReceiver } from '../core/features/alerts/support.ts';
import { takeSnapshot } from '../core/features/config/take-snapshot.ts';
import { BRIEF, haveWrk, startTarget } from '../core/features/load-test/support.ts';
import { EVERYWHERE, isUpdate, openFleet, shops, upon } from '../core/features/rollout/support.ts';
import { replica } from '../core/features/upstreams/support.ts';
import { openCaller } from '../support/in-process.ts';
import { skipWithoutServers, startServers } from '../support/servers.ts';
import { startTour } from '../support/tour.ts';
import { ResultShapes } from './shapes.ts';

// Protect's ten requests a second have no setting.
vi.mock('../../src/core/unifi/rate-limits.ts', () => ({ limitsFor: () => [] }));

const CONFIRMED = { controls: { confirm: true } };
const GIF = Buffer.from('GIF89a\x01\0\x01\0\0\0\0;').toString('base64');
/** In the order in which they leave something for the next to work on. */
const STAGES = [/^create_/, /^(?!delete_|remove_|restart_|power_|upgrade_)/, /^delete_/, /./];

const writes = catalogue().filter(({ mutates }) => mutates);
const shapes = new ResultShapes();

const recording =
  (call) =>
  async (tool, input = {}, request = {}) => {
    const result = await call(tool, input, { ...CONFIRMED, ...request });
    expect(result.changed, tool).not.toBe(false);
    shapes.add(tool, result);
    return result;
  };

async function changeTheDemoFleet() {
  const { sim, call, callsOf, attempt } = await startTour();
  const apply = recording(call);
  const [router] = (await call('list_mobility_devices', { controller: 'cloud' })).data;
  const cloud = { controller: 'cloud' };
  await apply('update_mobility_device_network', {
    ...cloud,
    device_id: router.id,
    dhcp_lease_time: 7200,
  });
  await apply('import_carrier_subscribers', { ...cloud, content: 'subscriber_number\nS-9001\n' });
  await apply('upload_protect_file', { controller: 'harbour-dental', content: GIF });
  // By the time that deletions run, an update has renamed the group that the example names.
  await apply('create_ap_group', { controller: 'harbour-dental', name: 'Spare' });
  await apply('delete_ap_group', { controller: 'harbour-dental', ap_group_id: 'Spare' });

  const doors = { controller: 'alder-law' };
  await apply('set_access_user_pin', { ...doors, user: 'Tom Lindqvist', pin_code: '4821' });
  await apply('set_access_visitor_pin', { ...doors, visitor: 'Lena Brandt', pin_code: '9137' });
  await apply('delete_access_user', { ...doors, user: 'Priya Nair' });
  await apply('fleet_offboard', { ...doors, email: 'tom@alder-law.example' });

  const isRaw = ({ name }) => /^(api|connector)_/.test(name);
  const stageOf = ({ name }) => STAGES.findIndex((pattern) => pattern.test(name));
  const aimed = writes.filter(({ target }) => !['none', 'fleet'].includes(target));
  for (const tool of aimed.toSorted((one, other) => stageOf(one) - stageOf(other))) {
    // A raw request's result is the vendor's reply, so any reply shows its shape.
    const restore = sim.transform((reply, { method, path }) => {
      if (!isRaw(tool) || method === 'GET' || path.endsWith('/login')) return;
      Object.assign(reply, { status: 200, body: { data: [] } });
    });
    const answered = new Set();
    for (const input of await callsOf(tool)) {
      if (answered.has(input.controller)) continue;
      const { result } = await attempt(tool, input, CONFIRMED);
      if (!result?.call_id) continue;
      shapes.add(tool.name, result);
      answered.add(input.controller);
    }
    restore();
  }
}

async function changeSeveralSites() {
  const { sim, home, call, runtime } = await openFleet(shops(2));
  const apply = recording(call);
  await apply('upgrade_device', { controller: 'shop-1', device_id: 'Lobby AP', wait: true });
  await apply('fleet_upgrade', EVERYWHERE);
  await apply('fleet_backup', { dir: join(home.directory, 'backups') });
  await apply('rename_device', { controller: 'shop-1', device_id: 'Lobby AP', name: 'Hall AP' });
  await apply('undo');
  const documents = { 'a.yaml': 'select: all\nnetworks: {Tills: {vlan: 70}}' };
  await takeSnapshot(runtime, 'shop-1');
  const to = new Date().toISOString();
  await apply('apply_config', { documents, soak_seconds: 0 });
  await apply('restore_config', { controller: 'shop-1', all_sites: true, to, soak_seconds: 0 });

  const interruptedRotation = async () => {
    const stop = new AbortController();
    upon(sim, isUpdate, () => stop.abort());
    const input = { ...EVERYWHERE, ssid: 'Staff', passphrase: randomBytes(8).toString('hex') };
    await call('fleet_rotate_wifi', input, { ...CONFIRMED, signal: stop.signal }).catch(() => {});
    return { rollout_id: (await call('rollout_status')).id };
  };
  await apply('abort_rollout', await interruptedRotation());
  await apply('resume_rollout', await interruptedRotation());
  const rotation = { ...EVERYWHERE, ssid: 'Staff', passphrase: 'correct horse battery' };
  const { id } = await apply('fleet_rotate_wifi', rotation);
  await apply('undo_rollout', { rollout_id: id, soak_seconds: 0 });
}

async function retireWhatIsGone() {
  const { sim, call } = await openFleet([
    {
      name: 'hosted',
      kind: 'self-hosted',
      sites: [{ name: 'School', wan: 'dual' }, { name: 'Gym' }],
    },
  ]);
  const apply = recording(call);
  await call('fleet_health');
  sim.console('hosted').sites.pop();
  sim.site('hosted').uplinks.pop();
  await call('fleet_health');
  await apply('forget_site', { site_id: 'Gym' });
  await apply('retire_wan', { controller: 'hosted', site_id: 'School', wan: 'WAN2' });
  await apply('create_site', { controller: 'hosted', name: 'Pool' });
  await apply('delete_site', { controller: 'hosted', site_id: 'Pool' });
}

async function changeTheInstallation() {
  const { sim, home, call, runtime } = await openFleet({
    accounts: [{ name: 'cloud', plainHttp: true, consoles: [{ name: 'far' }] }],
    consoles: shops(1),
  });
  const apply = recording(call);
  const place = { controller: 'shop-1', site_id: 'default' };
  await apply('label_site', { ...place, labels: { kind: 'shop' } });
  await apply('mute_site', { ...place, until: '2h', reason: 'Refit' });
  await apply('unmute_site', place);
  const finding = { ...place, check: 'exposed-port' };
  await apply('accept_finding', { ...finding, until: '2h', reason: 'Needed' });
  await apply('withdraw_acceptance', finding);

  for (const name of ['cloud', 'shop-1']) await apply('remove_controller', { name });
  const cloud = { api_key: sim.controller('cloud').api_key, cloud_api_url: sim.plainUrl('cloud') };
  await apply('register_cloud_account', { name: 'cloud', ...cloud });
  await apply('register_controller', sim.controller('shop-1'));
  await apply('update_controller', { name: 'shop-1', display_name: 'Shop' });
  const { fingerprint } = await sim.rotateCertificate('shop-1');
  await apply('trust_controller', { name: 'shop-1', fingerprint });
  const content = JSON.stringify([{ ...sim.controller('shop-1'), labels: { kind: 'cafe' } }]);
  await apply('import_controllers', { content, source: 'fleet.json' });

  const model = openCaller(home, { guarded: true, caller: { channel: 'stdio' } });
  for (const tool of ['deny_change', 'approve_change']) {
    const asking = model.call('label_site', { ...place, labels: { floor: '2' } }, CONFIRMED);
    await apply(tool, { approval_id: (await asking.catch(({ details }) => details)).approval_id });
  }
  await model.runtime.close();

  await apply('create_api_token', { name: 'desk', role: 'viewer' });
  await apply('update_api_token_role', { name: 'desk', role: 'operator' });
  await apply('revoke_api_token', { name: 'desk' });
  await apply('add_audit_collector', { name: 'siem', url: 'tcp://127.0.0.1:9' });
  await apply('remove_audit_collector', { name: 'siem' });
  await apply('archive_audit_log', { before: '0s', path: join(home.directory, 'audit.jsonl') });

  const url = (await startReceiver()).url('/alerts');
  await apply('add_alert_channel', { name: 'ops', type: 'webhook', url });
  await apply('update_alert_channel', { name: 'ops', on: ['down'] });
  for (const verb of ['test', 'remove']) await apply(`${verb}_alert_channel`, { name: 'ops' });

  const { command } = replica(home, 'docs');
  await apply('add_upstream', { name: 'docs', command });
  const mcpServers = { more: { command: command[0], args: command.slice(1) } };
  await apply('import_upstreams', { content: JSON.stringify({ mcpServers }) });
  await apply('refresh_upstreams');
  await apply('add_upstream_route', { pattern: 'poke', servers: ['docs'] });
  await apply('remove_upstream_route', { pattern: 'poke' });
  for (const name of ['docs', 'more']) await apply('remove_upstream', { name });

  await apply('wrk', { ...BRIEF, url: (await startTarget()).url });
  const path = join(home.directory, 'store.db');
  await call(
    'backup_store',
    {},
    { onFile: async ({ body }) => (await writeFile(path, body), { path }) },
  );
  await apply('restore_store', { path });
  await runtime.close();

  const { env, postgres } = await startServers();
  const keys = `${env.UNIFI_FLEET_CREDENTIAL_KEY},${readFileSync(join(home.dataDirectory, 'credential.key'), 'utf8').trim()}`;
  const withKeys = { UNIFI_FLEET_CREDENTIAL_KEY: keys, UNIFI_AUDIT_CHAIN_KEY: 'k'.repeat(32) };
  const applyWithKeys = recording(openCaller(home, { env: withKeys }).call);
  await applyWithKeys('adopt_audit_records');
  await applyWithKeys('rotate_fleet_credentials');
  await applyWithKeys('migrate_store', { to: postgres.url });
}

test.skipIf(skipWithoutServers || (!haveWrk && process.env.CI !== 'true'))(
  "every field of a released change's result is still there, with its type",
  async () => {
    await changeTheInstallation();
    await changeSeveralSites();
    await retireWhatIsGone();
    await changeTheDemoFleet();
    expect(writes.map(({ name }) => name).filter((name) => !shapes.has(name))).toEqual([]);
    await shapes.expectToKeep('write-results.txt');
  },
  600_000,
);
