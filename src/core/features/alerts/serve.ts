// A worker's share of the alerts. The store is the queue, so they go out even while Redis is down.
import { Fleet } from '../../fleet/fleet.ts';
import { pause } from '../../platform/heartbeat.ts';
import type { Log } from '../../platform/log.ts';
import type { Runtime } from '../../platform/runtime.ts';
import { HEALTH_INTERVAL } from '../../platform/settings/worker.ts';
import { duringOutage } from '../../platform/store/outage.ts';
import { storeService } from '../../platform/store/service.ts';
import { messageOf } from '../../util/errors.ts';
import { timerMs } from '../../util/values.ts';
import { Courier } from './delivery.ts';
import { tidyAlerts } from './housekeeping.ts';
import { routeAlerts, type RouterContext } from './router.ts';

/** A channel is sent one message in each poll, which is within PagerDuty's 120 a minute. */
const POLL_MS = 500;

/** Any number of workers may do this at once. It runs until `signal`, and never rejects. */
export async function serveAlerts(runtime: Runtime, log: Log, signal: AbortSignal): Promise<void> {
  const context = routerContext(runtime, signal);
  const courier = new Courier(runtime, await context.store(), log);
  const repeat = async (what: string, everyMs: number, work: () => Promise<void>) => {
    let complaint: string | undefined;
    do {
      const problem = await duringOutage(undefined, work()).then(() => undefined, messageOf);
      if (problem && problem !== complaint) log('error', `Could not ${what}. ${problem}`);
      complaint = problem;
    } while (await pause(everyMs, signal));
  };
  const intervalMs = timerMs(runtime.settings.get(HEALTH_INTERVAL));
  await Promise.all([
    repeat('route alerts', POLL_MS, () => routeAlerts(context)),
    repeat('deliver alerts', POLL_MS, () => courier.dispatch()),
    repeat('tidy alerts', intervalMs, () => tidyAlerts(context)),
  ]);
  await courier.finish();
}

export function routerContext(runtime: Runtime, signal: AbortSignal): RouterContext {
  return {
    settings: runtime.settings,
    store: () => runtime.use(storeService),
    fleet: () => Fleet.open(runtime, {}, { signal, mayWrite: false }),
  };
}
