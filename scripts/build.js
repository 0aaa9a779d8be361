// Bundles the program, then derives from the bundle what start-up must not compute: the catalogue
// of tools, a module for each command, and oclif's manifest.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Plugin } from '@oclif/core';
import { bundle } from './bundle.js';
import { readSearchExamples } from './search-examples.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');
const load = (file) => createRequire(import.meta.url)(join(dist, file));
const sources = (folder, suffix) =>
  readdirSync(join(root, folder), { recursive: true })
    .filter((path) => path.endsWith(suffix))
    .map((path) => path.slice(0, -suffix.length).replaceAll('\\', '/'))
    .sort();

const commandFiles = sources('src/commands', '.commands.ts');
const bundleOf = (file) => `topic-${file.replaceAll('/', '-')}`;

const entryPoints = {
  main: 'src/cli/main.ts',
  'tools-thread': 'src/cli/thread/worker.ts',
  describe: 'src/core/app/describe.ts',
  simulator: 'src/simulator/index.ts',
  ...Object.fromEntries(
    commandFiles.map((file) => [bundleOf(file), `src/commands/${file}.commands.ts`]),
  ),
};

function readCommands() {
  const commands = new Map();
  const topics = {};
  for (const file of commandFiles) {
    const exports = load(`${bundleOf(file)}.js`);
    for (const [name, description] of Object.entries(exports.topics ?? {})) {
      topics[name.replaceAll(' ', ':')] = { description };
    }
    for (const [id, command] of Object.entries(exports.default ?? {})) {
      if (commands.has(id)) throw new Error(`Two commands are named "${id}".`);
      commands.set(id, { file, tool: command.tool });
    }
  }
  return { commands, topics };
}

async function writeCatalogue(commands) {
  const { describeToolsIn } = load('describe.js');
  const files = [
    ...sources('src/core', '.tools.ts'),
    ...sources('src/core', '.resource.ts').map((stem) => `${stem}.resource`),
  ];
  const entries = (await Promise.all(files.map(describeToolsIn))).flat();
  const names = entries.flatMap((entry) => [entry.name, ...entry.aliases]);
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated) throw new Error(`Two tools are named "${repeated}".`);
  for (const entry of entries) {
    entry.command = [...commands].find(([, { tool }]) => tool === entry.name)?.[0] ?? null;
  }
  entries.sort((one, other) => (one.name < other.name ? -1 : 1));
  writeFileSync(
    join(dist, 'catalogue.json'),
    JSON.stringify(sharingArguments(structuredClone(entries))),
  );
  return entries;
}

/** The MCP server parses the catalogue as it starts, so a repeated argument is stored once. */
function sharingArguments(tools) {
  const all = tools.map(({ inputSchema }) => inputSchema.properties);
  const uses = new Map();
  for (const schema of all.flatMap(Object.values)) {
    const text = JSON.stringify(schema);
    uses.set(text, (uses.get(text) ?? 0) + 1);
  }
  const shared = [...uses.keys()].filter((text) => uses.get(text) > 2);
  for (const properties of all) {
    for (const [name, schema] of Object.entries(properties)) {
      const index = shared.indexOf(JSON.stringify(schema));
      if (index >= 0) properties[name] = index;
    }
  }
  return { shared: shared.map((text) => JSON.parse(text)), tools };
}

/**
 * oclif wants a file for each command; the source keeps a topic's commands together. Each file holds
 * its tool's entry, so that a command starts without parsing the whole catalogue.
 */
function writeCommandModules(commands, entries) {
  for (const [id, { file, tool }] of commands) {
    const entry = JSON.stringify(entries.find(({ name }) => name === tool)) ?? '';
    const path = `${join(dist, 'commands', ...id.split(' '))}.js`;
    const from = relative(dirname(path), join(dist, `${bundleOf(file)}.js`)).replaceAll('\\', '/');
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `module.exports = require('${from}').default['${id}'].create(${entry});\n`);
  }
}

async function writeManifest() {
  const plugin = new Plugin({
    root,
    type: 'core',
    ignoreManifest: true,
    errorOnManifestCreate: true,
  });
  await plugin.load();
  const { commands, version } = plugin.manifest;
  // A line for each command: quick to parse at start-up, and a change shows as that command's line.
  const lines = Object.keys(commands)
    .sort()
    .map((id) => `${JSON.stringify(id)}:${JSON.stringify(commands[id], withoutDefaults)}`);
  const manifest = `{"version":"${version}","commands":{\n${lines.join(',\n')}\n}}\n`;
  writeFileSync(join(root, 'oclif.manifest.json'), manifest);
  return commands;
}

const withoutDefaults = (key, value) =>
  value === false && ['hasDynamicHelp', 'multiple', 'allowNo', 'hidden'].includes(key)
    ? undefined
    : value;

rmSync(dist, { recursive: true, force: true });
await bundle(root, dist, entryPoints);
const { commands, topics } = readCommands();
const entries = await writeCatalogue(commands);
writeFileSync(join(dist, 'search-examples.json'), JSON.stringify([...readSearchExamples(root)]));
writeCommandModules(commands, entries);
const manifest = await writeManifest();
const overview = Object.fromEntries(
  [
    ...Object.values(manifest)
      .filter(({ hidden }) => !hidden)
      .map(({ id, summary }) => [id, summary.replace(/\.$/, '')]),
    ...Object.entries(topics).map(([id, topic]) => [id, topic.description]),
  ].filter(([id]) => !id.includes(':')),
);
const project = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const { name, version, description, type, oclif, dependencies } = project;
writeFileSync(
  join(dist, 'oclif.json'),
  JSON.stringify({
    name,
    version,
    description,
    type,
    dependencies,
    oclif: { ...oclif, topics },
    overview,
  }),
);
