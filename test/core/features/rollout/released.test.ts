// Each store in test/fixtures/rollouts was written by a release, with scripts/record-rollouts.js.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { startSimulator } from '../../../../src/simulator/index.ts';
import { Home, onCleanup, ROOT } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { describeWithServers, startServers } from '../../../support/servers.ts';
import { commanded, isUpdate, QUICK, staffOf } from './support.ts';

const STORES = join(ROOT, 'test/fixtures/rollouts');
const ROTATED = ['finished-1', 'finished-2', 'halted-1', 'undoing-2'];

describe.each(readdirSync(STORES))('the rollouts that %s stored', (version) => {
  const folder = join(STORES, version);
  const text = (file) => readFileSync(join(folder, file), 'utf8');
  const { time, passphrase, consoles, rollouts } = JSON.parse(text('record.json'));

  function stillWork(install) {
    let sim, caller, original, bareUndo;
    const security = (name) => staffOf(sim.site(name)).securityConfiguration;
    const passphrases = (kind) => [1, 2].map((number) => security(`${kind}-${number}`).passphrase);
    async function run(tool, name) {
      const input = { rollout_id: rollouts[name].id, confirm: true };
      const { result, exitCode } = await caller.outcome(tool, input);
      return { ...result, exit: exitCode };
    }

    beforeAll(async () => {
      const home = new Home(QUICK);
      await install(home);
      // The old passphrases expire.
      vi.useFakeTimers({ toFake: ['Date'], now: time, shouldAdvanceTime: true });
      sim = await startSimulator({ consoles });
      onCleanup(() => sim.close());
      original = Object.fromEntries(Object.keys(rollouts).map((kind) => [kind, passphrases(kind)]));
      for (const name of ROTATED) security(name).passphrase = passphrase;
      caller = openCaller(home);
      bareUndo = await caller.call('undo', { confirm: true }).catch((error) => error);
      const content = JSON.stringify(sim.controllers);
      await caller.call('import_controllers', { content, source: 'moved.json', confirm: true });
    });
    afterAll(() => vi.useRealTimers());

    it('their steps are not listed as changes of their own', async () => {
      const { data } = await caller.call('list_changes');
      expect(data.map(({ tool }) => tool)).toEqual(['import_controllers']);
    });

    it('a bare undo names the latest of them, and reverses nothing older', () => {
      expect(bareUndo).toMatchObject({
        code: 'unsupported',
        message: expect.stringMatching(/unifi rollout undo [\da-f]{8}/),
      });
    });

    it('a finished rotation is undone, sparing a passphrase that was changed since', async () => {
      security('finished-2').passphrase = 'set by the customer';
      expect(await run('undo_rollout', 'finished')).toMatchObject({
        exit: 3,
        counts: { verified: 1, skipped: 1 },
      });
      expect(passphrases('finished')).toEqual([original.finished[0], 'set by the customer']);
    });

    it('a halted rotation resumes, and the steps of both versions are undone together', async () => {
      const before = sim.requests.filter(isUpdate).length;
      expect(await run('resume_rollout', 'halted')).toMatchObject({ exit: 0, state: 'completed' });
      expect(passphrases('halted')).toEqual([passphrase, passphrase]);
      expect(sim.requests.filter(isUpdate).slice(before)).toMatchObject([{ target: 'halted-2' }]);
      expect((await run('undo_rollout', 'halted')).exit).toBe(0);
      expect(passphrases('halted')).toEqual(original.halted);
    });

    it('a halted undo resumes', async () => {
      expect((await run('resume_rollout', 'undoing')).exit).toBe(0);
      expect(passphrases('undoing')).toEqual(original.undoing);
    });

    it('a halted upgrade resumes', async () => {
      expect((await run('resume_rollout', 'upgrading')).exit).toBe(0);
      expect(commanded(sim)).toEqual(['upgrading-2/Lobby AP']);
    });
  }

  describe('in SQLite', () => {
    stillWork((home) => {
      for (const file of ['unifi.db', 'credential.key']) {
        cpSync(join(folder, file), join(home.dataDirectory, file));
      }
    });
  });

  describeWithServers('in PostgreSQL', () => {
    stillWork(async (home) => {
      const { url } = (await startServers()).postgres;
      const client = new pg.Client(url);
      await client.connect();
      await client.query(text('postgres.sql'));
      await client.end();
      home.env.UNIFI_DATABASE_URL = url;
      home.env.UNIFI_FLEET_CREDENTIAL_KEY = text('credential.key').trim();
    });
  });
});
