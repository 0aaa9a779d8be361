import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { catalogue } from '../../../src/core/tool/catalogue.ts';
import { ROOT } from '../../support/cli.ts';

const { commands } = JSON.parse(readFileSync(join(ROOT, 'oclif.manifest.json'), 'utf8'));
const commandNames = Object.keys(commands).map((id) => id.replaceAll(':', ' '));

/** Servers, and what dispatches or sets up rather than asking or changing anything. */
const COMMANDS_WITHOUT_A_TOOL = [
  'complete-names',
  'dashboard',
  'demo reset',
  'demo serve',
  'login',
  'logout',
  'mcp config',
  'mcp serve',
  'tools call',
  'worker',
];

test('every tool has a command, and every command a tool of its own', () => {
  const ofTools = catalogue().map((tool) => tool.command ?? `none for ${tool.name}`);
  expect([...ofTools, ...COMMANDS_WITHOUT_A_TOOL].sort()).toEqual(commandNames.toSorted());
});

test('tools and their arguments are snake_case', () => {
  const names = catalogue().flatMap((tool) => [
    tool.name,
    ...Object.keys(tool.inputSchema.properties),
  ]);
  expect(names.filter((name) => !/^[a-z][a-z0-9]*(_[a-z0-9]+)*$/.test(name))).toEqual([]);
});

test('every argument is described and plainly typed', () => {
  const plain = (schema) =>
    typeof schema.type === 'string' &&
    schema.description &&
    (schema.type !== 'array' || schema.items) &&
    !/"(anyOf|oneOf|allOf|\$ref)"/.test(JSON.stringify(schema));
  const odd = catalogue().flatMap((tool) =>
    Object.entries(tool.inputSchema.properties).flatMap(([name, schema]) =>
      plain(schema) ? [] : `${tool.name}.${name}`,
    ),
  );
  expect(odd).toEqual([]);
});

test('only the read tier, and fleet-admin queries, change nothing', () => {
  const misfiled = catalogue().filter(
    ({ tier, mutates }) => tier !== 'fleet-admin' && mutates === (tier === 'read'),
  );
  expect(misfiled.map((tool) => tool.name)).toEqual([]);
});

test('every command has a summary and an example', () => {
  const bare = Object.values(commands).filter(
    (command) => !command.summary || !command.examples?.length,
  );
  expect(bare.map((command) => command.id)).toEqual([]);
});
