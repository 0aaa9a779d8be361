// A worker's share of the forwarding. Cursors and leases are in the store, so Redis plays no part.
import { storedRange } from '../../../audit/stored.ts';
import { pause } from '../../../platform/heartbeat.ts';
import type { Log } from '../../../platform/log.ts';
import type { Runtime } from '../../../platform/runtime.ts';
import { duringOutage } from '../../../platform/store/outage.ts';
import { storeService } from '../../../platform/store/service.ts';
import { messageOf } from '../../../util/errors.ts';
import { allCollectors, type CollectorRow } from './collector.ts';
import { forwardTo } from './deliver.ts';

const POLL_MS = 1000;

/** Runs until `signal`, and never rejects. Each collector goes at its own pace. */
export async function serveAuditForwarding(
  { runtime, log }: { runtime: Runtime; log: Log },
  signal: AbortSignal,
): Promise<void> {
  const running = new Map<string, Promise<unknown>>();
  const logError = (error: unknown) => {
    if (!signal.aborted) log('error', `Could not forward the audit log. ${messageOf(error)}`);
  };

  async function forward({ id, name, error: earlier }: CollectorRow, lastSeq: number) {
    const { sent, error } = await forwardTo(runtime, id, lastSeq, signal);
    if (error && error !== earlier) log('warn', `Audit records are waiting. ${error}`);
    if (!error && earlier && sent > 0) log('info', `The collector ${name} is receiving again.`);
  }

  async function startDue() {
    const { read } = await runtime.use(storeService);
    const collectors = await allCollectors(read);
    if (collectors.length === 0) return;
    const { last } = await storedRange(read);
    for (const collector of collectors) {
      const { id, forwarded_seq, retry_at } = collector;
      if (running.has(id) || forwarded_seq >= last || (retry_at ?? 0) > Date.now()) continue;
      const round = duringOutage(undefined, forward(collector, last)).catch(logError);
      running.set(
        id,
        round.finally(() => running.delete(id)),
      );
    }
  }

  do await duringOutage(undefined, startDue()).catch(logError);
  while (await pause(POLL_MS, signal));
  await Promise.all(running.values());
}
