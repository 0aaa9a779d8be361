import { expect, it } from 'vitest';
import { storeService } from '../../../../src/core/platform/store/service.ts';
import { Home } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';

const row = (name, port, more = {}) => ({
  ...{ name, url: `https://127.0.0.1:${port}`, api_key: `some-key-${port}` },
  ...more,
});

function registry() {
  const { call, runtime } = openCaller(new Home());
  return {
    call,
    runtime,
    load: (...rows) => call('import_controllers', { content: JSON.stringify(rows), confirm: true }),
    list: async () => (await call('list_controllers')).data,
  };
}

it.each([
  ['李氏诊所', '黎氏诊所'],
  ['Bảo An', 'Báo An'],
  ['Müller', 'Muller'],
  ['muller', 'Müller'],
  ['C++ Shop', 'C# Shop'],
  [`${'Long name '.repeat(7)}north`, `${'Long name '.repeat(7)}south`],
])('keeps %s and %s apart', async (first, second) => {
  const { call, load, list } = registry();
  await load(row(first, 11, { labels: { customer: 'one' } }));
  const [before] = await list();
  expect(await load(row(second, 12))).toMatchObject({ added: 1, updated: 0 });
  const after = await list();
  expect(after).toContainEqual(before);
  expect(after.find(({ name }) => name !== before.name).labels).toEqual({});
  expect(await load(row(second, 12), row(first, 11))).toMatchObject({ unchanged: 2 });

  await call('remove_controller', { name: second, confirm: true });
  expect(await list()).toEqual([before]);
});

it('imports both from one file, whatever their display names, and finds each again', async () => {
  const { call, load, list } = registry();
  const rows = [
    row('李氏诊所', 11, { display_name: 'Li' }),
    row('黎氏诊所', 12, { display_name: 'Lai' }),
  ];
  expect(await load(...rows)).toMatchObject({ added: 2 });
  await call('remove_controller', { name: '李氏诊所', confirm: true });
  expect(await load(row('黎氏诊所', 13))).toMatchObject({ added: 0, updated: 1 });
  expect(await list()).toMatchObject([{ display_name: 'Lai' }]);
});

it('takes another case, spacing or Unicode form, or the slug, for the same name', async () => {
  const { load } = registry();
  await load(row('Café Müller', 11));
  for (const name of ['CAFÉ  müller', 'Café Müller'.normalize('NFD'), 'cafe-muller']) {
    expect(await load(row(name, 11)), name).toMatchObject({ unchanged: 1 });
  }
});

it('goes by the address where 0.1.0 stored only the slug', async () => {
  const { load, runtime } = registry();
  await load(row('李氏诊所', 11, { display_name: 'Li' }));
  await (
    await runtime.use(storeService)
  ).write(async (writer) => {
    const { config } = await writer.selectFrom('controllers').selectAll().executeTakeFirst();
    const old = JSON.stringify({ ...JSON.parse(config), givenName: undefined });
    await writer.updateTable('controllers').set({ config: old }).execute();
    await writer.updateTable('properties').set({ value: 'edited' }).execute();
  });
  expect(await load(row('黎氏诊所', 12))).toMatchObject({ added: 1 });
  expect(await load(row('李氏诊所', 11))).toMatchObject({ unchanged: 1 });
});
