// Any write to a site as a rollout: the same call, planned at each selected site.
import * as z from 'zod';
import { titleOf } from '../../fleet/model.ts';
import { keyOf } from '../../fleet/place-key.ts';
import { planCall } from '../../pipeline/index.ts';
import type { ConsoleContext, FleetContext } from '../../tool/context.ts';
import { rollsOutByConsole } from '../../tool/controls.ts';
import { describeNeeds } from '../../tool/needs.ts';
import type { Plan } from '../../tool/plan.ts';
import { type AnyTool, defineTool, type LoadedTool } from '../../tool/tool.ts';
import { validate } from '../../tool/validate.ts';
import { hasCode, invalid, toUnifiError, UnifiError } from '../../util/errors.ts';
import type { JsonObject } from '../../util/values.ts';
import { stepsOf } from './call-step.ts';
import { requireTool } from './caller.ts';
import { planChangeRollout, runsAsRollout } from './change.ts';
import { type ChangePace, checkTimes, paceInputsOf, reachInputs } from './inputs.ts';
import type { SitePlan } from './model.ts';
import type { RolloutDraft } from './plan.ts';
import { type SiteSurvey, surveyConsoles, surveySites } from './survey.ts';
import { InputTemplate } from './variables.ts';

type PaceAndReach = ChangePace & z.output<z.ZodObject<typeof reachInputs>>;

/** It keeps the tool's name and entry, so it is authorised, audited and redacted as that tool. */
export function rolloutOf(loaded: LoadedTool): LoadedTool {
  const { entry, tool } = loaded;
  const { name, module, tier, description, tags } = tool;
  const pick = (input: JsonObject, isOwn: boolean) =>
    Object.fromEntries(Object.entries(input).filter(([key]) => key in tool.input === isOwn));
  // A variable may stand for a number or an address, so values are checked at each site.
  const unchecked = Object.keys(tool.input).map((key) => [key, z.unknown().optional()] as const);
  const rolloutInputs = { ...paceInputsOf(tool), ...reachInputs };
  const paceOf = (input: JsonObject) => z.object(rolloutInputs).parse(pick(input, false));
  const rollout = defineTool({
    ...{ name, module, tier, description, tags },
    ...runsAsRollout,
    target: 'fleet',
    impact: 'many-sites',
    input: { ...rolloutInputs, ...Object.fromEntries(unchecked) },
    check(input) {
      checkTimes(paceOf(input));
      if (tool.target === 'site' || rollsOutByConsole(tool)) return;
      throw invalid(
        'A change to many sites needs {site} in its path.',
        'For example: api/s/{site}/rest/setting/ntp',
      );
    },
    plan: (input, context) => planEverywhere(loaded, pick(input, true), paceOf(input), context),
  });
  return { entry: { ...entry, target: 'fleet' }, tool: rollout };
}

async function planEverywhere(
  loaded: LoadedTool,
  own: JsonObject,
  pace: PaceAndReach,
  context: FleetContext,
): Promise<Plan<RolloutDraft>> {
  const { entry, tool } = loaded;
  await requireTool(context, 'rollout_status');
  // A wave is judged once its devices are back, not as soon as they have been told to restart.
  const given = 'wait' in tool.input ? { wait: true, ...own } : own;
  const template = new InputTemplate(given, entry.inputSchema.properties);
  if (!template.hasVariables) validate(loaded, { arguments: given }, context.settings);

  const unfilled: UnifiError[] = [];
  const absences: UnifiError[] = [];
  const survey = async (place: ConsoleContext) => {
    let input: JsonObject;
    try {
      input = template.at(place);
    } catch (error) {
      unfilled.push(toUnifiError(error));
      return undefined;
    }
    return planAt(place, loaded, input, absences);
  };
  const sites = rollsOutByConsole(tool)
    ? await surveyEachConsole(context, tool, pace, survey)
    : await surveySites(context, pace, survey);
  if (unfilled[0]) throw stopsThePlan(unfilled[0], unfilled.length - 1);
  // What is to go may be gone already. What is to change, and is nowhere, was mistyped.
  const isRemoval = /^(delete|remove)_/.test(entry.name);
  if (absences[0] && absences.length >= sites.length && !isRemoval) throw absences[0];

  const changing = sites.filter(({ steps }) => steps.length > 0);
  const isRisky = changing.some(({ steps }) => steps.some(({ risks }) => risks?.length));
  const tier = changing.length > 1 || isRisky ? 'destructive' : entry.tier;
  const summaries = new Set(changing.map(({ steps }) => steps[0]?.change.summary));
  const [summary = entry.name] = summaries;
  const title = summaries.size > 1 ? `${summary}, and the like` : summary;
  const plan = await planChangeRollout(context, { title, sites, pace, options: { tier } });
  const isRaised = changing.length > 1 && entry.tier !== 'destructive';
  if (isRaised) plan.risks?.unshift(`This changes ${changing.length} sites.`);
  return { ...plan, tier };
}

