// Rollouts in the store: making, reading and ending them.
import type { Reader, Writer } from '../../platform/store/store.ts';
import { batches } from '../../util/lists.ts';
import type { HealthFinding } from '../monitoring/health/judge.ts';
import { lockSites } from './locks.ts';
import type { Names, Rollout, RolloutRow, SitePlan, SiteWork, StepChange } from './model.ts';
import { type Initiator, type RolloutOptions, type StepRow, storable } from './model.ts';

const NOT_SENT = { call_id: null, sent_at: null, accepted: 0, ended_at: null };

/** The planned steps are numbered from 0 in the order given. What is skipped comes after them. */
export async function insertRollout(writer: Writer, rollout: Rollout, sites: SitePlan[]) {
  const { id: rollout_id, terms, sponsor } = rollout;
  await writer
    .insertInto('rollouts')
    .values({ ...rollout, terms: JSON.stringify(terms), sponsor: JSON.stringify(sponsor) })
    .execute();
  await lockSites(writer, rollout_id, sites);

  const siteRows = sites.map(({ controller_id, console_id, site, names, wave }, number) => {
    const place = { controller_id, console_id, site, names: JSON.stringify(names) };
    return { rollout_id, number, ...place, wave, baseline: null, regression: null };
  });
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

type NewStep = Pick<StepRow, 'site_number' | 'stage' | 'change' | 'state' | 'detail'>;

function plannedSteps({ steps }: SitePlan, site_number: number): NewStep[] {
  return steps.map(({ stage, change }) => {
    return { site_number, stage, change: JSON.stringify(change), state: 'pending', detail: null };
  });
}

function omissions({ skipped, unreached, label }: SitePlan, site_number: number): NewStep[] {
  const omission = (name: string, state: StepRow['state'], reason: string): NewStep => {
    const change = JSON.stringify({ name, summary: '', data: null } satisfies StepChange);
    return { site_number, stage: 0, change, state, detail: storable(reason) };
  };
  if (unreached !== undefined) return [omission(label, 'unreached', unreached)];
  return skipped.map(({ name, reason }) => omission(name, 'excluded', reason));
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

/** Ends it for good, which frees its sites and deletes the secrets that it was to set. */
export async function endRollout(
  writer: Writer,
  { id, kind }: Pick<Rollout, 'id' | 'kind'>,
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
  await writer.deleteFrom('rollout_locks').where('rollout_id', '=', id).execute();
  await writer.deleteFrom('mutes').where('owner', 'like', `${id}/%`).execute();
  await writer
    .deleteFrom('rollout_secrets')
    .where((is) =>
      is.or([is('rollout_id', '=', id).and('expires_at', 'is', null), is('expires_at', '<=', now)]),
    )
    .execute();
  if (kind === 'upgrade') return;
  // What `unifi undo` keeps of each step holds the new passphrase as well.
  const calls = writer.selectFrom('rollout_steps').select('call_id').where('rollout_id', '=', id);
  await writer.deleteFrom('journal').where('call_id', 'in', calls).execute();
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
