import * as z from 'zod';
import { placeOf, type Target } from '../../fleet/model.ts';
import { placeTitle } from '../../fleet/place-title.ts';
import type { SweepRequest } from '../../fleet/selection.ts';
import { type Failure, type FailureRow, failureRows } from '../../fleet/sweep.ts';
import { refusalOf } from '../../tool/authorise.ts';
import type { FleetContext } from '../../tool/context.ts';
import type { ToolEntry } from '../../tool/entry.ts';
import { jsonObject } from '../../tool/inputs.ts';
import { placedRows } from '../../tool/placed-rows.ts';
import { loadTool } from '../../tool/sources.ts';
import { sweepTargets } from '../../tool/sweep-targets.ts';
import { defineTool, listOf, type LoadedTool } from '../../tool/tool.ts';
import { validate } from '../../tool/validate.ts';
import { type ErrorCode, EXIT, invalid, UnifiError } from '../../util/errors.ts';
import type { JsonObject } from '../../util/values.ts';

type Run = { ok: true; data: JsonObject } | { ok: false; error: string; code: ErrorCode };

interface Answer {
  target: Target;
  result: JsonObject;
}

export const fleetFanout = defineTool({
  name: 'fleet_fanout',
  module: 'fleet',
  tier: 'read',
  description:
    "Run one read tool on every controller, or on those named or labelled. Results are keyed by controller, or controller/console; a console with several sites gives one list of all its sites' rows.",
  tags: ['everywhere', 'all', 'each', 'parallel', 'sweep', 'bulk'],
  target: 'fleet',
  input: {
    tool: z.string().trim().min(1).describe('The read tool to run'),
    arguments: jsonObject("The tool's arguments, without a controller").optional(),
  },
  async run({ tool: name, arguments: given = {} }, context) {
    const startedAt = performance.now();
    const loaded = await loadTool(context.runtime, name);
    const { entry, tool } = loaded;
    const request = checked(loaded, given, context);

    const run = async (target: Target, signal: AbortSignal): Promise<Answer> => {
      const input = { ...given, ...aim(target, entry, request) };
      const result = await context.call(entry.name, input, { signal });
      // With labels, a controller's run is a sweep of its own, which returns its failure.
      const [failure] = result.count === 0 ? errorsIn(result) : [];
      if (failure) throw new UnifiError(failure.code, failure.message);
      return { target, result };
    };
    const { answers, failures } = await sweepTargets(context, request, tool, run);
    const runs = runsByName(answers, failures);
    const succeeded = runs.filter(([, { ok }]) => ok).length;
    return {
      tool: entry.name,
      results: Object.fromEntries(runs),
      succeeded,
      failed: runs.length - succeeded,
      elapsed_seconds: Math.round(performance.now() - startedAt) / 1000,
    };
  },
  exitCode: ({ results }) => (Object.values(results).every(isWhole) ? undefined : EXIT.partial),
});

/** Refuses once, before anything is sent, what every run would refuse. Returns what to sweep. */
function checked(loaded: LoadedTool, given: JsonObject, context: FleetContext): SweepRequest {
  const { entry } = loaded;
  const { principal, caller, settings, selection } = context;
  if (entry.mutates || entry.tier !== 'read' || entry.localOnly) {
    throw new UnifiError('forbidden', `${entry.name} is not a plain read, so it cannot fan out.`, {
      hint: 'Run it on one target at a time.',
    });
  }
  if (entry.target === 'none' || entry.target === 'fleet') {
    throw invalid(`${entry.name} does not run on one controller.`, 'Call it by its own name.');
  }
  const refusal = refusalOf(entry, { principal, channel: caller.channel, settings });
  if (refusal) throw refusal;

  const control = Object.keys(given).find(
    (name) => name in entry.controls && given[name] !== null && !/^(site|console)_id$/.test(name),
  );
  if (control) {
    throw invalid(
      `The tool's arguments may not include "${control}".`,
      'The fan-out chooses where to run: give it controllers or labels.',
    );
  }
  // The sweep supplies these, which a tool may require.
  const supplied = ['console_id', 'site_id'].filter((name) => name in entry.controls);
  const standIns = Object.fromEntries(supplied.map((name) => [name, 'each']));
  validate(loaded, { arguments: { ...standIns, ...given } }, settings);
  const narrowing = (name: string) => (typeof given[name] === 'string' ? given[name] : undefined);
  return {
    ...selection,
    console: selection.console ?? narrowing('console_id'),
    site: selection.site ?? narrowing('site_id'),
  };
}

function aim(
  { controller, console, site }: Target,
  entry: ToolEntry,
  { labels = {} }: SweepRequest,
): JsonObject {
  // Only the tool itself can keep a whole controller's answer to the labelled sites.
  const labelled = entry.target === 'controller' && Object.keys(labels).length > 0;
  const namesConsole = 'console_id' in entry.controls && console && controller.type === 'cloud';
  return {
    controller: controller.name,
    ...(labelled && { labels }),
    ...(namesConsole && { console_id: console.id }),
    ...(site && { site_id: site.uuid ?? site.legacyId ?? site.shortName }),
  };
}

function runsByName(answers: Answer[], failures: Failure[]): [string, Run][] {
  const members = new Map<object, { target: Target; answers: Answer[]; failures: Failure[] }>();
  const memberAt = ({ controller, console }: Target) => {
    const key = console ?? controller;
    const member = members.get(key) ?? {
      target: { controller, console },
      answers: [],
      failures: [],
    };
    members.set(key, member);
    return member;
  };
  for (const answer of answers) memberAt(answer.target).answers.push(answer);
  for (const failure of failures) memberAt(failure.target).failures.push(failure);

  // Consoles often keep their factory name, so those that share a name are shown by id.
  const plainTitle = (target: Target) =>
    placeTitle({ ...placeOf(target), qualified_name: undefined });
  const titles = [...members.values()].map(({ target }) => plainTitle(target)).sort();
  const shared = new Set(titles.filter((title, index) => title === titles[index + 1]));
  const nameOf = (target: Target) =>
    shared.has(plainTitle(target))
      ? `${target.controller.name}/${target.console?.id}`
      : plainTitle(target);
  return [...members.values()]
    .map((one): [string, Run] => [
      nameOf(one.target),
      runOf(one.answers, failureRows(one.failures)),
    ])
    .sort(([one], [other]) => (one < other ? -1 : 1));
}

function runOf(answers: Answer[], errors: FailureRow[]): Run {
  const [[answer], [error]] = [answers, errors];
  if (error && !answer) return { ok: false, error: error.message, code: error.code };
  if (answer && answers.length === 1 && !error) return { ok: true, data: answer.result };
  return { ok: true, data: { ...listOf(answers.flatMap(placedRows)), errors } };
}

function isWhole(run: Run): boolean {
  return run.ok && errorsIn(run.data).length === 0;
}

function errorsIn({ errors }: JsonObject): FailureRow[] {
  return Array.isArray(errors) ? (errors as FailureRow[]) : [];
}
