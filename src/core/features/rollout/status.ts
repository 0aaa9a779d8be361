// Rollouts as results show them.
import type { Reader } from '../../platform/store/store.ts';
import type { Context } from '../../tool/context.ts';
import { mayUseModule } from '../../tool/opt-in.ts';
import { listOf } from '../../tool/tool.ts';
import { ambiguous } from '../../util/choose.ts';
import { EXIT, UnifiError } from '../../util/errors.ts';
import { placeFinder } from './caller.ts';
import { isLive, type Rollout, type StepRow } from './model.ts';
import { parseRollout, readRollout, readSites } from './records.ts';

export const STEP_STATES = [
  'verified',
  'failed',
  'skipped',
  'untouched',
  'underway',
  'reverted',
] as const;
export type StepState = (typeof STEP_STATES)[number];

const SHOWN: Record<StepRow['state'], StepState> = {
  pending: 'untouched',
  underway: 'underway',
  verified: 'verified',
  failed: 'failed',
  reverting: 'underway',
  reverted: 'reverted',
  skipped: 'skipped',
  excluded: 'skipped',
  unreached: 'skipped',
};

export type Summary = Awaited<ReturnType<typeof summarise>>;
export type Status = Awaited<ReturnType<typeof statusOf>>;

function shownState(rollout: Rollout) {
  if (rollout.state !== 'running') return rollout.state;
  if (!isLive(rollout)) return 'interrupted';
  return rollout.aborting ? 'aborting' : 'running';
}

export const isActive = ({ state }: Pick<Summary, 'state'>) =>
  state === 'queued' || state === 'running' || state === 'aborting';

export async function summarise(read: Reader, rollout: Rollout) {
  const { id, kind, terms, sponsor, waves_passed, created_at, ended_at } = rollout;
  const tallies = await read
    .selectFrom('rollout_steps')
    .select(({ fn }) => ['state', fn.countAll().as('steps')])
    .where('rollout_id', '=', id)
    .groupBy('state')
    .execute();
  const sites = await read
    .selectFrom('rollout_sites')
    .select(({ fn }) => [fn.max('wave').as('waves'), fn.count('regression').as('degraded')])
    .where('rollout_id', '=', id)
    .executeTakeFirstOrThrow();

  const counts = { verified: 0, failed: 0, skipped: 0, untouched: 0, underway: 0, reverted: 0 };
  const others = { planned: 0, unreached: 0, degraded: Number(sites.degraded) };
  for (const { state, steps } of tallies) {
    counts[SHOWN[state]] += Number(steps);
    if (state !== 'excluded') others[state === 'unreached' ? state : 'planned'] += Number(steps);
  }
  const state = shownState(rollout);
  const { title, ...options } = terms;
  return {
    id,
    kind,
    title,
    state,
    detail: state === 'interrupted' ? null : rollout.detail,
    waves: Number(sites.waves),
    waves_passed,
    counts: { ...counts, ...others },
    ...options,
    run_as: sponsor.principal.name,
    created_at: new Date(created_at).toISOString(),
    ended_at: ended_at === null ? null : new Date(ended_at).toISOString(),
  };
}

/** The summary, with a row for each step and for each site that is less healthy than it was. */
export async function statusOf(read: Reader, id: string, only?: StepState[]) {
  const summary = await summarise(read, await readRollout(read, id));
  const sites = await readSites(read, id);
  const degraded = sites.flatMap(({ names, regression }) =>
    regression === null ? [] : { ...names, detail: regression },
  );
  const rows = sites.flatMap(({ names, wave, steps }) =>
    steps.map(({ change: { name, summary }, state, detail, call_id, plan_id }) => ({
      wave: summary ? wave : null,
      ...names,
      name,
      change: summary || null,
      state: SHOWN[state],
      detail,
      call_id,
      plan_id,
    })),
  );
  return {
    ...summary,
    degraded,
    ...listOf(rows.filter(({ state }) => only?.includes(state) ?? true)),
  };
}

/** A site that did not answer or cannot take the change makes it partial, though it has no step. */
export function exitCodeOf(summary: Summary): number {
  const { verified, planned, failed, reverted, degraded, unreached } = summary.counts;
  if (isActive(summary)) return EXIT.ok;
  if (failed + reverted + degraded > 0) return EXIT.failed;
  const whole = summary.state === 'completed' && verified === planned && unreached === 0;
  return whole ? EXIT.ok : EXIT.partial;
}

/** Newest first. A caller limited by labels sees their own, and those wholly within the labels. */
export async function* rolloutsSeen(context: Context, idPrefix = ''): AsyncGenerator<Rollout> {
  const [{ read }, fleet] = [await context.store(), await context.fleet()];
  const find = placeFinder(fleet);
  const rows = await read
    .selectFrom('rollouts')
    .selectAll()
    .where('id', 'like', `${idPrefix}%`)
    .orderBy('created_at', 'desc')
    .execute();
  for (const rollout of rows.map(parseRollout)) {
    const { undoes } = rollout.terms;
    const { opt_in_module } = (undoes ? await readRollout(read, undoes) : rollout).terms;
    if (opt_in_module && !mayUseModule(opt_in_module, context)) continue;
    if (fleet.limited && rollout.sponsor.principal.id !== context.principal.id) {
      const query = read.selectFrom('rollout_sites').where('rollout_id', '=', rollout.id);
      const places = await query.select(['controller_id', 'console_id', 'site']).execute();
      if (!places.every(find)) continue;
    }
    yield rollout;
  }
}

/** By its id or the start of that. Without one, the latest. */
export async function findRollout(context: Context, id?: string): Promise<Rollout> {
  const found: Rollout[] = [];
  for await (const rollout of rolloutsSeen(context, id?.toLowerCase())) {
    if (id === undefined) return rollout;
    found.push(rollout);
  }
  const ids = found.map((rollout) => rollout.id);
  if (ids.length > 1)
    throw ambiguous(`Several rollouts start with ${id ?? ''}`, ids, 'Give the whole id.');
  if (found[0]) return found[0];
  throw new UnifiError(
    'not_found',
    id ? `No rollout has the id ${id}.` : 'There are no rollouts.',
    {
      hint: id ? 'See `unifi rollout list`.' : '`unifi fleet upgrade` starts one.',
    },
  );
}
