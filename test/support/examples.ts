// What each command's help knows about its tool: arguments that work on the demo fleet, and a view.
import { Parser } from '@oclif/core';
import { readdirSync, readFileSync } from 'node:fs';
import { Syntax } from '../../src/cli/syntax.ts';
import { Settings } from '../../src/core/platform/settings/settings.ts';
import { findEntry } from '../../src/core/tool/catalogue.ts';

const topics = import.meta.glob('../../src/commands/**/*.commands.ts', {
  eager: true,
  import: 'default',
});
const commands = Object.values(topics)
  .flatMap((topic) => Object.entries(topic ?? {}))
  .filter(([, { spec }]) => spec);

/** It names an address, or would wait for stdin. */
const NEEDS_THE_WORLD = /:\/\/| -( |$)/;

/** What a command line says about how to run, as against what to do. */
const HOW_TO_RUN = / (--(demo|confirm|dry-run|json)\b|-c \S+|(--plan|>) .*)/g;

export const specOf = (tool) => commands.find(([, { spec }]) => spec.tool === tool.name)?.[1].spec;

/** The arguments of a tool's examples, less those that need a file or a variable. */
export async function examplesOf(tool) {
  const lines = commands
    .filter(([, { spec }]) => spec.tool === tool.name)
    .flatMap(([id, { spec }]) => spec.examples.map(([, line]) => ({ id, spec, line })))
    .filter(({ id, line }) => line.startsWith(id) && !NEEDS_THE_WORLD.test(line));
  const inputs = await Promise.all(lines.map((example) => read(example).catch(() => [])));
  return inputs.flat();
}

const ROOT = new URL('../../', import.meta.url);

/** The arguments of a tool's command lines in the pages that are written by hand. */
export async function documentedExamplesOf(tool) {
  const pages = readdirSync(new URL('docs', ROOT))
    .filter((name) => name.endsWith('.md') && name !== 'commands.md')
    .map((name) => `docs/${name}`);
  const lines = ['README.md', ...pages]
    .flatMap((page) => readFileSync(new URL(page, ROOT), 'utf8').split('\n'))
    .filter((line) => line.startsWith('unifi '))
    .map((line) => line.slice('unifi '.length).replace(HOW_TO_RUN, ''));
  const examples = commands
    .filter(([, { spec }]) => spec.tool === tool.name)
    .flatMap(([id, { spec }]) =>
      lines.filter((line) => line.startsWith(`${id} `)).map((line) => ({ id, spec, line })),
    );
  return Promise.all(examples.map(read));
}

/** Rejects unless some command takes this line, flags and all. */
export async function parseCommandLine(line) {
  const [id, { spec }] = commands
    .filter(([id]) => `${line} `.startsWith(`${id} `))
    .sort(([one], [other]) => other.length - one.length)[0];
  return read({ id, spec, line });
}

async function read({ id, spec, line }) {
  const syntax = new Syntax(findEntry(spec.tool), spec);
  const words = line.slice(id.length).match(/"[^"]*"|'[^']*'|\S+/g) ?? [];
  const parsed = await Parser.parse(
    words.map((word) => word.replace(/^(["'])(.*)\1$/, '$2')),
    {
      args: syntax.args,
      flags: { ...syntax.flags, ...spec.extraFlags },
      strict: spec.rest === undefined,
    },
  );
  return syntax.read(parsed, new Settings({}));
}
