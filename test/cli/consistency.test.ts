// One spelling for one idea, across every command in the manifest.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { catalogue } from '../../src/core/tool/catalogue.ts';
import { Home, ROOT } from '../support/cli.ts';

const read = (path) => JSON.parse(readFileSync(join(ROOT, path), 'utf8'));
const commands = Object.values(read('oclif.manifest.json').commands);
const flags = commands.flatMap(({ id, flags }) =>
  Object.values(flags).map((flag) => ({ ...flag, where: `${id} --${flag.name}` })),
);
const where = (list) => list.map((flag) => flag.where);
const KEBAB = /^[a-z][a-z\d]*(-[a-z\d]+)*$/;

test('commands and flags are in kebab-case', () => {
  const words = [...commands.flatMap(({ id }) => id.split(':')), ...flags.map(({ name }) => name)];
  expect(words.filter((word) => !KEBAB.test(word))).toEqual([]);
});

test('no flag is a second spelling of a common one', () => {
  const rivals =
    /^(site-id|console-id|host-id|labels|format|yes|preview|start-time|end-time|top|max|page-size|output-file|.*-seconds|api-key|password|passphrase|token)$/;
  expect(where(flags.filter(({ name }) => rivals.test(name)))).toEqual([]);
});

test('no verb is a second spelling of a common one', () => {
  const rivals = /:(ls|show|view|new|edit|set|modify|rm|del|destroy|reboot)$/;
  // This one prints a plan for a person to read, as `tofu show` does, and not an object.
  expect(commands.map(({ id }) => id).filter((id) => rivals.test(id))).toEqual(['approval:show']);
});

test('a letter always stands for the same flag, which always has it', () => {
  const letters = { controller: 'c', output: 'o', confirm: 'y' };
  const odd = flags.filter(({ name, char }) =>
    name in letters ? char !== letters[name] : Object.values(letters).includes(char),
  );
  expect(where(odd)).toEqual([]);
});

test('a verb says whether it changes anything, and every change can be previewed', () => {
  const odd = catalogue().filter(({ command, mutates }) => {
    const has = commands.find(({ id }) => id === command.replaceAll(' ', ':')).flags;
    const misnamed = mutates ? / (list|get|status)$/ : / (create|add|update|delete|remove)$/;
    const common = ['json', 'output', 'fields', 'demo'].every((name) => name in has);
    const guarded = ['dry-run', 'confirm', 'plan'].every((name) => name in has === mutates);
    return misnamed.test(command) || !common || !guarded;
  });
  expect(odd.map(({ command }) => command)).toEqual([]);
});

test('a summary is a sentence, and each topic, flag and argument has a phrase', () => {
  const { topics } = read('dist/oclif.json').oclif;
  const parents = commands.map(({ id }) => id.split(':').slice(0, -1).join(':')).filter(Boolean);
  const args = commands.flatMap(({ id, args }) =>
    Object.values(args).map((arg) => ({ ...arg, where: `${id} ${arg.name}` })),
  );
  expect(commands.filter(({ summary }) => !/^[A-Z].*\.$/.test(summary))).toEqual([]);
  expect(parents.filter((topic) => !topics[topic]?.description)).toEqual([]);
  expect(where([...flags, ...args].filter((one) => !/[^.]$/.test(one.description ?? '')))).toEqual(
    [],
  );
});

test("a tool's own name for a flag, and the vendor's for a choice, work too", async () => {
  const home = new Home();
  expect(await home.ok('tools usage --top 1')).toHaveProperty('data');
  expect(await home.ok('audit search --result DRY-RUN')).toMatchObject({ count: 0 });
});
