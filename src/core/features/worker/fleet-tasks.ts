// Runs whole-fleet tasks on a schedule. A lease is the schedule: it is renewed while a task runs,
// and then held until the next is due. So a restart repeats nothing, one worker of many runs each,
// and a killed worker's task is soon run again.
import { randomUUID } from 'node:crypto';
import { pause } from '../../platform/heartbeat.ts';
import {
  SCHEDULED_BACKUP_DIR,
  SCHEDULED_BACKUP_INTERVAL,
  SCHEDULED_REVIEW_INTERVAL,
} from '../../platform/settings/alerts.ts';
import { releaseLease, takeLease } from '../../platform/store/leases.ts';
import { duringOutage } from '../../platform/store/outage.ts';
import { messageOf } from '../../util/errors.ts';
import type { WorkerDeps } from './deps.ts';
import { backUpFleet, reviewSecurity } from './fleet-task-runs.ts';

interface FleetTask {
  name: string;
  intervalSeconds: number;
  run: (deps: WorkerDeps, signal: AbortSignal) => Promise<void>;
}

export async function serveFleetTasks(deps: WorkerDeps, signal: AbortSignal): Promise<void> {
  const { settings } = deps.runtime;
  const tasks: FleetTask[] = [];
  if (settings.isSet(SCHEDULED_BACKUP_DIR)) {
    const intervalSeconds = settings.get(SCHEDULED_BACKUP_INTERVAL);
    tasks.push({ name: 'backup', intervalSeconds, run: backUpFleet });
  }
  const intervalSeconds = settings.get(SCHEDULED_REVIEW_INTERVAL);
  if (intervalSeconds)
    tasks.push({ name: 'security review', intervalSeconds, run: reviewSecurity });
  await Promise.all(tasks.map((task) => repeat(task, deps, signal)));
}

async function repeat(task: FleetTask, deps: WorkerDeps, signal: AbortSignal): Promise<void> {
  const pollMs = Math.min(deps.heartbeat.leaseMs / 3, task.intervalSeconds * 100);
  do {
    await duringOutage(undefined, runIfDue(task, deps, signal)).catch((error: unknown) => {
      if (!signal.aborted)
        deps.log('error', `The scheduled ${task.name} failed. ${messageOf(error)}`);
    });
  } while (await pause(pollMs, signal));
}

async function runIfDue(task: FleetTask, deps: WorkerDeps, signal: AbortSignal): Promise<void> {
  const { store, leaseMs } = deps.heartbeat;
  // With the interval in the name, a shorter one takes effect at once.
  const name = `schedule/${task.name}/${task.intervalSeconds}`;
  const holder = randomUUID();
  if (!(await takeLease(store, name, holder, leaseMs))) return;
  const dueAgain = Date.now() + Math.round(task.intervalSeconds * 1000);

  const ended = new AbortController();
  const keepLease = async () => {
    while (await pause(leaseMs / 3, ended.signal)) {
      if (!(await takeLease(store, name, holder, leaseMs).catch(() => true))) ended.abort();
    }
  };
  const renewing = keepLease();
  try {
    await task.run(deps, AbortSignal.any([signal, ended.signal]));
  } finally {
    ended.abort();
    await renewing;
    await (signal.aborted
      ? releaseLease(store, name, holder)
      : takeLease(store, name, holder, dueAgain - Date.now()));
  }
}
