// Each server's breaker, weight and speed. They are in the store, so that CLI runs share them.
import type { Runtime } from '../../platform/runtime.ts';
import {
  GATEWAY_BREAKER_FAILURES,
  GATEWAY_BREAKER_PAUSE,
} from '../../platform/settings/gateway.ts';
import { storeService } from '../../platform/store/service.ts';
import type { GatewayTables } from '../../platform/store/tables/gateway.ts';
import { messageOf } from '../../util/errors.ts';
import { timerMs } from '../../util/values.ts';
import type { Upstream } from './config.ts';

export const FULL_WEIGHT = 100;
const LEAST_WEIGHT = 5;
const WEIGHT_REGAINED = 10;
/** How far one answer moves the average response time. */
const SMOOTHING = 0.3;

export const HEALTH = ['failures', 'rested_until', 'last_error', 'weight', 'latency_ms'] as const;
export type UpstreamHealth = Pick<GatewayTables['upstreams'], (typeof HEALTH)[number]>;

export function breakerOf({ rested_until }: UpstreamHealth): 'closed' | 'open' | 'half_open' {
  if (rested_until === null) return 'closed';
  return rested_until > Date.now() ? 'open' : 'half_open';
}

/**
 * Whether a call may go to a server. When its breaker's pause ends, only one caller gets the trial
 * call.
 */
export async function admit(
  runtime: Runtime,
  { id }: Upstream,
  health: UpstreamHealth,
): Promise<boolean> {
  const breaker = breakerOf(health);
  if (breaker !== 'half_open') return breaker === 'closed';
  const store = await runtime.use(storeService);
  const claimed = await store.write((writer) =>
    writer
      .updateTable('upstreams')
      .set({ rested_until: restEnd(runtime) })
      .where('id', '=', id)
      .where((row) =>
        row.or([row('rested_until', '<=', Date.now()), row('rested_until', 'is', null)]),
      )
      .returning('id')
      .execute(),
  );
  return claimed.length > 0;
}

export function answered(runtime: Runtime, upstream: Upstream, ms?: number): Promise<void> {
  return update(runtime, upstream, ({ weight, latency_ms: mean }) => ({
    failures: 0,
    rested_until: null,
    last_error: null,
    weight: Math.min(weight + WEIGHT_REGAINED, FULL_WEIGHT),
    latency_ms: ms === undefined || mean === null ? (ms ?? mean) : mean + (ms - mean) * SMOOTHING,
  }));
}

export function failed(runtime: Runtime, upstream: Upstream, message: string): Promise<void> {
  const enough = runtime.settings.get(GATEWAY_BREAKER_FAILURES);
  return update(runtime, upstream, ({ failures, weight }) => ({
    failures: failures + 1,
    rested_until: failures + 1 >= enough ? restEnd(runtime) : null,
    last_error: message.replaceAll('\0', ''),
    weight: Math.max(Math.floor(weight / 2), LEAST_WEIGHT),
  }));
}

function restEnd({ settings }: Runtime): number {
  return Date.now() + timerMs(settings.get(GATEWAY_BREAKER_PAUSE));
}

/** The call is over by now, and its answer must not be lost to a fault in the store. */
async function update(
  runtime: Runtime,
  { id, name }: Upstream,
  change: (health: UpstreamHealth) => Partial<UpstreamHealth>,
): Promise<void> {
  try {
    const store = await runtime.use(storeService);
    await store.write(async (writer) => {
      const row = writer.selectFrom('upstreams').select(HEALTH).where('id', '=', id);
      const health = await row.executeTakeFirst();
      if (!health) return;
      await writer.updateTable('upstreams').set(change(health)).where('id', '=', id).execute();
    });
  } catch (error) {
    runtime.warn(`Could not save the state of ${name}. ${messageOf(error)}`);
  }
}
