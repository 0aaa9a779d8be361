import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, it } from 'vitest';
import { storeService } from '../../../../src/core/platform/store/service.ts';
import { Home } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { failureOf, startAccess, withDoors } from './support.ts';

const { sim, call, read, change, state, reset, asToken } = await startAccess({
  accounts: [{ name: 'cloud', consoles: ['office', withDoors('far'), { name: 'shop' }] }],
  consoles: [
    withDoors('office'),
    withDoors('shared', { sites: [{ name: 'A' }, { name: 'B' }] }),
    { name: 'plain', labels: { doors: 'none' } },
  ],
});
beforeEach(reset);

const row = sim.controller('office');
const { access_url, access_token, access_fingerprint, ...networkOnly } = row;

async function registered(fields) {
  const home = new Home();
  const caller = openCaller(home);
  await caller.call('register_controller', { ...fields, confirm: true });
  const update = (more) =>
    caller.call('update_controller', { name: 'office', ...more, confirm: true });
  return { ...caller, home, update, doors: () => caller.call('list_access_doors') };
}

describe('the connection', () => {
  it("defaults to the console's host, and follows it", async () => {
    const { call, update } = await registered({
      name: 'office',
      url: '192.0.2.1',
      api_key: 'key',
      access_token,
    });
    const address = async () => (await call('list_controllers')).data[0].access_url;
    expect(await address()).toBe('https://192.0.2.1:12445');
    const moved = { url: '192.0.2.2', api_key: 'key' };
    expect((await failureOf(update(moved))).message).toMatch(/needs its Access token again/);
    await update({ ...moved, access_token });
    expect(await address()).toBe('https://192.0.2.2:12445');
  });

  it('is added, kept through other edits, and removed', async () => {
    const { doors, update } = await registered(networkOnly);
    expect((await failureOf(doors())).message).toMatch(/no Access token is saved/);
    expect((await failureOf(update({ access_url }))).message).toMatch(/needs its own token/);
    await update({ access_url, access_token, access_fingerprint });
    await update({ api_key: 'another-key', display_name: 'Office' });
    expect((await doors()).count).toBe(4);
    await update({ access_url: '' });
    expect((await failureOf(doors())).code).toBe('unsupported');
  });

  it('survives the import of a listing, or of empty cells', async () => {
    const { call, doors } = await registered(row);
    const content = JSON.stringify((await call('list_controllers')).data);
    expect(
      await call('import_controllers', { content, source: 'a.json', confirm: true }),
    ).toMatchObject({ changed: false });
    const blank = {
      content: 'name,Access URL,access token\noffice,,\n',
      source: 'a.csv',
      confirm: true,
    };
    expect(await call('import_controllers', blank)).toMatchObject({ changed: false });
    expect((await doors()).count).toBe(4);
  });

  it('sends the token to no other address, however that was changed', async () => {
    const { home, runtime, update } = await registered(row);
    const other = sim.controller('shared').access_url;
    expect((await failureOf(update({ access_url: other }))).message).toMatch(/token again/);
    await (
      await runtime.use(storeService)
    ).write(async (writer) => {
      const { config } = await writer.selectFrom('controllers').select('config').executeTakeFirst();
      await writer
        .updateTable('controllers')
        .set({ config: config.replace(access_url, other) })
        .execute();
    });
    expect((await failureOf(openCaller(home).call('list_access_doors'))).code).toBe(
      'credential_key',
    );
    expect(sim.requestsTo('shared')).toEqual([]);
  });

  it('keeps the token encrypted, through a rotation of the key', async () => {
    const { home, runtime } = await registered(row);
    await runtime.close();
    for (const file of readdirSync(home.dataDirectory)) {
      expect(readFileSync(join(home.dataDirectory, file), 'latin1')).not.toContain(access_token);
    }
    const old = readFileSync(join(home.dataDirectory, 'credential.key'), 'utf8').trim();
    const fresh = Buffer.alloc(32, 7).toString('base64');
    const withKeys = (keys) => openCaller(home, { env: { UNIFI_FLEET_CREDENTIAL_KEY: keys } }).call;
    expect(
      await withKeys(`${fresh},${old}`)('rotate_fleet_credentials', { confirm: true }),
    ).toMatchObject({ rotated: 1 });
    expect((await withKeys(fresh)('list_access_doors')).count).toBe(4);
  });

  it.each([{ name: 'office' }, { all: true }])(
    'has a pin of its own, made by trust with %o',
    async (input) => {
      const { call, doors } = await registered({ ...networkOnly, access_url, access_token });
      expect((await failureOf(doors())).message).toMatch(/Access's certificate is not trusted/);
      expect(sim.requestsTo('office/access')).toEqual([]);
      await call('trust_controller', { ...input, confirm: true });
      expect((await doors()).count).toBe(4);
    },
  );

  it('cannot be pinned anew over MCP, or given to a cloud account', async () => {
    const { home } = await registered(row);
    const model = openCaller(home, { caller: { channel: 'stdio' } }).call;
    const repin = model('update_controller', {
      name: 'office',
      access_fingerprint: 'ab'.repeat(32),
      confirm: true,
    });
    expect((await failureOf(repin)).code).toBe('local_only');
    const cloud = call('update_controller', { name: 'cloud', access_token, confirm: true });
    expect((await failureOf(cloud)).message).toMatch(/through a cloud account/);
  });
});

describe('doctor', () => {
  const finding = async (caller) =>
    (await caller('diagnose_controller', { controller: 'office' })).data.at(-1);

  it('tells the wrong kind of key from a missing scope', async () => {
    expect(await finding(call)).toMatchObject({ check: 'access', status: 'ok' });
    const pasted = await registered({ ...row, access_token: row.api_key });
    expect(await finding(pasted.call)).toMatchObject({
      status: 'failed',
      code: 'auth',
      hint: expect.stringContaining('Integrations page'),
    });
    expect((await failureOf(pasted.doors())).code).toBe('auth');

    state().missingScopes.push('view:space', 'view:system_log', 'edit:user');
    expect(await finding(call)).toMatchObject({
      status: 'warning',
      detail: expect.stringContaining('view:space, view:system_log.'),
    });
    const refused = await failureOf(change('deactivate_access_user', { user: 'Tom Lindqvist' }));
    expect([refused.code, refused.message]).toEqual([
      'forbidden',
      expect.stringContaining('lacks the scope'),
    ]);
  });
});

it('passes over consoles without Access, and names one that only the cloud reaches', async () => {
  const { data, errors } = await call('list_access_doors', { all_controllers: true });
  expect([...new Set(data.map(({ controller }) => controller))]).toEqual(['office', 'shared']);
  expect(errors).toMatchObject([{ controller: 'cloud', console: 'far', code: 'unsupported' }]);
  expect(await call('list_access_doors', { labels: { doors: 'none' } })).toMatchObject({
    count: 0,
    errors: [],
  });
});

describe('a token', () => {
  it.each([
    [{ role: 'fleet-admin' }, 'forbidden'],
    [{ allow_modules: ['*'] }, 'forbidden'],
    [{ allow_tools: ['list_*'] }, 'forbidden'],
    [{ allow_modules: ['access'], deny_tools: ['list_*'] }, 'forbidden'],
    [{ allow_modules: ['*', 'access'] }, 4],
    [{ allow_tools: ['list_access_doors'] }, 4],
  ])('with %o gets %s', async (terms, expected) => {
    const { call } = await asToken(terms);
    const doors = call('list_access_doors', { controller: 'office' });
    expect(
      await doors.then(
        ({ count }) => count,
        ({ code }) => code,
      ),
    ).toBe(expected);
  });

  it('must cover every site of the console', async () => {
    await call('label_site', {
      controller: 'shared',
      site_id: 'A',
      labels: { customer: 'a' },
      confirm: true,
    });
    const token = await asToken({
      allow_modules: ['access'],
      controller_labels: { customer: 'a' },
    });
    expect((await failureOf(token.call('list_access_doors', { controller: 'shared' }))).code).toBe(
      'forbidden',
    );
    expect(sim.requestsTo('shared/access')).toEqual([]);
  });
});

describe('a paged list', () => {
  const addUsers = (count) => {
    const [model] = state().users;
    state().users.push(
      ...Array.from({ length: count }, (_, at) => ({ ...model, id: `user-${at}` })),
    );
  };
  const ids = (users) => users.map(({ id }) => id);

  it.each([21, 22, 96])('is whole with %i more rows', async (count) => {
    addUsers(count);
    expect(ids((await read('list_access_users')).data)).toEqual(ids(state().users));
  });

  it('loses no row when one leaves and another joins between pages', async () => {
    addUsers(60);
    const stop = sim.transform(() => {
      state().users.push({ ...state().users.shift(), id: 'newcomer' });
      stop();
    });
    expect(ids((await read('list_access_users')).data)).toEqual(ids(state().users));
  });

  it.each([
    ['stopped at 25 of 64', () => []],
    ['repeats a page', (first) => first],
  ])('is an error where it %s', async (problem, laterPage) => {
    addUsers(60);
    let first;
    sim.transform(({ body }) => {
      body.data = first ? laterPage(first) : (first = body.data);
    });
    expect((await failureOf(read('list_access_users'))).message).toContain(problem);
  });
});
