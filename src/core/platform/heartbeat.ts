// A worker shows that it is alive by renewing a lease, so a killed worker is soon detected.
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UnifiError } from '../util/errors.ts';
import { releaseLease, takeLease } from './store/leases.ts';
import type { Store } from './store/store.ts';

/** The lease of a standalone worker, which handles the whole fleet. */
export const STANDALONE_WORKER = 'worker/sole';

const LONGEST_BEAT_MS = 5000;
const POLL_MS = 200;

/** The workers that are alive now: the holders of any lease named `worker/…`. */
export function liveWorkers(store: Store) {
  return store.read
    .selectFrom('leases')
    .selectAll()
    .where('name', 'like', 'worker/%')
    .where('expires_at', '>', Date.now())
    .execute();
}

export interface Heartbeat {
  store: Store;
  /** Starts with `worker/`. */
  name: string;
  holder: string;
  leaseMs: number;
}

/** A worker without Redis and one with it would each check the whole fleet. */
export async function refuseOtherKind({ store, name }: Heartbeat): Promise<void> {
  const alone = name === STANDALONE_WORKER;
  const other = (await liveWorkers(store)).find(
    (lease) => (lease.name === STANDALONE_WORKER) !== alone,
  );
  if (!other) return;
  const message = `A worker ${alone ? 'with' : 'without'} Redis is running on this store: ${other.holder}.`;
  throw new UnifiError('conflict', message, {
    hint: 'Give every worker the same UNIFI_REDIS_URL, or stop that one first.',
  });
}

export async function forgetDeadWorkers(store: Store): Promise<void> {
  await store.write((writer) =>
    writer
      .deleteFrom('leases')
      .where('name', 'like', 'worker/%')
      .where('expires_at', '<=', Date.now())
      .execute(),
  );
}

/**
 * Takes the lease, waiting for a held one to expire. If it is renewed meanwhile, its holder is
 * alive, so refuse. This lets a supervisor restart a killed worker at once.
 */
export async function claim(
  { store, name, holder, leaseMs }: Heartbeat,
  signal: AbortSignal,
  onWait: (holder: string) => void,
): Promise<void> {
  let firstSeen: number | undefined;
  while (!(await takeLease(store, name, holder, leaseMs))) {
    const held = (await liveWorkers(store)).find((lease) => lease.name === name);
    if (!held) continue;
    if (firstSeen === undefined) onWait(held.holder);
    firstSeen ??= held.expires_at;
    if (held.expires_at !== firstSeen) {
      throw new UnifiError('conflict', `Another worker is running on this store: ${held.holder}.`, {
        hint: 'Stop that one first, or set UNIFI_REDIS_URL so that workers share the fleet.',
      });
    }
    await sleep(POLL_MS, undefined, { signal });
  }
}

/**
 * Renews a claimed lease until `signal` aborts, then releases it. Rejects if another process takes
 * it.
 */
export async function beat(
  { store, name, holder, leaseMs }: Heartbeat,
  signal: AbortSignal,
  warn: (message: string) => void,
): Promise<void> {
  while (await pause(Math.min(leaseMs / 3, LONGEST_BEAT_MS), signal)) {
    const lost = await takeLease(store, name, holder, leaseMs).then(
      (kept) => !kept,
      (error: unknown) => warn(`Could not record a heartbeat. ${messageOf(error)}`),
    );
    if (lost) {
      throw new UnifiError('conflict', 'Another worker took over while this one was stalled.', {
        hint: 'Run one worker on a store.',
      });
    }
  }
  // If releasing fails, the lease expires by itself.
  await releaseLease(store, name, holder).catch(() => undefined);
}

/** False if `signal` cut it short. */
export function pause(milliseconds: number, signal: AbortSignal): Promise<boolean> {
  return sleep(milliseconds, true, { signal }).catch(() => false);
}
