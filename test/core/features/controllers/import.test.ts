import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { startSimulator } from '../../../../src/simulator/index.ts';
import { Home, onCleanup } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';

const PIN = 'ab'.repeat(32);
const CSV = `name,type,url,api_key,username,password,fingerprint,labels
office,,127.0.0.1:1,office-key-0001,,,${PIN},region=north;tier=gold
hosted,local,https://127.0.0.1:8443/manage,,fleet,hosted-pass-0002,,
account,cloud,,cloud-key-0003,,,,
`;
const ROWS = [
  {
    name: 'office',
    url: '127.0.0.1:1',
    api_key: 'office-key-0001',
    fingerprint: PIN.toUpperCase().match(/../g).join(':'),
    labels: { region: 'north', tier: 'gold' },
  },
  { name: 'hosted', url: '127.0.0.1:8443', username: 'fleet', password: 'hosted-pass-0002' },
  { name: 'account', type: 'cloud', api_key: 'cloud-key-0003' },
];
const YAML = `controllers:
  - { name: office, url: "127.0.0.1:1", api_key: office-key-0001, fingerprint: ${PIN}, labels: { region: north, tier: gold } }
  - { name: hosted, url: "127.0.0.1:8443", username: fleet, password: hosted-pass-0002 }
  - { name: account, type: cloud, api_key: cloud-key-0003 }
`;
const FROM_EXCEL = `\uFEFFsep=;\r\nOur controllers;;;;;;;\r\n;;;;;;;\r\nLabels;Name; Type ;URL;API Key;Username;Password;Fingerprint\r
"region=north, tier=gold"; office ;;127.0.0.1:1;office-key-0001;;;${PIN}\r
;hosted;Local;127.0.0.1:8443;;fleet;hosted-pass-0002;\r
;;;;;;;\r
;account;CLOUD;;cloud-key-0003;;;\r
`;

function registry(env = {}, caller = {}) {
  const { call } = openCaller(new Home(env), { caller });
  return {
    call,
    load: (content, source = 'controllers.csv') =>
      call('import_controllers', { content, source, confirm: true }),
    list: async () => (await call('list_controllers')).data,
  };
}

