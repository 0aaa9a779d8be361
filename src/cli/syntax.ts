import { Args, Flags, type Interfaces } from '@oclif/core';
import { parsePairs } from '../core/fleet/labels.ts';
import type { Settings } from '../core/platform/settings/settings.ts';
import type { ToolEntry } from '../core/tool/entry.ts';
import { invalid } from '../core/util/errors.ts';
import type { JsonObject } from '../core/util/values.ts';
import { type Binding, bindingOf } from './bindings.ts';
import { outputFlags } from './output.ts';
import { demoFlag, localFlag } from './session.ts';
import { isInteractive } from './terminal.ts';

export interface SyntaxSpec {
  /** The tool's arguments that are positional, in order. */
  args?: string[];
  /** Lets `prepare` ask for a positional argument that is missing. */
  optionalArgs?: boolean;
  /** The argument that takes the positional words after those: pairs, a list, or more text. */
  rest?: string;
  /** Flag names that differ from the argument's, or that a positional one has too; null for none. */
  flagNames?: Record<string, string | null>;
  /** Where the path goes from which the tool's `content` and `source` are filled. */
  file?: 'argument' | 'flag';
  /** Adds `--out`, for a tool that delivers a file. */
  out?: 'required' | 'optional';
  /** Adds `--watch` and `--interval`. */
  watch?: boolean;
}

interface Parsed {
  args: JsonObject;
  argv: unknown[];
  flags: JsonObject;
}

/** These have the same flag on every command, so they keep it where they are positional too. */
const ALWAYS_FLAGS = ['controller', 'console_id', 'site_id'];
/** The list that takes an argument's place when its flag is repeated. */
const LISTS: Record<string, string> = { controller: 'controllers', site_id: 'sites' };
const FILE_HELP = 'A file, or - for stdin';

/** One tool's arguments as a command line. */
export class Syntax {
  readonly args: Interfaces.ArgInput = {};
  readonly flags: Interfaces.FlagInput = { ...outputFlags, demo: demoFlag, local: localFlag };
  readonly #entry: ToolEntry;
  readonly #spec: SyntaxSpec;
  readonly #bindings = new Map<string, Binding>();

