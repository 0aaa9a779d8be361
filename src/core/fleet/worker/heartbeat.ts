// A worker says that it is alive by renewing a lease, so a killed one is soon known to be gone.
import type { Store } from '../../store/store.ts';

/** The one lease of a worker that has the whole fleet to itself. */
export const SOLE_WORKER = 'worker/sole';

/** Those alive now: the holders of any lease named `worker/…`. */
export function liveWorkers(store: Store) {
  return store.read
    .selectFrom('leases')
    .selectAll()
    .where('name', 'like', 'worker/%')
    .where('expires_at', '>', Date.now())
    .execute();
}
