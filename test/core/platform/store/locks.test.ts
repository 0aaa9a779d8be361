// What each kind of write excludes on PostgreSQL. Every `open` has connections of its own, as a
// process would.
import { sql } from 'kysely';
import { randomBytes } from 'node:crypto';
import { expect, it, onTestFinished, vi } from 'vitest';
import { NOT_CHECKED } from '../../../../src/core/features/monitoring/health/judge.ts';
import { recordHealth } from '../../../../src/core/features/monitoring/health/snapshots.ts';
import { LeaseLost, RolloutStore } from '../../../../src/core/features/rollout/store.ts';
import { registryService } from '../../../../src/core/fleet/registry.ts';
import { takeLease } from '../../../../src/core/platform/store/leases.ts';
import { MIGRATIONS } from '../../../../src/core/platform/store/migrations/index.ts';
import { storeService } from '../../../../src/core/platform/store/service.ts';
import { vaultService } from '../../../../src/core/platform/store/vault.ts';
import { Home } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { describeWithServers } from '../../../support/servers.ts';
import { newSchema, sharedServers } from './support.ts';

const confirm = true;
const NAMES = ['alder', 'birch', 'elm'];

async function open(home, env = {}) {
  const caller = openCaller(home, { env: { UNIFI_FLEET_WORKER_DOWN_AFTER: '100', ...env } });
  const { runtime } = caller;
  const store = await runtime.use(storeService);
  const context = { settings: runtime.settings, store: () => Promise.resolve(store) };
  const finding = { ...NOT_CHECKED, health: 'down', reason: 'unreachable' };
  const recordFailures = (controllers) =>
    recordHealth(
      context,
      controllers.map((controller) => ({ target: { controller }, finding, unanswered: true })),
      { byWorker: true },
    );
  return { ...caller, store, recordFailures };
}

async function newStore() {
  const home = new Home(newSchema(await sharedServers()));
  const [one, other, third] = [await open(home), await open(home), await open(home)];
  const rows = NAMES.map((name) => ({ name, url: 'https://127.0.0.1:9', api_key: `${name}-key` }));
  await one.call('import_controllers', { content: JSON.stringify(rows), confirm });
  const { controllers } = await (await one.runtime.use(registryService)).current();
  return { home, one, other, third, controllers: [...controllers.values()] };
}

/** Starts a write, and keeps its transaction open after `work`. Resolves to what commits it. */
async function leaveOpen(write, work = () => undefined) {
  let finish, written;
  await new Promise((entered, failed) => {
    written = write(async (writer) => {
      await work(writer);
      await new Promise((resolve) => entered((finish = resolve)));
    }).catch(failed);
  });
  onTestFinished(() => finish());
  return () => (finish(), written);
}

function untilWaiting({ store }, count = 1) {
  return vi.waitUntil(
    async () =>
      (await sql`select from pg_locks where not granted`.execute(store.read)).rows.length >= count,
    { timeout: 20_000, interval: 10 },
  );
}

const rowsIn = ({ store }, table) => store.read.selectFrom(table).selectAll().execute();

