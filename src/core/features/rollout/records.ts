// Rollouts in the store: making, reading and ending them.
import { resolveSubject } from '../../fleet/alerts/raise.ts';
import type { Reader, Writer } from '../../platform/store/store.ts';
import { batches } from '../../util/lists.ts';
import type { HealthFinding } from '../monitoring/health/judge.ts';
import { lockSites } from './locks.ts';
import type { Names, Rollout, RolloutRow, SitePlan, SiteWork, StepChange } from './model.ts';
import {
  haltSubject,
  type Initiator,
  type RolloutOptions,
  type StepRow,
  storable,
} from './model.ts';

const NOT_SENT = { call_id: null, sent_at: null, accepted: 0, ended_at: null };

/** The planned steps are numbered from 0 in the order given. What is skipped comes after them. */
export async function insertRollout(writer: Writer, rollout: Rollout, sites: SitePlan[]) {
  const { id: rollout_id, terms, sponsor } = rollout;
  await writer
    .insertInto('rollouts')
    .values({ ...rollout, terms: JSON.stringify(terms), sponsor: JSON.stringify(sponsor) })
    .execute();
  await lockSites(writer, rollout_id, sites);

  const siteRows = sites.map(
    ({ controller_id, console_id, site, names, wave, timezone }, number) => {
      const place = { controller_id, console_id, site, names: JSON.stringify(names) };
      return { rollout_id, number, ...place, wave, timezone, baseline: null, regression: null };
    },
  );
  for (const batch of batches(siteRows)) {
    await writer.insertInto('rollout_sites').values(batch).execute();
  }

  const stepRows = [...sites.flatMap(plannedSteps), ...sites.flatMap(omissions)].map(
    (step, number): StepRow => ({ rollout_id, number, ...step, ...NOT_SENT }),
  );
  for (const batch of batches(stepRows)) {
    await writer.insertInto('rollout_steps').values(batch).execute();
  }
}

type NewStep = Pick<StepRow, 'site_number' | 'stage' | 'change' | 'state' | 'detail' | 'plan_id'>;

function plannedSteps({ steps }: SitePlan, site_number: number): NewStep[] {
  return steps.map(({ stage, change, planId }) => {
    const stored = { change: JSON.stringify(change), plan_id: planId ?? null };
    return { site_number, stage, ...stored, state: 'pending', detail: null };
  });
}

function omissions({ skipped }: SitePlan, site_number: number): NewStep[] {
  return skipped.map(({ name, reason, code }) => {
    const change = JSON.stringify({ name, summary: '', data: null } satisfies StepChange);
    const state = code ? 'unreached' : 'excluded';
    return { site_number, stage: 0, change, plan_id: null, state, detail: storable(reason) };
  });
}

export function parseRollout(row: RolloutRow): Rollout {
  return {
    ...row,
    terms: JSON.parse(row.terms) as RolloutOptions,
    sponsor: JSON.parse(row.sponsor) as Initiator,
  };
}

export async function readRollout(read: Reader, id: string): Promise<Rollout> {
  const query = read.selectFrom('rollouts').selectAll().where('id', '=', id);
  return parseRollout(await query.executeTakeFirstOrThrow());
}

/** In the order of work, each with its steps. */
export async function readSites(read: Reader, id: string): Promise<SiteWork[]> {
  const siteRows = await read
    .selectFrom('rollout_sites')
    .selectAll()
    .where('rollout_id', '=', id)
    .orderBy('number')
    .execute();
  const stepRows = await read
    .selectFrom('rollout_steps')
    .selectAll()
    .where('rollout_id', '=', id)
    .orderBy('number')
    .execute();
  const sites = siteRows.map((row): SiteWork => ({
    ...row,
    names: JSON.parse(row.names) as Names,
    baseline: JSON.parse(row.baseline ?? 'null') as HealthFinding | null,
    steps: [],
  }));
  for (const row of stepRows) {
    sites[row.site_number]?.steps.push({ ...row, change: JSON.parse(row.change) as StepChange });
  }
  return sites;
}

export function updateRollout(writer: Writer, id: string, fields: Partial<RolloutRow>) {
  return writer.updateTable('rollouts').set(fields).where('id', '=', id).execute();
}

export const UNHELD = { holder: null, lease_expires_at: null };

/** Ends it for good, which frees its sites and deletes the calls that it was to make. */
export async function endRollout(
  writer: Writer,
  id: string,
  state: 'completed' | 'aborted',
  detail: string | null,
): Promise<void> {
  const now = Date.now();
  await updateRollout(writer, id, { state, detail, ended_at: now, aborting: 0, ...UNHELD });
  await writer
    .updateTable('rollout_steps')
    .set({ state: 'failed', detail: 'It may have been sent, and was never read back.' })
    .where('rollout_id', '=', id)
    .where('state', '=', 'underway')
    .execute();
  await writer
    .updateTable('rollout_steps')
    .set({ state: 'failed', detail: 'It was being put back, and that was never read back.' })
    .where('rollout_id', '=', id)
    .where('state', '=', 'reverting')
    .execute();
  await resolveSubject(writer, haltSubject(id));
  await writer.deleteFrom('rollout_locks').where('rollout_id', '=', id).execute();
  await writer.deleteFrom('mutes').where('owner', 'like', `${id}/%`).execute();
  await writer
    .deleteFrom('rollout_secrets')
    .where((is) =>
      is.or([is('rollout_id', '=', id).and('expires_at', 'is', null), is('expires_at', '<=', now)]),
    )
    .execute();
}

/** A failed step is read again if it may have been sent, and tried again if it was not. */
export async function reopenFailures(writer: Writer, id: string): Promise<void> {
  const failed = writer
    .updateTable('rollout_steps')
    .where('rollout_id', '=', id)
    .where('state', '=', 'failed');
  const afresh = { detail: null, ended_at: null };
  await failed
    .set({ state: 'pending', ...afresh })
    .where('sent_at', 'is', null)
    .execute();
  await failed.set({ state: 'underway', ...afresh }).execute();
}

/** The steps that were put back become due again. */
export async function reopenReverted(writer: Writer, id: string): Promise<void> {
  await writer
    .updateTable('rollout_steps')
    .set({ state: 'pending', detail: null, ...NOT_SENT })
    .where('rollout_id', '=', id)
    .where('state', '=', 'reverted')
    .execute();
}
