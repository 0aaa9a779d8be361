// What a person sees and types: help, completion, suggestions, and answers that fit the screen.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { describe, expect, test } from 'vitest';
import { Home, PROGRAM } from '../support/cli.ts';

const home = new Home();

async function screen(line, columns = 80) {
  const { stdout } = await home.terminal(line, { columns, env: { NO_COLOR: '1' } }).done;
  return stripVTControlCharacters(stdout).replaceAll('\r', '');
}
const widest = (text) => Math.max(...text.split('\n').map((line) => line.length));

test('help leads with examples, which are never broken across lines', async () => {
  const help = await screen('wifi update --help', 60);
  expect(help).toContain('$ unifi wifi update SSID [FLAGS]');
  expect(help).toMatch(/^ {2}unifi wifi update Guest .* --site "Harbour Dental"$/m);
  expect(help.indexOf('EXAMPLES')).toBeLessThan(help.indexOf('\nFLAGS'));
  expect(help.replace(/\s+/g, ' ')).toContain('or whether it is on.');
  expect(widest(help.replace(/^ {2}unifi .*/gm, ''))).toBeLessThanOrEqual(60);
});

test('a message is folded between words, and never within a command', async () => {
  const text = await screen('device list', 40);
  expect(widest(text)).toBeLessThanOrEqual(40);
  expect(text).toContain('`unifi controller add`');
});

test('only a harmless slip is offered to be run', async () => {
  const slip = home.terminal('controller lst');
  await slip.answer('Did you mean', '');
  expect((await slip.done).stdout).toContain('No controllers.');
  for (const line of ['device reboot Lobby', 'controller rotate-key -y']) {
    expect(await screen(line)).toMatch(/^Error: .* is not a command/);
  }
});

describe('under --demo', () => {
  test('times are whole at 80 columns', async () => {
    const text = await screen('fleet outages --demo');
    expect(text).toMatch(/^\d{4}-\d\d-\d\d \d\d:\d\dZ .*Saffron Bakery +gateway_offline$/m);
    expect(text).not.toContain('…');
  });

  test.each([
    ['port-forward list --label region=south', / 10\.20\.0\.50 /],
    ['backup list -c hosted', /^autobackup\S+\.unf /m],
    ['tools search "find a laptop"', /^fleet find /m],
  ])('%s keeps whole what the next command needs', async (line, whole) => {
    expect(await screen(`${line} --demo`)).toMatch(whole);
  });

  test.each([
    ['fleet health --site saffron', /No known site is named "saffron".*Saffron Bakery\?/],
    ['fleet health -c hosted --site "Wren Boks"', /Did you mean Wren Books\?/],
    ['fleet health --label customer=harbor-dental', /Did you mean customer=harbour-dental\?/],
    ['device list -c alderlaw', /Did you mean alder-law\?/],
    ['device get "Loby AP" -c alder-law', /Did you mean Lobby AP\?/],
    ['fleet health', /`unifi doctor pier-kiosk --demo`/],
    ['doctor "Saffron Bakery"', /The controller hosted can be used/],
    ['wifi list -c hosted', /default site, hosted\/Head Office/],
  ])('%s says %s', async (line, advice) => {
    expect((await home.run(`${line} --demo`)).stderr).toMatch(advice);
  });

  test('the audit log gives one row for a change, with what it changed', async () => {
    const { stderr } = await home.run('wifi update Staff -c alder-law --name Team -y --demo');
    expect(stderr).toMatch(/unifi undo \w{8} --demo$/m);
    const { stdout } = await home.run('audit search -c alder-law --demo');
    expect(stdout.trim().split('\n').slice(1)).toEqual([
      expect.stringMatching(/Staff \(name: Staff → Team\) +alder-law\/Default .* success/),
    ]);
  });

  test('bash completes commands, flags, choices, controllers and sites', async () => {
    const offers = {
      fle: 'fleet',
      'fleet comp': 'compare-sites compare-versions',
      'firewall policy m': 'move',
      'wifi update Staff --pass': '--passphrase-file --passphrase-env',
      'wifi update Staff --no-e': '--no-enabled',
      'fleet health --demo --health d': 'down degraded',
      'fleet inventory -o c': 'csv',
      'device list --demo -c h': 'harbour-dental hosted',
      'doctor --demo pi': 'pier-kiosk',
      'device list --demo --site Qu': 'Quarry\\ Gym',
      'device list --demo --site "Ju': 'Juniper Hotel',
      'device list --demo -c hosted --site h': '',
      'site get --demo h': 'harbour-dental',
      // Left to bash, which offers files.
      'controller import c': '',
    };
    symlinkSync(PROGRAM, join(home.directory, 'unifi'));
    const script = `
      PATH=$PWD:$PATH
      unifi autocomplete bash >/dev/null && eval "$(unifi autocomplete script bash)"
      complete -p unifi
      for line; do
        COMP_WORDS=(unifi $line); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
        _unifi_autocomplete unifi; echo "\${COMPREPLY[*]}"
      done`;
    const { stdout } = await home.spawn('bash', ['-c', script, 'bash', ...Object.keys(offers)])
      .done;
    expect(stdout.split('\n').slice(0, -1)).toEqual([
      'complete -o default -F _unifi_autocomplete unifi',
      ...Object.values(offers),
    ]);
  });
});
