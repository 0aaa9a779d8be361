// The arguments that the pipeline adds to a tool, and handles on its behalf.
import * as z from 'zod';
import type { LabelValues } from '../fleet/site-filter.ts';
import { duration, isObject, type JsonObject } from '../util/values.ts';
import type { ControlName, ToolEntry } from './entry.ts';
import { pairs } from './inputs.ts';
import { type AnyTool, mutates } from './tool.ts';

// Both lean to the safe side: a typo never confirms, and a typo previews.
const confirms = (value: unknown) =>
  typeof value === 'string' ? /^(true|1|yes)$/i.test(value) : value;
const previews = (value: unknown) =>
  typeof value === 'string' ? !/^(false|0|no|)$/i.test(value.trim()) : value;

const name = z.string().trim().min(1);

/** Each item is whole, commas and all. */
const phrases = <Item extends z.ZodType>(item: Item, description: string) =>
  z.array(item).meta({ description, format: 'phrases' });

const labelValues = (split: (values: string) => string[]) =>
  name.regex(/^[^=]+=/, 'expected NAME=VALUE').transform((text): LabelValues => {
    const at = text.indexOf('=');
    return [text.slice(0, at).trim(), split(text.slice(at + 1)).map((value) => value.trim())];
  });

export const controlsSchema = z
  .object({
    controller: name.describe('Controller name'),
    console_id: name.describe('Console behind a cloud account: name or id'),
    site_id: name.describe('Site: name, short name or id'),
    controllers: z.array(name).min(1).describe('Only these controllers'),
    sites: z
      .array(name)
      .min(1)
      .meta({ description: 'Sites: name, short name or id', format: 'phrases' }),
    labels: pairs('Only sites with these labels'),
    label_in: phrases(
      labelValues((values) => values.split(',')),
      'Only sites whose label is one of: NAME=A,B',
    ),
    label_not: phrases(
      labelValues((value) => [value]),
      'Not sites with this label: NAME=VALUE',
    ),
    exclude: phrases(name, 'Not this site, console or controller'),
    all_controllers: z.boolean().describe('Run across the whole fleet'),
    all_sites: z.boolean().describe("Run on all of a controller's sites"),
    timeout_seconds: duration.describe('Time allowed for each console'),
    deadline_seconds: duration.describe('Time allowed for the whole sweep'),
    show_secrets: z.boolean().describe('Reveal secrets. Needs the admin role, and is audited'),
    fresh: z.boolean().describe('Ask the controller, even if the answer is cached in Redis'),
    dry_run: z.preprocess(previews, z.boolean()).describe('Show the plan and change nothing'),
    confirm: z.preprocess(confirms, z.boolean()).describe('Apply without asking'),
    plan_id: name.describe('With confirm: apply only if the plan still has this id'),
    rollout: z.unknown(),
  } satisfies Record<ControlName, z.ZodType>)
  .partial();

export type Controls = z.output<typeof controlsSchema>;

const SWEEP: ControlName[] = ['timeout_seconds', 'deadline_seconds'];
const FILTERS: ControlName[] = ['label_in', 'label_not', 'exclude'];
/** Any of these takes a call beyond one site. */
const WIDENING: ControlName[] = [
  'all_controllers',
  'all_sites',
  'controllers',
  'sites',
  'labels',
  ...FILTERS,
];
const CHOOSING: Record<AnyTool['target'], ControlName[]> = {
  none: [],
  controller: ['controller'],
  account: ['controller'],
  console: ['controller', 'console_id'],
  site: ['controller', 'console_id', 'site_id'],
  fleet: ['controller', 'controllers', 'console_id', 'site_id', 'all_controllers', 'labels'],
};

const reachesSites = (tool: AnyTool) => tool.target === 'site' || tool.perSite !== undefined;

export const rollsOutByConsole = (tool: AnyTool) => 'rollsOut' in tool && tool.rollsOut === true;

/** Whether a selection turns the tool into a rollout. One that names its own site is about that one. */
export function canRollOut(tool: AnyTool): boolean {
  const isSingle = tool.oneTarget === true || tool.localOnly === true || 'site_id' in tool.input;
  return mutates(tool) && (reachesSites(tool) || rollsOutByConsole(tool)) && !isSingle;
}

/** A tool's controls, by the argument name that each goes under. */
export function controlsOf(tool: AnyTool): Record<string, ControlName> {
  const names = [...CHOOSING[reachesSites(tool) ? 'site' : tool.target]];
  // Where the tool has an argument of the same name, that keeps its own meaning.
  const offer = (...more: ControlName[]) =>
    names.push(...more.filter((one) => !(one in tool.input)));
  const single = tool.target !== 'none' && tool.target !== 'fleet';
  const sweeps = single && !mutates(tool) && !tool.localOnly && !tool.oneTarget;
  const bySite = reachesSites(tool) || tool.target === 'fleet';
  if (sweeps || canRollOut(tool) || tool.target === 'fleet') {
    if (bySite && !('site_id' in tool.input)) offer('sites');
    if (bySite) offer('all_sites');
    offer('controllers', 'all_controllers', 'labels', ...FILTERS, ...SWEEP);
  }
  if (single) names.push('show_secrets');
  if (!mutates(tool) && tool.cacheSeconds) names.push('fresh');
  if (mutates(tool)) names.push('dry_run', 'confirm', 'plan_id');

  // Carrier's tools already have a `plan_id`: the service plan's.
  const argumentName = (control: ControlName) =>
    control === 'plan_id' && 'plan_id' in tool.input ? 'expected_plan_id' : control;
  return Object.fromEntries(names.map((control) => [argumentName(control), control]));
}

export function asksAcrossFleet(controls: Controls): boolean {
  return WIDENING.some((control) => isGiven(controls[control]));
}

/** For a write to a site. It is asked before the arguments are validated, since it decides how. */
export function asksForRollout({ controls }: ToolEntry, given: JsonObject): boolean {
  const asks = (argument: string) => {
    const control = controls[argument];
    if (control === 'rollout') return isGiven(given[argument]);
    // An empty list of targets is refused there, and must not fall back to the default site.
    if (control === 'controllers' || control === 'sites') return (given[argument] ?? null) !== null;
    return control !== undefined && WIDENING.includes(control) && isGiven(given[argument]);
  };
  return Object.keys(given).some(asks) && Object.values(controls).includes('rollout');
}

/** Clients fill optional arguments with null, false or an empty collection, and some send text. */
function isGiven(value: unknown): boolean {
  if (Array.isArray(value) || isObject(value)) return Object.keys(value).length > 0;
  if (typeof value === 'string') return !/^\s*(false|\[\s*\]|\{\s*\})\s*$/i.test(value);
  return value !== undefined && value !== null && value !== false;
}
