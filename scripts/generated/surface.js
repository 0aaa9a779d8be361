// What scripts and clients may rely on, as a set of facts about each command, tool and setting.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { commands, importSource, root, settingsByArea, tools } from './product.js';

export const SURFACE_FILE = 'test/promises/surface.txt';

/** Adding one of these facts is a breaking change, as is removing any other fact. */
const isDemand = (fact) => fact.startsWith('requires:');

/** A tool's list argument also takes one bare item, so an argument may grow into a list. */
const asItemFact = (fact) => fact.replace(/^(\w+)(?=:string$|=")/, '$1[]');

export async function currentSurface() {
  const { ERROR_CODES } = await importSource('src/core/util/errors.ts');
  const settings = Object.values(await settingsByArea()).flat();
  return new Map([
    ...commands.map((command) => [`command ${command.name}`, commandFacts(command)]),
    ...tools.map((tool) => [`tool ${tool.name}`, toolFacts(tool)]),
    ...Object.entries(ERROR_CODES).map(([code, exit]) => [`error ${code}`, [`exit=${exit}`]]),
    ...settings.map(({ name, fallback = '' }) => [`setting ${name}`, [`default=${fallback}`]]),
  ]);
}

function commandFacts({ args, flags, tool }) {
  const positional = Object.values(args).flatMap(({ name, required }, index) => [
    `${index + 1}=${name}`,
    required && `requires:${name}`,
  ]);
  const named = Object.values(flags).flatMap((flag) => {
    // A flag that can be repeated can still be given once.
    const values = flag.type === 'option' ? ['=', ...(flag.multiple ? ['=...'] : [])] : [''];
    return [
      ...[flag.name, ...(flag.aliases ?? [])].flatMap((name) =>
        values.map((value) => `--${name}${value}`),
      ),
      ...(flag.options ?? []).map((option) => `--${flag.name}=${option}`),
      flag.char && `-${flag.char}=${flag.name}`,
      flag.allowNo && `--no-${flag.name}`,
      flag.required && `requires:--${flag.name}`,
    ];
  });
  return [tool && `tool=${tool.name}`, ...positional, ...named].filter(Boolean);
}

function toolFacts({ aliases, module, tier, mutates, localOnly, fields, inputSchema }) {
  return [
    `module=${module}`,
    `tier=${tier}`,
    mutates ? 'writes' : 'reads',
    ...(localOnly ? [] : ['over-mcp']),
    ...aliases.map((alias) => `alias=${alias}`),
    ...(fields ?? []).map((field) => `returns=${field}`),
    ...propertyFacts(inputSchema, ''),
  ];
}

function propertyFacts({ properties = {}, required = [] }, prefix) {
  return Object.entries(properties).flatMap(([name, schema]) => [
    ...(required.includes(name) ? [`requires:${prefix}${name}`] : []),
    ...schemaFacts(schema, prefix + name),
  ]);
}

function schemaFacts(schema, path) {
  if (schema.anyOf) return schema.anyOf.flatMap((choice) => schemaFacts(choice, path));
  const json = (value) => JSON.stringify(value).replaceAll(' ', '\\u0020');
  return [
    `${path}:${schema.type ?? 'any'}`,
    ...(schema.enum ?? []).map((value) => `${path}=${json(value)}`),
    ...('default' in schema ? [`${path}:default=${json(schema.default)}`] : []),
    ...(schema.items ? schemaFacts(schema.items, `${path}[]`) : []),
    ...propertyFacts(schema, `${path}.`),
  ];
}

export function releasedSurface() {
  const lines = readFileSync(join(root, SURFACE_FILE), 'utf8').split('\n').filter(Boolean);
  return new Map(
    lines
      .map((line) => line.split('\t'))
      .map(([of, facts]) => [of, facts.split(' ').filter(Boolean)]),
  );
}

export function brokenPromises(released, current) {
  return [...released].flatMap(([subject, before]) => {
    const now = current.get(subject);
    if (!now) return [`${subject} is gone`];
    const holds = (fact) => now.includes(fact) || now.includes(asItemFact(fact));
    const lost = before.filter((fact) => !isDemand(fact) && !holds(fact));
    const demanded = now.filter((fact) => isDemand(fact) && !before.includes(fact));
    return [
      ...lost.map((fact) => `${subject} no longer has ${fact}`),
      ...demanded.map((fact) => `${subject} now ${fact.replace(':', ' ')}`),
    ];
  });
}

/** Records additions. A breaking change is refused, so that regenerating cannot hide one. */
export async function surfaceText() {
  const current = await currentSurface();
  const broken = brokenPromises(releasedSurface(), current);
  if (broken.length > 0) throw new Error(`Released scripts would break:\n${broken.join('\n')}`);
  const lines = [...current].map(([subject, facts]) => `${subject}\t${facts.join(' ')}\n`);
  return lines.sort().join('');
}
