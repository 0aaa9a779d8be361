import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { saveProperty } from '../../../../src/core/fleet/rows.ts';
import { takeLease } from '../../../../src/core/platform/store/leases.ts';
import { storeService } from '../../../../src/core/platform/store/service.ts';
import { Home } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { describeWithServers } from '../../../support/servers.ts';
import { describeOnBoth, newSchema, sharedServers } from './support.ts';

async function readProperty(read, name) {
  const query = read.selectFrom('properties').select('value').where('name', '=', name);
  return (await query.executeTakeFirst())?.value;
}

async function open(home) {
  const { runtime, warnings } = openCaller(home);
  return { store: await runtime.use(storeService), warnings };
}

describeOnBoth('the store', (newStore) => {
  it('migrates once when processes start together, and they share one audit chain', async () => {
    const home = new Home(newStore());
    const names = ['a', 'b', 'c', 'd', 'e'];
    await Promise.all(names.map((name) => home.ok(`token create ${name} --role viewer --confirm`)));
    const { call } = openCaller(home);
    expect((await call('list_api_tokens')).count).toBe(5);
    expect(await call('verify_audit_chain')).toMatchObject({ ok: true, records: 11 });
  });

  it('refuses a schema from a newer program', async () => {
    const home = new Home(newStore());
    const { store } = await open(home);
    const row = { name: '9999-future', timestamp: new Date().toISOString() };
    await store.write((writer) => writer.insertInto('kysely_migration').values(row).execute());
    await expect(open(home)).rejects.toMatchObject({
      code: 'store_error',
      message: 'The store was written by a newer version of unifi.',
    });
  });

  it('rolls back a write that fails, and carries on', async () => {
    const { store } = await open(new Home(newStore()));
    const failing = store.write(async (writer) => {
      await saveProperty(writer, 'half', 'done');
      await writer.insertInto('properties').values({ name: 'half', value: 'twice' }).execute();
    });
    await expect(failing).rejects.toMatchObject({ code: 'store_error' });
    expect(await readProperty(store.read, 'half')).toBeUndefined();
    await store.write((writer) => saveProperty(writer, 'half', 'whole'));
    expect(await readProperty(store.read, 'half')).toBe('whole');
  });

  it('drops only the deferred write whose controller is gone', async () => {
    const { store, warnings } = await open(new Home(newStore()));
    const orphan = { id: 'gone', revision: '', sealed: '' };
    store.writeLater((writer) => saveProperty(writer, 'before', '1'));
    store.writeLater((writer) => writer.insertInto('logins').values(orphan).execute());
    store.writeLater((writer) => saveProperty(writer, 'after', 'a\0b'));
    await store.flush();
    expect(await readProperty(store.read, 'before')).toBe('1');
    expect(await readProperty(store.read, 'after')).toMatch(/^a/);
    expect(warnings).toEqual([]);
  });

  it('gives a lease to one holder, and its time back as a number', async () => {
    const { store } = await open(new Home(newStore()));
    const taken = await Promise.all(['x', 'y'].map((who) => takeLease(store, 'job', who, 60_000)));
    expect(taken).toEqual([true, false]);
    const lease = await store.read.selectFrom('leases').selectAll().executeTakeFirst();
    expect(lease).toEqual({ name: 'job', holder: 'x', expires_at: expect.any(Number) });
  });
});

describeWithServers('PostgreSQL', () => {
  it('lets one writer in at a time, across connections', async () => {
    const env = newSchema(await sharedServers());
    const opened = await Promise.all([1, 2, 3, 4].map(() => open(new Home(env))));
    const increment = async (writer) => {
      const count = Number((await readProperty(writer, 'count')) ?? 0);
      await breathe();
      await saveProperty(writer, 'count', String(count + 1));
    };
    await Promise.all(
      opened.flatMap(({ store }) => Array.from({ length: 25 }, () => store.write(increment))),
    );
    expect(await readProperty(opened[0].store.read, 'count')).toBe('100');
  });

  it('needs the credential key', async () => {
    const env = { ...newSchema(await sharedServers()), UNIFI_FLEET_CREDENTIAL_KEY: '' };
    await expect(open(new Home(env))).rejects.toMatchObject({ code: 'credential_key' });
  });

  it('says what is wrong with its URL, without the password', async () => {
    const env = newSchema(await sharedServers());
    const failure = async (change) => {
      const url = Object.assign(new URL(env.UNIFI_DATABASE_URL), change);
      const error = await open(new Home({ ...env, UNIFI_DATABASE_URL: url.href })).catch((e) => e);
      expect(error.code).toBe('store_error');
      expect(JSON.stringify(error)).not.toContain(url.password);
      return `${error.message} ${error.hint}`;
    };
    expect(await failure({ password: 'mistyped-1' })).toContain('Check the user and the password');
    expect(await failure({ pathname: '/absent' })).toContain('Create the database first');
  });
});

it('leaves the whole store in its one file after a clean exit', async () => {
  const [home, other] = [new Home(), new Home()];
  await home.ok('token create desk --role viewer --confirm');
  mkdirSync(other.dataDirectory, { recursive: true });
  copyFileSync(join(home.dataDirectory, 'unifi.db'), join(other.dataDirectory, 'unifi.db'));
  expect((await other.ok('token list')).count).toBe(1);
});

it("ignores another program's DATABASE_URL", async () => {
  const { store } = await open(new Home({ DATABASE_URL: 'mysql://elsewhere' }));
  expect(await readProperty(store.read, 'anything')).toBeUndefined();
});