async function surveyEachConsole(
  context: FleetContext,
  { needs }: AnyTool,
  pace: PaceAndReach,
  survey: (place: ConsoleContext) => Promise<SiteSurvey | undefined>,
): Promise<SitePlan[]> {
  const consoles = await surveyConsoles(context, { ...pace, needs }, async (place) => [
    (await survey(place)) ?? { steps: [], skipped: [] },
  ]);
  if (consoles.length > 0 || !needs) return consoles;
  throw new UnifiError(
    'unsupported',
    `This needs ${describeNeeds(needs)}, which no selected console has.`,
    { hint: 'See `unifi controller list`.' },
  );
}

async function planAt(
  place: ConsoleContext,
  { entry, tool }: LoadedTool,
  input: JsonObject,
  absences: UnifiError[],
): Promise<SiteSurvey> {
  const subject = subjectOf({ entry, tool }, input);
  const name = subject ?? entry.name;
  try {
    const { runtime, caller, signal } = place;
    const origin = { runtime, caller, signal, callersFleet: await place.fleet() };
    const planned = await planCall(origin, entry.name, input, keyOf(place));
    const steps = stepsOf([planned]);
    const right = { name, reason: 'It is already right.', alreadyRight: true };
    return { steps, skipped: steps.length > 0 ? [] : [right] };
  } catch (error) {
    if (!subject || !lacksSubject(error, subject, input)) throw error;
    absences.push(error);
    const reason = error.message.replace(` on ${titleOf(place)}`, '');
    return { steps: [], skipped: [{ name, reason }] };
  }
}

/** The name of the existing object that the call acts on: its first argument, if that is required. */
function subjectOf({ entry, tool }: LoadedTool, input: JsonObject): string | undefined {
  const [first = ''] = Object.keys(tool.input);
  const value = input[first];
  const isSubject =
    entry.inputSchema.required?.includes(first) && !entry.name.startsWith('create_');
  return isSubject && typeof value === 'string' ? value : undefined;
}

/**
 * A site that lacks something else, such as the network that a Wi-Fi is to join, cannot take the
 * change. Where the two have one name it is not known which is missing, so the site counts as missed.
 */
function lacksSubject(error: unknown, subject: string, input: JsonObject): error is UnifiError {
  if (!hasCode(error, 'not_found') || error.status !== undefined) return false;
  const uses = Object.values(input)
    .flat()
    .filter((value) => value === subject).length;
  const quoted = /"(.*)"/.exec(error.message)?.[1];
  return (
    uses === 1 && (quoted === undefined ? error.message.includes(subject) : quoted === subject)
  );
}

function stopsThePlan({ message, hint = '' }: UnifiError, others: number): UnifiError {
  const more = others > 0 ? ` A value is missing at ${others} more, too.` : '';
  return invalid(`${message}${more}`, hint);
}
