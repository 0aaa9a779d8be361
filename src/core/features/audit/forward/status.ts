// How each collector is doing, for `audit forward list` and `doctor`.
import { storedRange } from '../../../audit/stored.ts';
import { isLimited, roleAllows } from '../../../auth/principal.ts';
import { duringOutage } from '../../../platform/store/outage.ts';
import type { Reader } from '../../../platform/store/store.ts';
import type { Context } from '../../../tool/context.ts';
import { counted } from '../../../util/counted.ts';
import { allCollectors } from './collector.ts';

/** A worker sends a record within seconds, so one that has waited this long has no worker. */
const STALLED_AFTER_MS = 5 * 60_000;

const isoOf = (time: number | null) => (time === null ? null : new Date(time).toISOString());

export async function collectorStatuses(read: Reader) {
  const collectors = await allCollectors(read);
  const { first, last } = await storedRange(read);
  const oldest = read.selectFrom('audit').select('time').orderBy('seq').limit(1);
  return Promise.all(
    collectors.map(async (collector) => {
      const { name, type, address, forwarded_seq, forwarded_at, created_at, error } = collector;
      const next = await oldest.where('seq', '>', forwarded_seq).executeTakeFirst();
      const idleSince = next && Math.max(next.time, forwarded_at ?? created_at);
      const stalled = idleSince !== undefined && Date.now() - idleSince > STALLED_AFTER_MS;
      const state: 'ok' | 'failing' | 'stalled' = error ? 'failing' : stalled ? 'stalled' : 'ok';
      return {
        name,
        type,
        address,
        state,
        waiting: Math.max(0, last - Math.max(forwarded_seq, first - 1)),
        forwarded_seq,
        forwarded_at: isoOf(forwarded_at),
        failing_since: isoOf(collector.failing_since),
        error,
      };
    }),
  );
}

const HINTS = {
  ok: null,
  failing: 'No record is lost. Fix the collector, then try it with `unifi audit forward run`.',
  stalled: 'Start `unifi worker`, or send them with `unifi audit forward run`.',
};

/** A `doctor` row for each collector, for a caller who may list them. None fails the command. */
export async function checkForwarding({ principal, store }: Context) {
  if (isLimited(principal) || !roleAllows(principal.role, 'fleet-admin')) return [];
  const statuses = await duringOutage([], collectorStatuses((await store()).read));
  return statuses.map(({ name, state, waiting, error }) => ({
    check: 'audit_forwarding',
    status: state === 'ok' ? ('ok' as const) : ('warning' as const),
    detail:
      `${counted(waiting, 'record is', 'records are')} waiting for ${name}. ${error ?? ''}`.trim(),
    hint: HINTS[state],
    code: null,
  }));
}
