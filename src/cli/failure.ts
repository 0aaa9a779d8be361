import { type Config, Errors } from '@oclif/core';
import { inspect, stripVTControlCharacters } from 'node:util';
import type { Preview } from '../core/tool/plan.ts';
import { interrupted, invalid, toUnifiError, UnifiError } from '../core/util/errors.ts';
import { unknownCommand } from './not-found.ts';
import { paint } from './render/paint.ts';
import { toJson } from './render/render.ts';
import { safeLines } from './render/safe.ts';
import { say, screenOf } from './terminal.ts';
import { badUsage, type Described } from './usage.ts';

export interface Attempt {
  argv: string[];
  config: Config;
  /** Absent where the line names none of ours. */
  command?: (Described & { reword?: (message: string) => string }) | undefined;
}

/** Prints an error for a person or for a script, and returns the exit code. */
export async function reportFailure(thrown: unknown, attempt: Attempt): Promise<number> {
  const error = await translate(thrown, attempt);
  if (process.env.UNIFI_DEBUG) process.stderr.write(`${inspect(error, { depth: 4 })}\n`);
  const line = attempt.argv.join(' ');
  if (/(^| )(--json|(--output[= ]|-o ?)jsonl?)( |$)/.test(line)) {
    process.stdout.write(toJson({ error }));
    return error.exitCode;
  }

  const message = attempt.command?.reword?.(error.message) ?? error.message;
  // A monitoring system reads only stdout, and would take our exit code 2 for CRITICAL.
  if (/(^| )(--output[= ]|-o[= ]?)nagios( |$)/.test(line)) {
    const { printPluginReport } = await import('./nagios.ts');
    return printPluginReport({
      state: 'UNKNOWN',
      summary: message,
      lines: error.hint?.split('\n') ?? [],
    });
  }

  await printError(error, message);
  return error.exitCode;
}

/** Prints an error for a person, with its next step. */
export async function printError(error: UnifiError, message = error.message): Promise<void> {
  const screen = screenOf(process.stderr);
  if (error.code === 'plan_changed' && error.details?.plan) {
    const { describePlan } = await import('./plan.ts');
    await say(`${describePlan(error.details.plan as Preview, screen)}\n`);
  }
  await say(`${paint('bad', 'Error:', screen)} ${safeLines(message)}`);
  if (error.hint) await say(safeLines(error.hint));
}

async function translate(thrown: unknown, { argv, config, command }: Attempt): Promise<UnifiError> {
  if (!(thrown instanceof Error) || thrown instanceof UnifiError) return toUnifiError(thrown);
  // From the prompt of oclif's not-found plugin.
  if (thrown.name === 'ExitPromptError' || thrown.name === 'AbortPromptError') return interrupted();
  // Plugins bring their own copy of oclif, whose errors are not instances of ours.
  if (!(thrown instanceof Errors.CLIError || 'oclif' in thrown)) return toUnifiError(thrown);

  const [message = ''] = stripVTControlCharacters(thrown.message).split('\nSee more help');
  if (/^Run .* for a list of available commands|^Command .* not found/i.test(message)) {
    return unknownCommand(argv, config);
  }
  return command
    ? badUsage(message, thrown as object, command)
    : invalid(message.trim(), 'Add --help to see how it is used.');
}
