// From what each site needs to the plan that is shown and confirmed.
import { matchesSite } from '../../fleet/names.ts';
import type { FailureRow } from '../../fleet/sweep.ts';
import type { Context } from '../../tool/context.ts';
import type { Plan, Preview } from '../../tool/plan.ts';
import { listOf } from '../../tool/tool.ts';
import { ambiguous, noSuch } from '../../util/choose.ts';
import { counted } from '../../util/counted.ts';
import { formatLength } from '../../util/durations.ts';
import { siteFinder } from './caller.ts';
import { requireFree } from './locks.ts';
import { type Kind, type Names, type RolloutOptions, type SitePlan, titleOfSite } from './model.ts';
import { inWaves } from './waves.ts';

/** A whole rollout before it starts. Every step of its plan carries this. */
export interface RolloutDraft<Data = unknown> {
  kind: Kind;
  terms: RolloutOptions;
  sites: SitePlan<Data>[];
}

export interface RolloutPreview extends Preview {
  changes: { summary: string; target: Names & { site: string; name: string; wave: number } }[];
  skipped: (Names & { name: string; reason: string })[];
  errors: FailureRow[];
}

export interface Shaping {
  canary?: string[] | undefined;
  max_wave: number;
}

export async function planRollout<Data>(
  context: Context,
  { errors = [], ...surveyed }: RolloutDraft<Data> & { errors?: FailureRow[] },
  { canary = [], max_wave }: Shaping,
): Promise<Plan<RolloutDraft<Data>>> {
  const { terms } = surveyed;
  await requireFree((await context.store()).read, surveyed.sites, terms.undoes);
  const canaries = await namedSites(context, surveyed.sites, canary);
  const sites = inWaves(surveyed.sites, canaries, max_wave);
  const draft = { ...surveyed, sites };

  const steps = sites.flatMap(({ names, wave, steps, controller_id, console_id, site }) =>
    steps.map(({ stage, change: { name, summary, data } }) => ({
      summary,
      target: { ...names, site: names.site ?? '', name, wave },
      precondition: [controller_id, console_id, site, stage, data],
      data: draft,
    })),
  );
  const skipped = sites.flatMap(({ names, skipped }) =>
    skipped.map((one) => ({ ...names, ...one })),
  );
  const waves = wavesOf(sites);
  const pace = steps.length > 0 && { summary: describePace(terms, waves) };
  const omissions = sites.flatMap((site) =>
    site.skipped.map(({ name, reason }) => `Skipped ${name} at ${titleOfSite(site)}. ${reason}`),
  );
  return {
    steps,
    warnings: [],
    preview: { title: terms.title, ...pace, waves, skipped, errors },
    unchanged: { ...listOf([]), skipped, errors, warnings: omissions },
  };
}

export function draftOf<Data>({ steps: [step] }: Plan<RolloutDraft<Data>>): RolloutDraft<Data> {
  if (!step) throw new Error('A rollout that is applied has steps.');
  return step.data;
}

async function namedSites<Data>(context: Context, sites: SitePlan<Data>[], names: string[]) {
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
  const { soak_seconds, max_failures, window, timezone } = terms;
  const sites = waves.reduce((sum, wave) => sum + wave.sites, 0);
  const limit =
    max_failures === 0 ? 'at the first failure' : `past ${counted(max_failures, 'failure')}`;
  const hours = window ? ` Steps start only in ${window} (${timezone ?? ''}).` : '';
  return (
    `${counted(sites, 'site')} in ${counted(waves.length, 'wave')}, ` +
    `each soaked for ${formatLength(soak_seconds)}. It halts ${limit}.${hours}`
  );
}
