// What only the command line does: reading directories and secrets, and printing Markdown.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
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
