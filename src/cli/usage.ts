// Says what is wrong with a command line that oclif could not parse, and what to type instead.
import type { Command } from '@oclif/core';
import { wordsOf } from '../core/features/discovery/search/words.ts';
import { invalid, type UnifiError } from '../core/util/errors.ts';
import { nearest } from '../core/util/nearest.ts';

interface FlagFacts {
  description?: string | undefined;
  options?: readonly string[] | undefined;
  helpValue?: string | string[] | undefined;
  required?: boolean | undefined;
}

/** What a command's class and its entry in the manifest have in common. */
export interface Described {
  id: string;
  args: Record<string, { required?: boolean | undefined }>;
  flags: Record<string, FlagFacts>;
  examples?: Command.Example[] | undefined;
  strict?: boolean | undefined;
}

/** What oclif adds to a parse error: the flags or arguments at fault. */
interface ParseFailure {
  flags?: string[];
  args?: (string | { name: string; description?: string })[];
}

const SECRET_FLAG = /^--(api-key|password|passphrase)(=|$)/;

export function usageOf({ id, args, flags, strict }: Described): string {
  const positional = Object.entries(args).map(([name, { required }]) =>
    required ? name.toUpperCase() : `[${name.toUpperCase()}]`,
  );
  const needed = Object.entries(flags)
    .filter(([, { required }]) => required)
    .map(([name, { helpValue = 'VALUE' }]) => `--${name} ${String(helpValue)}`);
  const rest = strict === false ? ['[...]'] : [];
  return ['unifi', id.replaceAll(':', ' '), ...positional, ...rest, ...needed, '[FLAGS]'].join(' ');
}

export function badUsage(message: string, failure: ParseFailure, command: Described): UnifiError {
  const { flags = [], args = [] } = failure;
  const [flag] = flags;
  const [arg] = args;
  if (flag !== undefined) return unknownFlag(flag, command);
  if (typeof arg === 'object') {
    const meaning = arg.description ? ` ${arg.description}.` : '';
    return invalid(`${arg.name.toUpperCase()} is missing.${meaning}`, howToUse(command));
  }
  if (arg !== undefined) return invalid(`Unexpected argument "${arg}".`, strayHint(command));

  const reasons = message.replace(/^The following errors? occurred:/, '').trim();
  const plain = reasons
    .replace(/Missing required flag (\S+)/g, '--$1 is required')
    .replace(/^Expected (--[\w-]+)=(.*) to be one of:/, '$1 cannot be "$2". Choose from:');
  return invalid(`${plain.split(/\n\s*/).join('. ')}.`, howToUse(command));
}

function howToUse(command: Described): string {
  const example = command.examples?.find((one) => typeof one !== 'string');
  const usage = `Usage, with more under --help:\n  ${usageOf(command)}`;
  return example ? `${usage}\nFor example:\n  ${example.command}` : usage;
}

function strayHint(command: Described): string {
  if (Object.keys(command.args).length > 0) {
    return `Put a name that has spaces in quotes. ${howToUse(command)}`;
  }
  const choosers = ['site', 'controller'].filter((name) => name in command.flags);
  const advice = choosers.map((name) => `a ${name} with --${name}`).join(', or ');
  return `${advice && `Name ${advice}. `}${howToUse(command)}`;
}

function unknownFlag(typed: string, command: Described): UnifiError {
  // What follows an equals sign may be a secret.
  const [flag = ''] = typed.split('=');
  const meant = flagsLike(flag.replace(/^-+/, ''), command.flags);
  const pointers = meant.filter((name) => /-(file|env)$/.test(name));
  if (SECRET_FLAG.test(flag) && pointers.length > 0) {
    const stem = pointers[0]?.replace(/-(file|env)$/, '') ?? '';
    return invalid(
      `${flag} would show a secret to every user of this machine.`,
      `Use ${stem}-file PATH (or - for stdin), or ${stem}-env VARIABLE.`,
    );
  }
  const message = `\`unifi ${command.id.replaceAll(':', ' ')}\` has no flag ${flag}.`;
  if (flag === '--site' && 'console' in command.flags) {
    return invalid(
      message,
      'This is about a whole console, not one site. Choose it with --controller or --console.',
    );
  }
  if (flag === '--out' && 'output' in command.flags) {
    return invalid(message, 'To save what it prints, redirect it: `--output csv > FILE`.');
  }
  return invalid(
    message,
    meant.length > 0 ? `Did you mean ${meant.slice(0, 2).join(' or ')}?` : howToUse(command),
  );
}

/** A flag that has the word as a choice, else one spelled like it, else one that it describes. */
function flagsLike(word: string, flags: Described['flags']): string[] {
  const all = Object.entries(flags);
  const choosing = all
    .filter(([, { options, helpValue = '' }]) =>
      (options ?? String(helpValue).split('|')).includes(word),
    )
    .map(([name]) => `${name} ${word}`);
  const describing = all
    .filter(([, { description = '' }]) =>
      wordsOf(description).some((one) => one === word || one === `${word}s`),
    )
    .map(([name]) => name);
  const spelled = word.length > 1 ? nearest(word, Object.keys(flags)) : [];
  const containing = spelled.filter((name) => name.includes(word));
  const best = [choosing, containing, describing, spelled].find((found) => found.length > 0);
  return (best ?? []).map((name) => `--${name}`);
}
