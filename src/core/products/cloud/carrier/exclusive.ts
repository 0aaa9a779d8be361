// The vendor lets two subscribers share a number, so checking and then creating must hold a lock.
import { setTimeout as sleep } from 'node:timers/promises';
import { releaseLease, takeLease } from '../../../platform/store/leases.ts';
import type { Context } from '../../../tool/context.ts';
import { UnifiError } from '../../../util/errors.ts';

/** One for the whole store, since two controllers may lead to the same ISP. */
const LEASE = 'carrier-subscribers';
const LEASE_MS = 10_000;
const RETRY_MS = 250;

/**
 * Runs `work` under the lease. It must call `checkLease` before each subscriber that it creates.
 */
export async function exclusively<T>(
  context: Context,
  work: (checkLease: () => void) => Promise<T>,
): Promise<T> {
  const store = await context.store();
  let heldUntil = 0;
  const take = async () => {
    const asked = Date.now();
    const taken = await takeLease(store, LEASE, context.callId, LEASE_MS);
    if (taken) heldUntil = asked + LEASE_MS;
    return taken;
  };
  // After the lease expires, another process may have created subscribers, so it is never retaken.
  const held = () => Date.now() < heldUntil;

  while (!(await take())) {
    context.progress({ done: 0, total: 1, message: 'Waiting for another import to end' });
    await sleep(RETRY_MS, undefined, { signal: context.signal });
  }
  let renewal: Promise<unknown> = Promise.resolve();
  const timer = setInterval(() => {
    renewal = renewal.then(() => held() && take()).catch(() => false);
  }, LEASE_MS / 5);
  try {
    return await work(() => {
      if (held()) return;
      throw new UnifiError('store_error', 'The lock that prevents duplicates was lost.', {
        hint: 'Run the command again. Nobody will be created twice.',
      });
    });
  } finally {
    clearInterval(timer);
    await renewal;
    await releaseLease(store, LEASE, context.callId);
  }
}
