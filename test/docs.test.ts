// Holds the manual to the program: its examples run, and whatever it names exists.
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { commands, settingsByArea } from '../scripts/generated/product.js';
import { Home, PROGRAM, ROOT } from './support/cli.ts';

const manual = readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md'));
const pages = ['README.md', ...manual.map((name) => `docs/${name}`)];
const textOf = (page) => readFileSync(join(ROOT, page), 'utf8');
const matchesOf = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);

const examplesIn = (page) =>
  matchesOf(textOf(page).replaceAll('\\\n', ''), /^```sh\n(.*?)^```/gms)
    .flatMap((block) => block.split('\n'))
    .filter((line) => line.startsWith('unifi '));

/** What is wrong with a command line, going by oclif's manifest. */
function faultsOf(line) {
  const [own] = line.replace(/"[^"]*"|'[^']*'/g, 'QUOTED').split(/ (?:--|\||>|#) /);
  const words = own.toLowerCase().split(/ +/).slice(1);
  if (['autocomplete', '--help'].includes(words[0])) return [];
  const command = commands
    .filter(({ name }) => `${words.join(' ')} `.startsWith(`${name} `))
    .sort((one, other) => other.name.length - one.name.length)[0];
  if (!command) return [`${line}: no such command`];
  const known = Object.values(command.flags).flatMap(({ name, aliases = [], char, allowNo }) => [
    ...[name, ...aliases].map((spelling) => `--${spelling}`),
    char && `-${char}`,
    allowNo && `--no-${name}`,
  ]);
  return matchesOf(own, / (--?[a-z][\w-]*)/g)
    .filter((flag) => flag !== '--help' && !known.includes(flag))
    .map((flag) => `${line}: no flag ${flag}`);
}

/** Anything but plain words, whole quoted words that a shell would leave alone, and a comment. */
const NEEDS_A_SHELL = /^(?!(([\w.,:=@%+/-]+|"[^"$`\\]*"|'[^']*')( +|$))+(# .*)?$)/;
const wordsOf = (line) =>
  matchesOf(line, /("[^"]*"|'[^']*'|# .*|\S+)/g)
    .filter((word) => !word.startsWith('#'))
    .map((word) => word.replace(/^(["'])(.*)\1$/, '$2'));

const anchorsOf = (page) =>
  matchesOf(textOf(page), /^#+ (.*)$/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

describe.each(pages)('%s', (page) => {
  test('names only commands and flags that exist', () => {
    expect(examplesIn(page).flatMap(faultsOf)).toEqual([]);
  });

  test('links only to pages and headings that exist', () => {
    const broken = matchesOf(textOf(page), /[^\\]\]\((?!https?:)([^)]+)\)/g).filter((link) => {
      const [file, anchor] = link.split('#');
      const target = file ? join(dirname(page), file) : page;
      return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
    });
    expect(broken).toEqual([]);
  });

  // Servers and followers run until they are stopped, and have tests of their own.
  const runnable = examplesIn(page).filter(
    (line) =>
      /--demo|demo reset/.test(line) && !/ (serve|worker|tail|dashboard|--watch) /.test(`${line} `),
  );
  if (runnable.length === 0) return;
  test('has demo examples that work, in order', { tags: ['stress'] }, async () => {
    const home = new Home();
    const bin = join(home.directory, 'bin');
    mkdirSync(bin);
    symlinkSync(PROGRAM, join(bin, 'unifi'));
    symlinkSync(join(ROOT, 'examples'), join(home.directory, 'examples'));
    const env = { PATH: [bin, dirname(process.execPath), process.env.PATH].join(':') };
    for (const line of runnable) {
      const { code, stderr } = await (NEEDS_A_SHELL.test(line)
        ? home.spawn('bash', ['-o', 'pipefail', '-c', line], { env }).done
        : home.run(wordsOf(line).slice(1)));
      // One of the demo's controllers is dead, which makes a sweep partial and fails a check.
      expect(line.includes('--fail-on') ? [5] : [0, 3], `${line}\n${stderr}`).toContain(code);
    }
  });
});

test('the README lists every page', () => {
  const [, index] = textOf('README.md').split('\n## Docs\n');
  const linked = matchesOf(index, /\]\((docs\/.*?)\)/g);
  expect(linked.sort()).toEqual(pages.slice(1));
});

test('every setting that the manual names is declared', async () => {
  const declared = Object.values(await settingsByArea()).flatMap((area) =>
    area.map(({ name }) => name),
  );
  // That page also names the other program's settings.
  const ours = pages.filter((page) => page !== 'docs/migrating.md');
  const named = ours.flatMap((page) =>
    matchesOf(textOf(page), /\b((?:UNIFI|MCP)_[A-Z_]*[A-Z])\b/g),
  );
  expect(named.filter((name) => !declared.includes(name))).toEqual([]);
});
