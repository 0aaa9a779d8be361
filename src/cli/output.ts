import { Flags } from '@oclif/core';
import { placeTitle } from '../core/fleet/place-title.ts';
import type { FailureRow } from '../core/fleet/sweep.ts';
import { readPreference } from '../core/platform/preferences.ts';
import type { Preview, Verification } from '../core/tool/plan.ts';
import type { JsonObject } from '../core/util/values.ts';
import type { Environment } from './environment.ts';
import { withFleetFlag, withFleetFlagThroughout } from './fleet-flag.ts';
import { describePlan } from './plan.ts';
import { type Format, FORMATS, renderInParts, type RenderOptions } from './render/render.ts';
import { safe } from './render/safe.ts';
import type { View } from './render/view.ts';
import { writeParts } from './stdio.ts';
import { say, screenOf } from './terminal.ts';
import type { ToolOutcome } from './tools.ts';

const helpGroup = 'GLOBAL';

export const outputFlag = (options: readonly (Format | 'nagios')[]) =>
  Flags.string({ char: 'o', description: 'The format to print in', options, helpGroup });

export const outputFlags = {
  json: Flags.boolean({ description: 'Print the whole result as JSON', helpGroup }),
  output: outputFlag(FORMATS),
  fields: Flags.string({ description: 'Only these fields, separated by commas', helpGroup }),
};

export async function renderOptions(
  flags: JsonObject,
  runtime: Environment,
): Promise<RenderOptions> {
  const screen = screenOf(process.stdout);
  // The preferred format applies only on a terminal, so that it cannot change what a script parses.
  const preferred = screen.width === null ? undefined : await readPreference(runtime, 'output');
  const asked = flags.json ? 'json' : (flags.output ?? preferred);
  const format = [...FORMATS, 'markdown' as const].find((known) => known === asked) ?? 'table';
  const fields =
    typeof flags.fields === 'string' ? flags.fields.split(/[\s,]+/).filter(Boolean) : undefined;
  return { format, fields, screen };
}

/** Data goes to stdout. What is said about the data goes to stderr. */
export async function printOutcome(
  outcome: ToolOutcome,
  view: View,
  options: RenderOptions,
  { showsRequests, warned }: { showsRequests: boolean; warned: Set<string> },
): Promise<void> {
  const { previewed, tool, assumedSite } = outcome;
  const forPerson = options.format === 'table';
  const result =
    forPerson && !options.fields
      ? withFleetFlagThroughout(withoutWarnings(outcome.result, warned))
      : outcome.result;
  const notes = failureNotes(result);
  if (forPerson && previewed) {
    await say(describePlan(result as Preview, options.screen, showsRequests), process.stdout);
    notes.unshift(
      `Nothing was changed. To apply just this, add: --confirm --plan ${String(result.plan_id)}`,
    );
  } else if (forPerson && tool.mutates && result.changed === false) {
    process.stdout.write('Nothing to change.\n');
    if (typeof result.detail === 'string') notes.push(safe(result.detail));
    const { warnings = [] } = result as { warnings?: string[] };
    notes.push(...warnings.map((warning) => safe(`Warning: ${warning}`)));
  } else if (forPerson && tool.mutates && result.created === false) {
    notes.push(...verificationNotes(result.verification as Verification | undefined));
  } else {
    const rendered = await renderInParts(result, previewed ? {} : view, options).catch(
      (error: unknown) => {
        if (!tool.mutates) throw error;
        // The change is made, so a mistyped field must not report it as failed.
        return renderInParts(result, {}, { ...options, fields: undefined });
      },
    );
    // What a change says it did may end with the next command to run.
    const isSentence = forPerson && tool.mutates;
    await writeParts(isSentence ? [...rendered.parts].map(withFleetFlag) : rendered.parts);
    notes.unshift(...rendered.notes);
    const verification = result.verification as Verification | undefined;
    // In other cases this is already in the output, or is not worth saying.
    const isUntold = forPerson ? (view.text ?? view.columns) : verification?.status === 'mismatch';
    if (isUntold) notes.push(...verificationNotes(verification));
  }
  if (forPerson && assumedSite) {
    notes.push(safe(`This is the default site, ${assumedSite}. Choose another with --site.`));
  }
  for (const note of notes) await say(note);
}

/** Removes the warnings that were already printed before the change. */
function withoutWarnings(result: JsonObject, warned: Set<unknown>): JsonObject {
  const { warnings, ...rest } = result;
  if (warned.size === 0 || !Array.isArray(warnings)) return result;
  const untold = warnings.filter((warning) => !warned.has(warning));
  return untold.length > 0 ? { ...rest, warnings: untold } : rest;
}

function failureNotes({ errors, count }: JsonObject): string[] {
  if (!Array.isArray(errors) || count === undefined) return [];
  const failures = errors as FailureRow[];
  const skipped = failures.filter(({ code }) => code === 'interrupted').length;
  const notes = failures
    .filter(({ code }) => code !== 'interrupted')
    .map(({ message, ...place }) => {
      const where = placeTitle(place);
      return safe(`Warning: ${message.includes(where) ? '' : `${where}: `}${message}`);
    });
  return skipped > 0 ? [...notes, `Interrupted before ${skipped} more had answered.`] : notes;
}

function verificationNotes(verification: Verification | undefined): string[] {
  if (!verification) return [];
  const { status, detail, mismatches = [] } = verification;
  const verdict = {
    verified: 'Verified.',
    accepted: 'Accepted, not verified.',
    mismatch: mismatches.length > 0 ? 'Some changes did not take effect.' : 'Not verified.',
  };
  return [
    [verdict[status], detail].filter(Boolean).join(' '),
    ...mismatches.map(
      ({ field, expected, actual }) =>
        `  ${field} is ${JSON.stringify(actual)}, not ${JSON.stringify(expected)}`,
    ),
  ].map(safe);
}
