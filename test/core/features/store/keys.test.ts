import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { Vault } from '../../../../src/core/platform/store/vault.ts';
import { startFleet } from '../../../support/cli.ts';
import { query, runSql } from '../../audit/support.ts';

const [OLD, NEW, LOST] = [0, 1, 2].map(() => randomBytes(32).toString('base64'));
const FLEET = { consoles: [{ name: 'depot', auth: 'login' }, { name: 'office' }] };
const ROTATE = 'controller rotate-keys --confirm';

const keys = (...list) => ({ env: { UNIFI_FLEET_CREDENTIAL_KEY: list.join(',') } });
const vault = (key) => new Vault([key], '');

it('moves every sealed column from the key file to a configured key', async () => {
  const { home } = await startFleet(FLEET);
  await home.ok('device list -c depot');
  const rows = Array.from({ length: 450 }, (_, n) => `('${n}', '${vault(OLD).seal(n, 'note')}')`);
  runSql(
    home,
    `create table notes (id text, sealed text); insert into notes values ${rows.join()}`,
  );

  const result = await home.ok(ROTATE, keys(NEW, OLD));
  expect(result).toMatchObject({ rotated: 2, others_rotated: 452, unreadable: 0 });
  rmSync(join(home.dataDirectory, 'credential.key'));
  expect((await home.ok('fleet health', keys(NEW))).counts.ok).toBe(2);
  for (const { id, sealed } of query(home, 'select * from notes')) {
    expect(vault(NEW).open(sealed, 'note')).toBe(Number(id));
  }
  expect(await home.ok(ROTATE, keys(NEW))).toMatchObject({ changed: false, rotated: 0 });
});

it('finds the key of every sealed table, so a change can still be undone afterwards', async () => {
  const { home } = await startFleet(FLEET, keys(OLD).env);
  const [{ id, name }] = (await home.ok('wifi list -c office')).data;
  const { call_id } = await home.ok(`wifi update ${id} --name Renamed -c office -y`);
  await home.ok(ROTATE, keys(NEW, OLD));
  await home.ok(`undo ${call_id} -y`, keys(NEW));
  expect((await home.ok(`wifi get ${id} -c office`, keys(NEW))).name).toBe(name);

  const keyColumns = query(
    home,
    `select t.name, k.cid from sqlite_schema t, pragma_table_info(t.name) s
     left join pragma_table_info(t.name) k on k.pk > 0 where s.name = 'sealed'`,
  );
  expect(keyColumns.length).toBeGreaterThan(3);
  expect(keyColumns.filter(({ cid }) => cid !== 0)).toEqual([]);
});

it('changes nothing if it fails part-way', async () => {
  const { home } = await startFleet(FLEET, keys(OLD).env);
  await home.ok('device list -c depot');
  const before = query(home, 'select sealed from controllers');
  runSql(home, `create trigger stuck before update on logins begin select raise(abort, 'x'); end`);
  expect((await home.fails(ROTATE, keys(NEW, OLD))).code).toBe('store_error');
  expect(query(home, 'select sealed from controllers')).toEqual(before);
});

it('says what a lost key leaves, and is not blocked by logins under it', async () => {
  const { sim, home } = await startFleet(FLEET, keys(LOST).env);
  expect(await home.fails(ROTATE, keys(NEW))).toMatchObject({
    code: 'credential_key',
    controllers: ['depot', 'office'],
    hint: expect.stringContaining('unifi controller import'),
  });

  await home.ok(
    ['controller', 'import', home.file('again.json', sim.controllers), '-y'],
    keys(OLD),
  );
  const stale = vault(LOST).seal({}, 'login');
  runSql(home, `insert into logins select id, revision, '${stale}' from controllers limit 1`);
  expect(await home.ok(ROTATE, keys(NEW, OLD))).toMatchObject({ rotated: 2, logins_dropped: 1 });
  expect((await home.ok('fleet health', keys(NEW))).counts.ok).toBe(2);
});
