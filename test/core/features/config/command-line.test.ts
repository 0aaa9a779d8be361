// What only the command line does: reading directories and secrets, and printing Markdown.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readSecrets } from '../../../../src/commands/config/local-documents.ts';
import { Settings } from '../../../../src/core/platform/settings/settings.ts';
import { openFleet, passphrasesOf } from '../rollout/support.ts';

const { sim, home } = await openFleet(
  [1, 2].map((number) => ({ name: `shop-${number}`, labels: { number: String(number) } })),
  { PSK_1: 'first from the environment', PSK_2: 'second from the environment' },
);

function write(name, text) {
  const path = join(home.directory, name);
  mkdirSync(join(path, '..'), { recursive: true });
  writeFileSync(path, text);
}

test('secrets come from the environment or from files, by a name that may hold a variable', async () => {
  write('standard/.github/workflow.yml', 'on: push');
  write('standard/keys/1.txt', 'first from a file\r\n');
  write('standard/keys/2.txt', 'second from a file\n');
  for (const [reference, origin] of [
    ['env:PSK_${labels.number}', 'the environment'],
    ['file:keys/${labels.number}.txt', 'a file'],
  ]) {
    write('standard/wifi/staff.yml', `select: all\nwifi:\n  Staff:\n    passphrase: ${reference}`);
    const { code, stderr } = await home.run('config apply standard --soak 0 --confirm');
    expect(code, stderr).toBe(0);
    expect(passphrasesOf(sim)).toEqual([`first from ${origin}`, `second from ${origin}`]);
  }
});

const staff = (reference) => `select: all\nwifi:\n  Staff:\n    passphrase: ${reference}\n`;
const shopWith = (number, vars) =>
  `select: {sites: [{controller: shop-${number}}]}\nvars: ${JSON.stringify(vars)}\n`;

test('only the secrets that the files can name are read', async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const name of ['A_1', 'A_2', 'B_1', 'B_2']) vi.stubEnv(`SHOP_${name}`, name);
  for (const name of ['own/one', 'own/two', 'own/1/psk', 'away/psk']) write(name, name);
  const away = join(home.directory, 'away');
  for (const [reference, vars, expected] of [
    ['env:${psk}', [{ psk: 'SHOP_A_1' }], ['env:SHOP_A_1']],
    [
      'env:SHOP_${a}_${b}',
      [
        { a: 'A', b: 1 },
        { a: 'B', b: 2 },
      ],
      ['env:SHOP_A_1', 'env:SHOP_B_2'],
    ],
    ['${psk}', [{ psk: 'env:SHOP_B_${labels.n}' }], ['env:SHOP_B_1', 'env:SHOP_B_2']],
    ['env:*', [], []],
    ['env:${undefined}', [], []],
    ['file:${name}', [{ name: 'one' }, { name: 'absent' }], ['file:one']],
    ['file:${labels.n}/psk', [], ['file:1/psk']],
    [
      'file:${dir}/psk',
      [{ dir: '../away' }, { dir: away }],
      ['file:../away/psk', `file:${away}/psk`],
    ],
  ]) {
    const files = Object.fromEntries(vars.map((one, at) => [`${at}.yaml`, shopWith(at, one)]));
    files['a.yaml'] = staff(reference);
    const secrets = await readSecrets(files, join(home.directory, 'own'), new Settings({}));
    expect(Object.keys(secrets), reference).toEqual(expected);
  }
});

test.each([
  ['env:${labels.number}', /bad.yaml:4: .* to a label/],
  ['env:${labels.a}_${labels.b}', /to a label/],
  ['file:./${labels.number}', /to a label/],
  ['file:.', /Cannot read/],
  ['file:bad.yaml/psk', /Cannot read/],
])('%s is refused', async (reference, message) => {
  write('bad.yaml', staff(reference));
  expect((await home.fails('config diff bad.yaml')).message).toMatch(message);
});

test('labels that no site has fail the check, unless the run is narrowed', async () => {
  const typo = 'select: {labels: {numbr: 1}}\nnetworks: {Tills: {vlan: 90}}';
  write('typo.yaml', `select: all\nnetworks: {Office: {}}\n---\n${typo}`);
  const { code, stderr } = await home.run('config diff typo.yaml --fail-on drift');
  expect([code, stderr]).toEqual([
    5,
    expect.stringContaining('typo.yaml:4: No site matches numbr=1'),
  ]);
  expect(stderr).not.toMatch(/null|\s: /);
  expect((await home.fails('config apply typo.yaml --dry-run')).message).toContain('numbr=1');
  expect((await home.run('config diff typo.yaml --fail-on drift -c shop-1')).code).toBe(0);
});

test('drift exits 5, and a name stays text in Markdown', async () => {
  write('odd.yaml', 'select: all\nnetworks:\n  "a|`b` @team": {vlan: 90}');
  const { code, stdout } = await home.run('config diff odd.yaml --fail-on drift --output markdown');
  expect(code).toBe(5);
  expect(stdout).toContain('| `networks` | `` a\\|`b` @team `` |');
});

test.each(['table', 'markdown'])(
  'uncompared secrets share one line in the %s view',
  async (view) => {
    const wifi = ['Staff', 'Guest'].map(
      (name) => `  ${name}:\n    passphrase: env:${name}\${labels.number}`,
    );
    write('unset.yaml', `select: all\nwifi:\n${wifi.join('\n')}`);
    const { stdout, stderr } = await home.run(`config diff unset.yaml --output ${view}`);
    expect((stdout + stderr).match(/Not compared.*/g)).toEqual([
      expect.stringMatching(/wifi passphrase of Staff, Guest, at shop-1.*shop-2.* and 3 more\)/),
    ]);
  },
);
