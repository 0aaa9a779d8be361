// The arguments that the pipeline adds to a tool, and handles on its behalf.
import * as z from 'zod';
import { duration } from '../util/values.ts';
import type { ControlName } from './entry.ts';
import { pairs } from './inputs.ts';
import { type AnyTool, mutates } from './tool.ts';

// Both lean to the safe side: a typo never confirms, and a typo previews.
const confirms = (value: unknown) =>
  typeof value === 'string' ? /^(true|1|yes)$/i.test(value) : value;
const previews = (value: unknown) =>
  typeof value === 'string' ? !/^(false|0|no|)$/i.test(value.trim()) : value;

const name = z.string().trim().min(1);

export const controlsSchema = z
  .object({
    controller: name.describe('Controller name'),
    console_id: name.describe('Console behind a cloud account: name or id'),
    site_id: name.describe('Site: name, short name or id'),
    controllers: z.array(name).min(1).describe('Only these controllers'),
    labels: pairs('Only sites with these labels'),
    all_controllers: z.boolean().describe('Run across the fleet and merge the rows'),
    all_sites: z.boolean().describe("Run on all of one controller's sites and merge the rows"),
    timeout_seconds: duration.describe('Time allowed for each console'),
    deadline_seconds: duration.describe('Time allowed for the whole sweep'),
    show_secrets: z.boolean().describe('Reveal secrets. Needs the admin role, and is audited'),
    fresh: z.boolean().describe('Ask the controller, even if the answer is cached in Redis'),
    dry_run: z.preprocess(previews, z.boolean()).describe('Show the plan and change nothing'),
    confirm: z.preprocess(confirms, z.boolean()).describe('Apply without asking'),
    plan_id: name.describe('With confirm: apply only if the plan still has this id'),
  } satisfies Record<ControlName, z.ZodType>)
  .partial();

export type Controls = z.output<typeof controlsSchema>;

const SWEEP: ControlName[] = ['labels', 'timeout_seconds', 'deadline_seconds'];
const CHOOSING: Record<AnyTool['target'], ControlName[]> = {
  none: [],
  controller: ['controller'],
  account: ['controller'],
  console: ['controller', 'console_id'],
  site: ['controller', 'console_id', 'site_id'],
  fleet: ['controller', 'controllers', 'console_id', 'site_id', 'all_controllers', ...SWEEP],
};

/** A tool's controls, by the argument name that each goes under. */
export function controlsOf(tool: AnyTool): Record<string, ControlName> {
  const names = [...CHOOSING[tool.target]];
  const single = tool.target !== 'none' && tool.target !== 'fleet';
  if (single) names.push('show_secrets');
  if (single && !mutates(tool) && !tool.localOnly && !tool.oneTarget) {
    names.push('all_controllers', ...(tool.target === 'site' ? ['all_sites' as const] : []));
    names.push(...SWEEP);
  }
  if (!mutates(tool) && tool.cacheSeconds) names.push('fresh');
  if (mutates(tool)) names.push('dry_run', 'confirm', 'plan_id');

  // Carrier's tools already have a `plan_id`: the service plan's.
  const argumentName = (control: ControlName) =>
    control === 'plan_id' && 'plan_id' in tool.input ? 'expected_plan_id' : control;
  return Object.fromEntries(names.map((control) => [argumentName(control), control]));
}

export function asksAcrossFleet(controls: Controls): boolean {
  const labelled = Object.keys(controls.labels ?? {}).length > 0;
  return labelled || controls.all_controllers === true || controls.all_sites === true;
}
