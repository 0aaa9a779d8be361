import { inspect, stripVTControlCharacters } from 'node:util';
import { type Config, Errors } from '@oclif/core';
import { interrupted, toUnifiError, UnifiError } from '../core/errors.ts';
import { nearest } from '../core/nearest.ts';
import type { Preview } from '../core/pipeline/plan.ts';
import { unknownCommand } from './not-found.ts';
import { paint } from './render/paint.ts';
import { toJson } from './render/render.ts';
import { safeLines } from './render/safe.ts';
import { screenOf } from './terminal.ts';

/** Prints an error for a person or for a script, and returns the exit code. */
export async function reportFailure(
  thrown: unknown,
  argv: string[],
  config: Config,
): Promise<number> {
  const error = translate(thrown, argv, config);
  if (process.env.UNIFI_DEBUG) process.stderr.write(`${inspect(error, { depth: 4 })}\n`);
  if (/(^| )(--json|(--output[= ]|-o ?)jsonl?)( |$)/.test(argv.join(' '))) {
    process.stdout.write(toJson({ error }));
    return error.exitCode;
  }

  const screen = screenOf(process.stderr);
  if (error.code === 'plan_changed' && error.details?.plan) {
    const { describePlan } = await import('./plan.ts');
    process.stderr.write(`${describePlan(error.details.plan as Preview, screen)}\n\n`);
  }
  const hint = error.hint ? `${safeLines(error.hint)}\n` : '';
  process.stderr.write(`${paint('bad', 'Error:', screen)} ${safeLines(error.message)}\n${hint}`);
  return error.exitCode;
}

function translate(thrown: unknown, argv: string[], config: Config): UnifiError {
  if (!(thrown instanceof Error) || thrown instanceof UnifiError) return toUnifiError(thrown);
  if (thrown.name === 'ExitPromptError' || thrown.name === 'AbortPromptError') return interrupted();
  // Plugins bring their own copy of oclif, whose errors are not instances of ours.
  if (!(thrown instanceof Errors.CLIError || 'oclif' in thrown)) return toUnifiError(thrown);

  const [message = ''] = stripVTControlCharacters(thrown.message).split('\nSee more help');
  if (/^Run .* for a list of available commands|^Command .* not found/i.test(message)) {
    return unknownCommand(argv, config);
  }
  const secretFlag = argv.find((word) => /^--(api-key|password|passphrase)(=|$)/.test(word));
  if (secretFlag) {
    const [flag = ''] = secretFlag.split('=');
    return new UnifiError(
      'invalid_input',
      `${flag} would show a secret to every user of this machine.`,
      {
        hint: `Use ${flag}-file PATH (or - for stdin), or ${flag}-env VARIABLE.`,
      },
    );
  }
  const hint = flagSuggestion(thrown) ?? 'Add --help to see how it is used.';
  return new UnifiError('invalid_input', message.trim(), { hint });
}

function flagSuggestion(error: Error): string | undefined {
  const { flags, parse } = error as { flags?: string[]; parse?: { input?: { flags?: object } } };
  const known = Object.keys(parse?.input?.flags ?? {}).map((name) => `--${name}`);
  if (flags?.[0]?.split('=')[0] === '--site' && known.includes('--console')) {
    return 'This is about a whole console, not one site. Choose it with --controller or --console.';
  }
  const similar = flags?.[0] === undefined ? [] : nearest(flags[0], known, 2);
  return similar.length > 0 ? `Did you mean ${similar.join(' or ')}?` : undefined;
}