  constructor(entry: ToolEntry, spec: SyntaxSpec) {
    this.#entry = entry;
    this.#spec = spec;
    const { properties, required = [] } = entry.inputSchema;
    const positional = spec.args ?? [];
    const isRequired = (name: string) =>
      required.includes(name) &&
      !spec.optionalArgs &&
      !(ALWAYS_FLAGS.includes(name) && name === positional.at(-1));
    for (const [index, name] of positional.entries()) {
      const { description } = properties[name] ?? {};
      if (!(name in properties)) throw new Error(`${entry.name} has no argument ${name}.`);
      // oclif would take a missing argument from stdin.
      const options = { description, ignoreStdin: true };
      // An argument that comes before a required one cannot be left out either.
      this.args[argumentName(name)] = positional.slice(index).some(isRequired)
        ? Args.string({ ...options, required: true })
        : Args.string(options);
    }
    for (const [name, schema] of Object.entries(properties)) {
      const flagName = spec.flagNames?.[name];
      if (flagName === null || !this.#hasFlag(name)) continue;
      const binding = bindingOf(entry, name, schema, flagName);
      const clash = Object.keys(binding.flags).find((flag) => flag in this.flags);
      if (clash) throw new Error(`${entry.name} would have two flags named --${clash}.`);
      this.#bindings.set(name, binding);
      Object.assign(this.flags, binding.flags);
    }
    this.#addLocalSyntax();
  }

  async read({ args, argv, flags }: Parsed, settings: Settings): Promise<JsonObject> {
    const input: JsonObject = {};
    for (const [name, binding] of this.#bindings) {
      const value = await binding.read(flags, settings);
      if (value !== undefined) input[name] = value;
    }
    this.#narrowSingleNames(input);
    const positional = this.#spec.args ?? [];
    for (const name of positional) {
      const value = args[argumentName(name)];
      if (value === undefined) continue;
      if (name in input && input[name] !== value) {
        throw invalid(
          `The ${argumentName(name)} is given twice.`,
          'Give it as an argument or as a flag.',
        );
      }
      input[name] = value;
    }
    this.#readRest(argv.slice(positional.length).map(String), input);

    const path = this.#spec.file && (args.file ?? flags.file);
    if (typeof path === 'string') {
      const { nameOf, readBytes, readText } = await import('./local-files.ts');
      const content =
        this.#entry.inputSchema.properties.content?.contentEncoding === 'base64'
          ? (await readBytes(path, settings)).toString('base64')
          : await readText(path, settings);
      Object.assign(input, { content, source: nameOf(path) });
    }
    return this.#askForSecrets(input);
  }

  /** Turns "expires_in_days: …" into "--expires-in-days …", and the tool into its command. */
  reword(message: string): string {
    const { name: tool, command } = this.#entry;
    return message
      .replace(/(?<=^|; )(\w+)(\.[\w.]+)?: (is )?/g, (whole, name: string, path = '', is = '') => {
        const spelling = this.#spellingOf(name);
        const inner = String(path).replace(/^\.\d+$/, '');
        return spelling ? `${spelling}${inner}${is ? ' is ' : ': '}` : whole;
      })
      .replace(new RegExp(`^${tool}(?= )`), `\`unifi ${command ?? tool}\``);
  }

  #spellingOf(name: string): string | undefined {
    if (this.#spec.args?.includes(name)) return argumentName(name).toUpperCase();
    const flags = Object.keys(
      (this.#bindings.get(name) ?? this.#bindings.get(LISTS[name] ?? ''))?.flags ?? {},
    );
    // A secret has two flags, and neither is the one at fault.
    return flags.length === 1 ? `--${flags.join()}` : undefined;
  }

  /** One `-c` or `--site` names one target, where a list would ask for a sweep or a rollout. */
  #narrowSingleNames(input: JsonObject): void {
    for (const [one, list] of Object.entries(LISTS)) {
      const names = this.#entry.controls[list] && (input[list] as string[] | undefined);
      const staysList = one === 'controller' && this.#entry.target === 'fleet';
      if (names?.length !== 1 || staysList) continue;
      input[one] = names[0];
      Reflect.deleteProperty(input, list);
    }
  }

  #hasFlag(name: string): boolean {
    if (this.#spec.file && (name === 'content' || name === 'source')) return false;
    // Where the flag is repeatable, it fills the list.
    if ((LISTS[name] ?? '') in this.#entry.controls) return false;
    const { args = [], flagNames = {} } = this.#spec;
    return !args.includes(name) || ALWAYS_FLAGS.includes(name) || name in flagNames;
  }

  #addLocalSyntax(): void {
    const { file, out, watch } = this.#spec;
    if (file === 'argument') {
      this.args.file = Args.string({ description: FILE_HELP, required: true, ignoreStdin: true });
    }
    if (file === 'flag')
      this.flags.file = Flags.string({ description: FILE_HELP, helpValue: 'PATH' });
    if (out) {
      const options = { description: 'The file to write, or - for stdout', helpValue: 'PATH' };
      this.flags.out =
        out === 'required' ? Flags.string({ ...options, required: true }) : Flags.string(options);
    }
    if (this.#entry.mutates) {
      this.flags['show-requests'] = Flags.boolean({
        description: 'Show the API requests in the plan, unless it is a rollout',
        helpGroup: 'CHANGE',
      });
    }
    if (watch) {
      this.flags.watch = Flags.boolean({ description: 'Ask again and again, until interrupted' });
      this.flags.interval = Flags.string({
        description: 'With --watch: the pause between rounds (default: 30s)',
        helpValue: 'DURATION',
        dependsOn: ['watch'],
      });
    }
  }

  #readRest(words: string[], input: JsonObject): void {
    const { rest } = this.#spec;
    if (rest === undefined || words.length === 0) return;
    const { format, type } = this.#entry.inputSchema.properties[rest] ?? {};
    if (format === 'pairs') {
      input[rest] = { ...(input[rest] as object | undefined), ...parsePairs(words) };
    } else {
      const all = [input[rest] ?? [], words].flat() as string[];
      input[rest] = type === 'string' ? all.join(' ') : all;
    }
  }

  async #askForSecrets(input: JsonObject): Promise<JsonObject> {
    const { properties, required = [] } = this.#entry.inputSchema;
    for (const name of required) {
      const { writeOnly, description = name } = properties[name] ?? {};
      // One that has no flags of its own is for the command's `prepare` to supply.
      const binding = this.#bindings.get(name);
      if (!writeOnly || !binding || name in input) continue;
      if (!isInteractive()) {
        const flags = Object.keys(binding.flags).map((flag) => `--${flag}`);
        throw invalid(
          `The ${name.replaceAll('_', ' ')} is required.`,
          `Give it with ${flags.join(' or ')}.`,
        );
      }
      input[name] = await (await import('./prompts.ts')).askSecret(`${description}:`);
    }
    return input;
  }
}

/** Where the API's word for a thing is not the command's. */
const ARGUMENT_NAMES: Record<string, string> = {
  broadcast_id: 'ssid',
  documents: 'path',
  list_id: 'group',
};

/** `device_id` is shown as DEVICE, since a name does as well as an id. */
function argumentName(name: string): string {
  return ARGUMENT_NAMES[name] ?? name.replace(/_id$/, '');
}
