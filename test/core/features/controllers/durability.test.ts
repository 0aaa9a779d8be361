// @module-tag stress
import Database from 'libsql';
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Home, PROGRAM, startFleet } from '../../../support/cli.ts';

const twenty = (run) => Promise.all(Array.from({ length: 20 }, (_, index) => run(index)));
const manyControllers = (count) =>
  Array.from({ length: count }, (_, index) => ({
    name: `c${index}`,
    url: '127.0.0.1:9',
    api_key: `some-key-${index}`,
  }));

test('twenty first starts at once lose nothing, and agree on one key', async () => {
  const home = new Home({ KEY: 'some-key-1' });
  await twenty((index) =>
    home.ok(`controller add c${index} --url 127.0.0.1:9 --api-key-env KEY -y`),
  );
  const { data } = await home.ok('fleet health');
  expect(data.map((row) => row.reason)).toEqual(Array(20).fill('unreachable'));
  const rows = data.map(({ controller }) => ({ name: controller, api_key: 'some-key-1' }));
  expect(await home.import(rows)).toMatchObject({ changed: false, unchanged: 20 });
});

test('twenty commands at once share one login, and keep every label', async () => {
  const { sim, home } = await startFleet({ consoles: [{ name: 'depot', auth: 'login' }] });
  await twenty((index) => home.ok(`site label default l${index}=x -y`));
  expect(Object.keys((await home.ok('site list')).data[0].labels)).toHaveLength(20);
  expect(sim.requests.filter(({ path }) => path.endsWith('/login'))).toHaveLength(1);
});

test('a kill during an import leaves the registry as it was, or complete', async () => {
  const home = new Home();
  await home.import(manyControllers(1));
  const log = join(home.dataDirectory, 'unifi.db-wal');
  const { child, done } = home.start([
    'controller',
    'import',
    home.file('many.json', manyControllers(20_000)),
    '-y',
  ]);
  // The journal outgrows SQLite's cache only while the import's transaction is being written.
  await expect
    .poll(() => child.exitCode !== null || (existsSync(log) && statSync(log).size > 1_000_000), {
      timeout: 100_000,
      interval: 2,
    })
    .toBe(true);
  child.kill('SIGKILL');
  await done;
  expect([1, 20_000]).toContain((await home.ok('controller list --fields name')).count);
});

test('a full disk fails the import cleanly, and what was there stays', async () => {
  const home = new Home();
  await home.import(manyControllers(1));
  const file = home.file('many.json', manyControllers(5000));
  const limited = 'trap "" XFSZ; ulimit -f 1000; exec "$@"';
  const args = [
    '-c',
    limited,
    'sh',
    process.execPath,
    PROGRAM,
    'controller',
    'import',
    file,
    '-y',
    '--json',
  ];
  const { code, stdout } = await home.spawn('sh', args).done;
  expect([code, JSON.parse(stdout).error.code]).toEqual([1, 'store_error']);
  expect((await home.ok('controller list')).count).toBe(1);
});

test('a corrupt store is reported and left as it is', async () => {
  const home = new Home();
  mkdirSync(home.dataDirectory);
  const path = join(home.dataDirectory, 'unifi.db');
  writeFileSync(path, 'not a database '.repeat(500));
  expect(await home.fails('controller list')).toMatchObject({
    exit: 1,
    code: 'store_error',
    hint: expect.stringContaining('damaged'),
  });
  expect(readFileSync(path, 'utf8')).toBe('not a database '.repeat(500));
});

test('a data directory that cannot be made is reported', async () => {
  const home = new Home();
  const env = { UNIFI_DATA_DIR: join(home.file('a-file', ''), 'data') };
  expect(await home.fails('controller list', { env })).toMatchObject({
    exit: 1,
    hint: expect.stringContaining('UNIFI_DATA_DIR'),
  });
});

test('a store from a newer version is refused', async () => {
  const home = new Home();
  await home.import(manyControllers(1));
  const database = new Database(join(home.dataDirectory, 'unifi.db'));
  database.exec("insert into kysely_migration values ('9999-future', '2099-01-01')");
  database.close();
  expect((await home.fails('controller list')).message).toContain('newer version');
});

test('with the key lost, the registry still lists, and credentials can be given again', async () => {
  const { sim, home } = await startFleet({ consoles: [{ name: 'office' }] });
  rmSync(join(home.dataDirectory, 'credential.key'));
  expect((await home.ok('controller list')).count).toBe(1);
  expect(await home.fails('device list')).toMatchObject({
    code: 'credential_key',
    hint: expect.stringContaining('controller import'),
  });
  await home.import(sim.controllers);
  expect((await home.ok('device list')).count).toBe(4);
});

test('an address changed in the store does not get the credential', async () => {
  const { sim, home } = await startFleet({ consoles: [{ name: 'office' }, { name: 'other' }] });
  const database = new Database(join(home.dataDirectory, 'unifi.db'));
  database.exec(
    `update controllers set config = json_set(config, '$.url', '${sim.controller('other').url}') where name = 'office'`,
  );
  database.close();
  expect((await home.fails('device list -c office')).code).toBe('credential_key');
  expect(sim.requests.filter(({ headers }) => headers['x-api-key'])).toEqual([]);
});