describeWithServers('writers on PostgreSQL', () => {
  it("record health and leases beside an audited change and another controller's write", async () => {
    const { one, other, third, controllers } = await newStore();
    const [alder, birch] = controllers;
    await leaveOpen((work) => one.store.writeFor([alder.id], work));
    await other.call('create_api_token', { name: 'desk', role: 'viewer', confirm });
    await leaveOpen((work) => other.store.write(work));
    await third.recordFailures([birch]);
    expect(await takeLease(one.store, 'worker/one', 'one', 1000)).toBe(true);
    expect(await rowsIn(third, 'site_health')).toMatchObject([{ controller_id: birch.id }]);
  });

  it('lose no failure count, and do not deadlock, when they check the same controllers', async () => {
    const { one, other, third, controllers } = await newStore();
    const check = async (process, order) => {
      for (let round = 0; round < 10; round++) await process.recordFailures(order);
    };
    await Promise.all([
      check(one, controllers),
      check(other, controllers.toReversed()),
      check(third, controllers),
    ]);
    expect((await rowsIn(one, 'site_health')).map(({ failures }) => failures)).toEqual([
      30, 30, 30,
    ]);
    expect([one, other, third].flatMap(({ warnings }) => warnings)).toEqual([]);
  });

  it('leave nothing of a controller that is removed while it is being checked', async () => {
    const { one, other, third, controllers } = await newStore();
    const [alder, birch] = controllers;
    const login = { id: alder.id, revision: '', sealed: '' };
    const commit = await leaveOpen(
      (work) => one.store.writeFor([alder.id], work),
      (writer) => writer.insertInto('logins').values(login).execute(),
    );
    const removing = other.call('remove_controller', { name: 'alder', confirm });
    await untilWaiting(one);
    const recording = third.recordFailures([alder, birch]);
    await untilWaiting(one, 2);
    await Promise.all([commit(), removing, recording]);
    expect(await rowsIn(one, 'logins')).toEqual([]);
    expect(await rowsIn(one, 'site_health')).toMatchObject([{ controller_id: birch.id }]);
    expect(third.warnings).toEqual([]);
  });

  it('rotate a secret that was being saved when the rotation began', async () => {
    const { home, one, controllers } = await newStore();
    const [{ id }] = controllers;
    const sealed = (await one.runtime.use(vaultService)).seal('cookie', `login ${id}`);
    const commit = await leaveOpen(
      (work) => one.store.writeFor([id], work),
      (writer) => writer.insertInto('logins').values({ id, revision: '', sealed }).execute(),
    );
    const keys = [randomBytes(32).toString('base64'), home.env.UNIFI_FLEET_CREDENTIAL_KEY];
    const rotator = await open(home, { UNIFI_FLEET_CREDENTIAL_KEY: keys.join() });
    const rotating = rotator.call('rotate_fleet_credentials', { confirm });
    await untilWaiting(one);
    await Promise.all([commit(), rotating]);
    const later = await open(home, { UNIFI_FLEET_CREDENTIAL_KEY: keys[0] });
    const [login] = await rowsIn(later, 'logins');
    expect((await later.runtime.use(vaultService)).open(login.sealed, `login ${id}`)).toBe(
      'cookie',
    );
  });

  it.each(['write', 'writeFor'])('migrate only after a %s in progress', async (kind) => {
    const { home, one, controllers } = await newStore();
    const [{ id }] = controllers;
    const commit = await leaveOpen(
      (work) => (kind === 'write' ? one.store.write(work) : one.store.writeFor([id], work)),
      (writer) => writer.insertInto('logins').values({ id, revision: 'old', sealed: '' }).execute(),
    );
    MIGRATIONS['9998-test'] = {
      up: (writer) => writer.updateTable('logins').set({ revision: 'new' }).execute(),
    };
    onTestFinished(() => void delete MIGRATIONS['9998-test']);
    const upgrading = open(home);
    await untilWaiting(one);
    await Promise.all([commit(), upgrading]);
    expect(await rowsIn(one, 'logins')).toMatchObject([{ revision: 'new' }]);
  });

  it('give a free or expired lease to one contender only', async () => {
    const { one, other, third } = await newStore();
    for (let round = 0; round < 20; round++) {
      const name = `job ${round}`;
      if (round % 2) await takeLease(one.store, name, 'killed', -1);
      const taken = await Promise.all(
        [one, other, third].map(({ store }, index) => takeLease(store, name, `${index}`, 60_000)),
      );
      expect(taken.filter(Boolean)).toHaveLength(1);
    }
  });

  it('refuse a stalled rollout whose lease is being taken over', async () => {
    const { one, other } = await newStore();
    const counts = { aborting: 0, waves_passed: 0, created_at: 0 };
    const row = {
      id: 'r',
      kind: 'change',
      terms: '{}',
      sponsor: '{}',
      state: 'running',
      ...counts,
    };
    await one.store.write((writer) =>
      writer
        .insertInto('rollouts')
        .values({ ...row, holder: 'stalled' })
        .execute(),
    );
    const commit = await leaveOpen(
      (work) => one.store.write(work),
      (writer) => writer.updateTable('rollouts').set({ holder: 'successor' }).execute(),
    );
    const step = vi.fn();
    const stalled = new RolloutStore(other.store, 'r', 'stalled').write(step).catch((e) => e);
    await untilWaiting(one);
    await commit();
    expect(await stalled).toBeInstanceOf(LeaseLost);
    expect(step).not.toHaveBeenCalled();
  });
});
