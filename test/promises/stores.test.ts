// Every store in test/fixtures/stores was written by a release, with scripts/record-store.js.
import { randomBytes } from 'node:crypto';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { startSimulator } from '../../src/simulator/index.ts';
import { wifiOf } from '../../src/simulator/state/configuration.ts';
import { Home, onCleanup, ROOT } from '../support/cli.ts';
import { openCaller } from '../support/in-process.ts';
import { describeWithServers, startServers } from '../support/servers.ts';

const STORES = join(ROOT, 'test/fixtures/stores');

describe.each(readdirSync(STORES))('what %s stored', (version) => {
  const folder = join(STORES, version);
  const text = (file) => readFileSync(join(folder, file), 'utf8');
  const { time, settings, token, archives, answers } = JSON.parse(text('answers.json'));
  const credentialKey = text('credential.key').trim();

  function opensWhole(install) {
    let home;
    beforeAll(async () => {
      home = new Home(settings);
      cpSync(join(folder, 'config.json'), join(home.env.UNIFI_CONFIG_DIR, 'config.json'));
      await install(home);
      // Mutes, tokens, events and before-images all expire.
      vi.useFakeTimers({ toFake: ['Date'], now: time, shouldAdvanceTime: true });
    });
    afterAll(() => vi.useRealTimers());

    test.each(answers)('$tool answers as it did', async ({ tool, input, result }) => {
      expect(result.count ?? 1).toBeGreaterThan(0);
      expect(await openCaller(home).call(tool, input)).toMatchObject(result);
    });

    test('its audit chain verifies, and its calls are still counted', async () => {
      const { call } = openCaller(home);
      expect(await call('verify_audit_chain')).toMatchObject({ ok: true, keyed: true });
      const { data } = await call('get_tool_usage');
      expect(data).toContainEqual(expect.objectContaining({ tool: 'label_site', calls: 1 }));
    });

    test.runIf(archives)('its archived audit records join the chain in the store', async () => {
      const paths = archives.map((file) => join(folder, file));
      const verdict = await openCaller(home).call('verify_audit_chain', { archives: paths });
      expect(verdict).toMatchObject({ ok: true, keyed: true, first_seq: 1 });
      expect(verdict.archived_through).toBeGreaterThan(0);
    });

    test('its controller is still selected', async () => {
      expect(await home.ok('controller current')).toMatchObject({ name: 'office' });
    });

    test('its token works, within its scope', async () => {
      const { call } = openCaller(home, { env: { UNIFI_TOKEN: token } });
      expect((await call('fleet_sites', { cached: true })).data).toMatchObject([
        { controller: 'office' },
      ]);
    });

    test('the change that it recorded can still be undone', async () => {
      const sim = await startSimulator({ consoles: [{ name: 'office', devices: 3, clients: 2 }] });
      onCleanup(() => sim.close());
      const staff = () => wifiOf(sim.site('office')).find(({ name }) => name === 'Staff');
      const before = structuredClone(staff());
      staff().enabled = false;

      const { call } = openCaller(home);
      const content = JSON.stringify(sim.controllers);
      await call('import_controllers', { content, source: 'moved.json', confirm: true });
      const { call_id } = (await call('list_changes')).data.find(
        ({ tool }) => tool === 'update_wifi_broadcast',
      );
      expect(await call('undo', { call_id, confirm: true })).toMatchObject({
        verification: { status: 'verified' },
      });
      expect(staff()).toEqual(before);
    });

    test('all that it encrypted can be read', async () => {
      const keys = [randomBytes(32).toString('base64'), credentialKey].join(',');
      const { call } = openCaller(home, { env: { UNIFI_FLEET_CREDENTIAL_KEY: keys } });
      const rotation = await call('rotate_fleet_credentials', { confirm: true });
      const { count } = answers.find(({ tool }) => tool === 'list_controllers').result;
      expect(rotation).toMatchObject({ rotated: count, logins_dropped: 0, unreadable: 0 });
      expect(rotation.others_rotated).toBeGreaterThan(0);
    });
  }

  describe('in SQLite', () => {
    opensWhole((home) => {
      for (const file of ['unifi.db', 'credential.key', 'usage.jsonl']) {
        cpSync(join(folder, file), join(home.dataDirectory, file));
      }
    });
  });

  describeWithServers('in PostgreSQL', () => {
    opensWhole(async (home) => {
      const { url } = (await startServers()).postgres;
      const client = new pg.Client(url);
      await client.connect();
      await client.query(text('postgres.sql'));
      await client.end();
      home.env.UNIFI_DATABASE_URL = url;
      home.env.UNIFI_FLEET_CREDENTIAL_KEY = credentialKey;
    });
  });
});
