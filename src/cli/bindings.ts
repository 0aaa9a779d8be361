// How each argument of a tool is spelled on the command line, and read back from it.
import { Flags, type Interfaces } from '@oclif/core';
import { parsePairs } from '../core/fleet/labels.ts';
import type { Settings } from '../core/platform/settings/settings.ts';
import type { ControlName, PropertySchema, ToolEntry } from '../core/tool/entry.ts';
import { invalid } from '../core/util/errors.ts';
import type { JsonObject } from '../core/util/values.ts';

export interface Binding {
  flags: Interfaces.FlagInput;
  /** Undefined where the user gave none of its flags. */
  read(flags: JsonObject, settings: Settings): unknown;
}

/** One spelling for one idea, whatever a tool calls it. The tool's own name is an alias. */
const SHORT_NAMES: Record<string, string> = {
  site_id: 'site',
  console_id: 'console',
  labels: 'label',
  controllers: 'controller',
  host_id: 'host',
  start_time: 'since',
  end_time: 'until',
  top: 'limit',
};

const SHORT_CONTROL_NAMES: Partial<Record<ControlName, string>> = {
  plan_id: 'plan',
  sites: 'site',
};

const CONTROL_FLAGS: Record<string, { char?: 'c' | 'y'; aliases?: string[] }> = {
  controller: { char: 'c' },
  site: { aliases: ['site-id'] },
  confirm: { char: 'y', aliases: ['yes'] },
};

const HELP_GROUPS: Partial<Record<ControlName, string>> = {
  dry_run: 'CHANGE',
  confirm: 'CHANGE',
  plan_id: 'CHANGE',
  show_secrets: 'GLOBAL',
  fresh: 'GLOBAL',
  rollout: 'ROLLOUT',
};

/** These flags are off by default, so a `--no-` form would mean nothing. */
const NOT_NEGATABLE = new Set([
  'all',
  'all_sites',
  'allow_doubtful_rows',
  'allow_downgrade',
  'allow_duplicate',
  'cached',
  'clear',
  'expired',
  'first',
  'force',
  'forever',
  'fresh',
  'generate',
  'high_quality',
  'ignore_other_columns',
  'include_gateways',
  'last',
  'off',
  'wait',
]);

const kebab = (name: string) => name.replaceAll('_', '-');

const localFiles = () => import('./local-files.ts');

export function bindingOf(
  entry: ToolEntry,
  name: string,
  schema: PropertySchema,
  renamed?: string,
): Binding {
  const control = entry.controls[name];
  const short = (control && SHORT_CONTROL_NAMES[control]) ?? SHORT_NAMES[name];
  const flag =
    renamed ?? short ?? kebab(schema.format === 'seconds' ? name.replace(/_seconds$/, '') : name);
  const extra = CONTROL_FLAGS[flag];
  const fallback =
    schema.default === undefined || schema.default === false
      ? ''
      : ` (default: ${JSON.stringify(schema.default)})`;
  const required = entry.inputSchema.required?.includes(name) && !schema.writeOnly;
  const common = {
    description: (schema.description ?? '') + (required && !fallback ? ' (required)' : fallback),
    char: extra?.char,
    aliases: flag === kebab(name) || control === 'sites' ? extra?.aliases : [kebab(name)],
    helpGroup: control && (HELP_GROUPS[control] ?? 'TARGET'),
  };

  // Pairs that might hold a secret are kept out of the audit log, but are typed like any other
  // pairs.
  if (schema.writeOnly && schema.format !== 'pairs') return secretBinding(flag, common.description);
  if (schema.format === 'file') {
    const flags = { [`${flag}-file`]: Flags.string({ ...common, helpValue: 'PATH' }) };
    return {
      flags,
      read: (given, settings) =>
        ifText(given[`${flag}-file`], async (path) =>
          (await localFiles()).readText(path, settings),
        ),
    };
  }
  if (schema.type === 'boolean') {
    const allowNo = !control && schema.default !== false && !NOT_NEGATABLE.has(name);
    return {
      flags: { [flag]: Flags.boolean({ ...common, allowNo }) },
      read: (given) => given[flag],
    };
  }
  if (schema.format === 'pairs')
    return repeatable(flag, { ...common, helpValue: 'NAME=VALUE' }, parsePairs);
  if (schema.type === 'array' && schema.items?.type !== 'object') {
    // A list of phrases, such as headers, says so: its items may hold commas.
    const split = (items: string[]) =>
      items.flatMap((item) => item.split(',').map((part) => part.trim()));
    // Aimed at one controller, `-c` takes a display name, which may hold a comma too.
    const isWhole =
      schema.format === 'phrases' || (control === 'controllers' && entry.target !== 'fleet');
    const helpValue = schema.items?.enum?.join('|');
    return repeatable(flag, { ...common, helpValue }, isWhole ? (items) => items : split);
  }
  if (schema.type === 'object' || schema.type === 'array') {
    const flags = { [flag]: Flags.string({ ...common, helpValue: 'JSON|@FILE|-' }) };
    return {
      flags,
      read: (given, settings) =>
        ifText(given[flag], async (text) =>
          (await localFiles()).readJson(text, `--${flag}`, settings),
        ),
    };
  }
  const helpValue =
    schema.enum?.join('|') ?? (schema.format === 'seconds' ? 'DURATION' : undefined);
  return {
    flags: { [flag]: Flags.string({ ...common, helpValue }) },
    read: (given) => given[flag],
  };
}

function repeatable(flag: string, options: object, parse: (items: string[]) => unknown): Binding {
  return {
    flags: { [flag]: Flags.string({ ...options, multiple: true, multipleNonGreedy: true }) },
    read: (given) => (Array.isArray(given[flag]) ? parse(given[flag] as string[]) : undefined),
  };
}

/**
 * A flag's value shows in `ps` and in shell history, so a secret is given only by file or variable
 * name.
 */
export function secretBinding(flag: string, description: string): Binding {
  const [file, variable] = [`${flag}-file`, `${flag}-env`];
  return {
    flags: {
      [file]: Flags.string({
        description: `${description}, from a file or - for stdin`,
        helpValue: 'PATH',
      }),
      [variable]: Flags.string({
        description: 'The same, from the environment',
        helpValue: 'VARIABLE',
        exclusive: [file],
      }),
    },
    read: (given, settings) =>
      ifText(given[file], async (path) => {
        const text = await (await localFiles()).readText(path, settings);
        return text.replace(/\r?\n$|\r$/, '');
      }) ??
      ifText(given[variable], (name) => {
        const secret = settings.variable(name);
        if (secret) return secret;
        // The name is left out: it may be the secret itself, pasted by mistake.
        throw invalid(
          `The variable named by --${variable} is not set.`,
          "Give the variable's name, and export it.",
        );
      }),
  };
}

function ifText<T>(value: unknown, read: (text: string) => T): T | undefined {
  return typeof value === 'string' ? read(value) : undefined;
}
