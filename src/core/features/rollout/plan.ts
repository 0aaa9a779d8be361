// From what each site needs to the plan that is shown and confirmed.
import { matchesSite } from '../../fleet/names.ts';
import type { FailureRow } from '../../fleet/sweep.ts';
import type { Context } from '../../tool/context.ts';
import type { Plan, Preview, PreviewStep } from '../../tool/plan.ts';
import { listOf } from '../../tool/tool.ts';
import { ambiguous, noSuch } from '../../util/choose.ts';
import { counted } from '../../util/counted.ts';
import { formatLength } from '../../util/durations.ts';
import { siteFinder } from './caller.ts';
import { type ChangeGroup, groupChanges, groupNotes } from './groups.ts';
import { requireFree } from './locks.ts';
import {
  type Names,
  type Omission,
  type RolloutKind,
  type RolloutOptions,
  type SitePlan,
  titleOfSite,
} from './model.ts';
import { inWaves } from './waves.ts';
import { describeWindow } from './window.ts';

/** A whole rollout before it starts. Every step of its plan carries this. */
export interface RolloutDraft {
  kind: RolloutKind;
  terms: RolloutOptions;
  sites: SitePlan[];
}

export interface RolloutPreview extends Preview {
  changes: (PreviewStep & { target: Names & { site: string; name: string; wave: number } })[];
  /** Absent for upgrades, where the order within each site is what matters. */
  groups?: ChangeGroup[];
  skipped: (Names & { name: string; reason: string; already_right?: true })[];
  errors: FailureRow[];
}

interface WaveOptions {
  canary?: string[] | undefined;
  max_wave: number;
}

export async function planRollout(
  context: Context,
  surveyed: RolloutDraft,
  { canary = [], max_wave }: WaveOptions,
): Promise<Plan<RolloutDraft>> {
  const { kind, terms } = surveyed;
  await requireFree((await context.store()).read, surveyed.sites, terms.undoes);
  const canaries = await namedSites(context, surveyed.sites, canary);
  const sites = inWaves(surveyed.sites, canaries, max_wave);
  const draft = { kind, terms, sites };

  const steps = sites.flatMap(({ names, wave, steps, controller_id, console_id, site }) =>
    steps.map(({ stage, identity, request, change: { name, summary, data, call } }) => ({
      summary,
      target: { ...names, site: names.site ?? '', name, wave },
      ...(call && call.diff.length > 0 && { diff: call.diff }),
      ...(request && { request }),
      precondition: [controller_id, console_id, site, stage, identity ?? data],
      data: draft,
    })),
  );
  const { skipped, errors } = omissionsOf(sites);
  const waves = wavesOf(sites);
  const pace = steps.length > 0 && { summary: describePace(terms, waves) };
  const groups = kind !== 'upgrade' && { groups: groupChanges(sites) };
  const skips = (site: SitePlan) =>
    site.skipped.filter(isSkip).map(({ name, reason }) => `Skipped ${name}. ${reason}`);
  return {
    steps,
    warnings: groupNotes(sites, (site) => site.steps.flatMap(({ warnings = [] }) => warnings)),
    risks: groupNotes(sites, (site) => site.steps.flatMap(({ risks = [] }) => risks)),
    preview: { title: terms.title, ...pace, waves, ...groups, skipped, errors },
    unchanged: { ...listOf([]), skipped, errors, warnings: groupNotes(sites, skips) },
  };
}

const isSkip = ({ code, alreadyRight }: Omission) => code === undefined && !alreadyRight;

function omissionsOf(sites: SitePlan[]) {
  const skipped: RolloutPreview['skipped'] = [];
  const errors: FailureRow[] = [];
  for (const { names, skipped: omissions } of sites) {
    for (const { name, reason, code, alreadyRight } of omissions) {
      const { site, ...console } = names;
      if (code) errors.push({ ...console, ...(site !== null && { site }), code, message: reason });
      else skipped.push({ ...names, name, reason, ...(alreadyRight && { already_right: true }) });
    }
  }
  return { skipped, errors };
}

export function draftOf({ steps: [step] }: Plan<RolloutDraft>): RolloutDraft {
  if (!step) throw new Error('A rollout that is applied has steps.');
  return step.data;
}

async function namedSites(context: Context, sites: SitePlan[], names: string[]) {
  const changing = sites.filter(({ steps }) => steps.length > 0);
  if (names.length === 0 || changing.length === 0) return [];
  const find = siteFinder(await context.fleet());
  const isNamed = (plan: SitePlan, name: string) => {
    const site = find(plan);
    return titleOfSite(plan) === name || (site !== undefined && matchesSite(site, name));
  };
  const chosen = names.map((name) => {
    const found = changing.filter((site) => isNamed(site, name));
    const labels = changing.map(({ label }) => label);
    if (!found[0]) throw noSuch('site with something to change', name, labels);
    if (found.length === 1) return found[0];
    throw ambiguous(
      'More than one canary could be meant',
      found.map(titleOfSite),
      'Give it in full.',
    );
  });
  return [...new Set(chosen)];
}

function wavesOf(sites: SitePlan[]) {
  const waves: { wave: number; sites: number; steps: number }[] = [];
  for (const { wave, steps } of sites) {
    if (wave === null) continue;
    const totals = (waves[wave - 1] ??= { wave, sites: 0, steps: 0 });
    totals.sites += 1;
    totals.steps += steps.length;
  }
  return waves;
}

function describePace(terms: RolloutOptions, waves: { sites: number }[]): string {
  const { soak_seconds, max_failures, window, on_failure, at } = terms;
  const sites = waves.reduce((sum, wave) => sum + wave.sites, 0);
  const limit =
    max_failures === 0 ? 'at the first failure' : `past ${counted(max_failures, 'failure')}`;
  return [
    `${counted(sites, 'site')} in ${counted(waves.length, 'wave')}, each soaked for ${formatLength(soak_seconds)}.`,
    `It halts ${limit}${on_failure === 'revert' ? ', and a site that fails is put back' : ''}.`,
    at && `A worker starts it at ${at}.`,
    window && `Steps start only in ${describeWindow(terms)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}