describe('controller import', () => {
  test.each([
    ['controllers.csv', CSV],
    ['excel.csv', FROM_EXCEL],
    ['controllers.json', JSON.stringify(ROWS)],
    ['controllers.yaml', YAML],
  ])('reads %s', async (source, content) => {
    const { load, list } = registry();
    expect(await load(content, source)).toMatchObject({ added: 3, updated: 0, unchanged: 0 });
    expect(await list()).toMatchObject([
      { name: 'account', type: 'cloud', url: 'http://127.0.0.1:9', auth: 'key' },
      { name: 'hosted', url: 'https://127.0.0.1:8443', username: 'fleet', fingerprint: null },
      {
        name: 'office',
        url: 'https://127.0.0.1:1',
        fingerprint: PIN,
        labels: { region: 'north', tier: 'gold' },
      },
    ]);
  });

  test('can be repeated, and changes only what differs', async () => {
    const { load } = registry();
    await load(CSV);
    expect(await load(CSV)).toMatchObject({ changed: false, added: 0, unchanged: 3 });
    expect(await load(CSV.replace('0003', '0004'))).toMatchObject({ updated: 1, unchanged: 2 });
  });

  test('keeps the pin and the credential that a row leaves out', async () => {
    const { load, list } = registry();
    await load(CSV);
    await load('name,labels\noffice,region=south');
    const office = (await list()).at(-1);
    expect([office.fingerprint, office.auth, office.labels]).toEqual([
      PIN,
      'key',
      { region: 'south' },
    ]);
  });

  test.each([
    ['bad,local,http://192.0.2.1,some-key-1,,,,', /line 5.*http/is],
    ['bad,local,127.0.0.1,,,,,', /line 5.*API key/is],
    ['bad,local,127.0.0.1,,admin,,,', /line 5.*password/is],
    ['bad,hosted,127.0.0.1,some-key-1,,,,', /line 5.*type/is],
    ['bad,local,127.0.0.1,some-key-1,,,12:34,', /line 5.*fingerprint/is],
    ['bad,local,127.0.0.1,some-key-1,,,,north', /line 5.*name=value/is],
    ['bad,local,127.0.0.1,env:UNSET_KEY,,,,', /line 5.*UNSET_KEY/is],
    ['Office,local,127.0.0.1,some-key-1,,,,', /line 5.*also on line 2/is],
    ['Total: 3', /line 5/i],
  ])('names the line of %s, and imports nothing', async (row, message) => {
    const { load, list } = registry();
    await expect(load(CSV + row)).rejects.toMatchObject({
      code: 'invalid_input',
      message: expect.stringMatching(message),
    });
    expect(await list()).toEqual([]);
  });

  test("turns a customer's name into a slug, and answers to both", async () => {
    const { call, load, list } = registry();
    const content = 'name,url,api_key\nCafé Müller,127.0.0.1,some-key-1';
    const preview = await call('import_controllers', { content, dry_run: true });
    expect(preview.changes[0].summary).toBe('Register cafe-muller');
    await load(content);
    expect(await list()).toMatchObject([{ name: 'cafe-muller', display_name: 'Café Müller' }]);
    const removal = await call('remove_controller', { name: 'Café Müller', dry_run: true });
    expect(removal.target.controller).toBe('cafe-muller');
  });

  test.each([
    ['Кафе Мир', 'kafe-mir'],
    ['深圳', 'shenzhen'],
    ['O’Neill Straße', 'oneill-strasse'],
  ])('spells %s as %s', async (display_name, name) => {
    const { load, list } = registry();
    await load(`name,url,api_key\n${display_name},127.0.0.1,some-key-1`);
    expect(await list()).toMatchObject([{ name, display_name }]);
  });

  test('holds the limit on controllers, in a file and in the registry', async () => {
    const { load, list } = registry({ UNIFI_MAX_CONTROLLERS: '3' });
    const refusal = {
      code: 'limit_exceeded',
      hint: expect.stringContaining('UNIFI_MAX_CONTROLLERS'),
    };
    await expect(load(`${CSV}fourth,,127.0.0.1,some-key-1,,,,`)).rejects.toMatchObject(refusal);
    await load(CSV);
    await expect(load('name,url,api_key\nfourth,127.0.0.1,some-key-1')).rejects.toMatchObject(
      refusal,
    );
    expect(await list()).toHaveLength(3);
  });

  test('reads env:NAME for the command line alone', async () => {
    const content = 'name,url,api_key\noffice,127.0.0.1,env:OFFICE_KEY';
    const env = { OFFICE_KEY: 'some-key-1' };
    expect(await registry(env).load(content)).toMatchObject({ added: 1 });
    await expect(registry(env, { channel: 'stdio' }).load(content)).rejects.toMatchObject({
      code: 'local_only',
    });
  });

  test('contacts nobody, and leaves no secret or open file on disk', async () => {
    const sim = await startSimulator({
      consoles: [{ name: 'office' }, { name: 'depot', auth: 'login' }],
    });
    onCleanup(() => sim.close());
    const home = new Home();
    await home.ok('controller import - --confirm', { stdin: JSON.stringify(sim.controllers) });
    expect(sim.connections('office').total + sim.connections('depot').total).toBe(0);

    expect((await home.ok('fleet health')).counts.ok).toBe(2);
    const secrets = [sim.controller('office').api_key, sim.controller('depot').password];
    expect(statSync(home.dataDirectory).mode & 0o777).toBe(0o700);
    for (const name of readdirSync(home.dataDirectory)) {
      const path = join(home.dataDirectory, name);
      expect(statSync(path).mode & 0o777, name).toBe(0o600);
      for (const secret of secrets) expect(readFileSync(path).includes(secret), name).toBe(false);
    }
  });

  test('takes back what controller list prints', async () => {
    const home = new Home();
    await home.import(ROWS);
    for (const format of ['csv', 'json', 'yaml']) {
      const { stdout } = await home.run(`controller list --output ${format}`);
      expect(stdout).not.toMatch(/-000\d/);
      const result = await home.ok([
        'controller',
        'import',
        home.file(`list.${format}`, stdout),
        '-y',
      ]);
      expect(result, format).toMatchObject({ changed: false, unchanged: 3 });
    }
  });

  test('refuses a file that is missing, too large or not UTF-8', async () => {
    const home = new Home({ UNIFI_MAX_INPUT_MB: '0.01' });
    const attempt = (path) => home.fails(['controller', 'import', path, '--confirm']);
    expect(await attempt('missing.csv')).toMatchObject({ exit: 2, code: 'invalid_input' });
    expect(await attempt(home.file('big.csv', CSV.repeat(200)))).toMatchObject({
      exit: 2,
      code: 'limit_exceeded',
    });
    expect((await attempt(home.file('wide.csv', Buffer.from(CSV, 'utf16le')))).message).toContain(
      'UTF-8',
    );
  });
});

describe('a column that is not ours', () => {
  const { call } = registry();
  const importing = (header, row, controls = { dry_run: true }) =>
    call('import_controllers', { content: `${header}\n${row}\n`, source: 'a.csv', ...controls });

  test('is ignored, and named in the plan and the result', async () => {
    const others = ['Notes', 'Contact name', 'Cost', 'Date', 'Location', 'Site', 'Street address'];
    const file = [`name,url,api_key,${others.join()},Notes`, 'a,127.0.0.1:9,key,x,Jo,5'];
    const named = {
      ignored_columns: others,
      warnings: [expect.stringContaining(others.join(', '))],
    };
    expect(await importing(...file)).toMatchObject(named);
    expect(await importing(...file, { confirm: true })).toMatchObject({ added: 1, ...named });
    expect(await importing(...file, { confirm: true })).toMatchObject({ changed: false, ...named });
  });

  test.each([
    ['Pasword', 'password'],
    ['Admin password', 'password'],
    ['pass', 'password'],
    ['pwd', 'password'],
    ['fingerpint', 'fingerprint'],
    ['certFingerprint', 'fingerprint'],
    ['Lables', 'labels'],
    ['proxi', 'proxy'],
    ['ulr', 'url'],
    ['Port', 'url'],
    ['Disabled', 'enabled'],
  ])('is an error if it is %s, a near miss of %s', async (header, meant) => {
    await expect(importing(`name,url,api_key,${header}`, 'b,127.0.0.1:9,key,x')).rejects.toThrow(
      `line 1: unknown column "${header}"; did you mean ${meant}?`,
    );
  });

  test('does not swallow the end of a password that holds a comma', async () => {
    await expect(
      importing('name,url,username,password,Notes', 'b,127.0.0.1:9,admin,ab,cd,'),
    ).rejects.toThrow('line 2: cell 6 has no header');
  });
});
