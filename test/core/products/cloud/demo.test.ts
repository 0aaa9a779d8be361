// Runs the first example in each cloud command's help, as a new user would.
// @module-tag stress
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Home, ROOT } from '../../../support/cli.ts';

const { commands } = JSON.parse(readFileSync(join(ROOT, 'oclif.manifest.json'), 'utf8'));
const TOPICS = /^(site-manager|connector|carrier|mobility|innerspace):/;

const examples = Object.values(commands)
  .filter(({ id }) => TOPICS.test(id))
  .map(({ id, examples: [first], flags }) => ({
    id,
    words: first.command
      .match(/"[^"]*"|'[^']*'|\S+/g)
      .map((word) => word.replace(/^(["'])(.*)\1$/, '$2')),
    mutates: 'confirm' in flags,
  }));

function newHome() {
  const home = new Home({ WIFI: 'correct horse' });
  home.file('subscribers.csv', 'number,name\n007,Mill House\n');
  return home;
}
const unchanged = newHome();

test('every tool of the five modules is here', () => {
  expect(examples).toHaveLength(16 + 10 + 12 + 8 + 6);
});

test.each(examples)('$id', async ({ id, words, mutates }) => {
  const line = [...words.slice(words.indexOf(id.split(':')[0])), '--demo'];
  // An example that has the user fill in an id can only be previewed.
  const previewed = /\b(CAMERA_ID|ID|PATH)\b/.test(line.join(' '));
  if (mutates) line.push(previewed ? '--dry-run' : '--confirm');
  if (id.endsWith('update-wireless')) line.push('--password-env', 'WIFI');

  const { code, stdout, stderr } = await (mutates && !previewed ? newHome() : unchanged).run(line);
  expect(code, stderr).toBe(0);
  expect(stdout).toMatch(/\w{3}/);
  expect(stdout).not.toMatch(/^(No|Nothing) |undefined|NaN|\[object/);
});
