// What a worker does beside its controllers' jobs. None of it needs Redis.
import { liveWorkers, pause } from '../../platform/heartbeat.ts';
import { requestOnce } from '../../platform/http/request-once.ts';
import { HEARTBEAT_URL } from '../../platform/settings/alerts.ts';
import { HEALTH_INTERVAL } from '../../platform/settings/worker.ts';
import { messageOf } from '../../util/errors.ts';
import { timerMs } from '../../util/values.ts';
import { serveAlerts } from '../alerts/serve.ts';
import { serveAuditForwarding } from '../audit/forward/serve.ts';
import type { WorkerDeps } from './deps.ts';
import { serveFleetTasks } from './fleet-tasks.ts';

const PING_TIMEOUT_SECONDS = 10;
const LEASE_POLL_MS = 1000;

/** Runs until `signal`, and never rejects. */
export async function serveBackground(deps: WorkerDeps, signal: AbortSignal): Promise<void> {
  await Promise.all([
    serveAlerts(deps.runtime, deps.log, signal),
    serveAuditForwarding(deps, signal),
    serveFleetTasks(deps, signal),
    pingMonitor(deps, signal),
  ]);
}

/** A worker that has lost its store or Redis checks nothing and has no lease, so it stays silent. */
async function pingMonitor({ runtime, heartbeat, log }: WorkerDeps, signal: AbortSignal) {
  const url = runtime.settings.get(HEARTBEAT_URL);
  if (url === undefined) return;
  const intervalMs = timerMs(runtime.settings.get(HEALTH_INTERVAL));
  const request = { method: 'GET', headers: {}, timeoutSeconds: PING_TIMEOUT_SECONDS, signal };
  let working: boolean;
  let complaint: string | undefined;
  do {
    const leases = await liveWorkers(heartbeat.store).catch(() => []);
    working = leases.some(({ holder }) => holder === heartbeat.holder);
    if (!working) continue;
    const problem = await requestOnce(runtime, url, request).then(
      ({ status }) => (status < 300 ? undefined : `The service answered ${status}.`),
      messageOf,
    );
    if (problem && problem !== complaint && !signal.aborted) {
      log('warn', `Could not ping ${HEARTBEAT_URL.name}. ${problem}`);
    }
    complaint = problem;
  } while (await pause(working ? intervalMs : LEASE_POLL_MS, signal));
}
