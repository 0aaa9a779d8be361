// Runs a rollout that this process has claimed: keeps its lease, and records how the run ended.
import { randomUUID } from 'node:crypto';
import { auditService } from '../../audit/log.ts';
import { pause } from '../../platform/heartbeat.ts';
import type { Runtime } from '../../platform/runtime.ts';
import { StoreOutage } from '../../platform/store/outage.ts';
import { storeService } from '../../platform/store/service.ts';
import type { Caller, Progress } from '../../tool/caller.ts';
import { messageOf, toUnifiError, UnifiError } from '../../util/errors.ts';
import { RolloutCaller } from './caller.ts';
import { JOBS } from './jobs/index.ts';
import { type Rollout, shortId, storable } from './model.ts';
import { endRollout, readRollout, readSites, UNHELD, updateRollout } from './records.ts';
import { RolloutRunner } from './runner.ts';
import { summarise } from './status.ts';
import { LeaseLost, leaseMs, RolloutStore } from './store.ts';

/** An abort is noticed at a heartbeat, so they come oftener than the lease needs. */
const LONGEST_BEAT_MS = 2000;
const REPORT_MS = 250;

export interface RolloutRun {
  runtime: Runtime;
  id: string;
  /** The name under which the lease was taken. */
  holder: string;
  caller: Caller;
  signal: AbortSignal;
  /** What `signal` leaves it as: for a person to resume, or for another worker to take. */
  whenStopped: 'interrupted' | 'queued';
  onProgress?: (progress: Progress) => void;
}

/** Rejects only for trouble on this side, such as a full disk. A halt is an ordinary ending. */
export async function runRollout(run: RolloutRun): Promise<void> {
  const { runtime, id, holder, caller, onProgress } = run;
  const store = await runtime.use(storeService);
  // A mute needs its controller's row, which the environment's controller may not have yet.
  await store.flush();
  const ledger = new RolloutStore(store, id, holder);
  const rollout = await readRollout(store.read, id);
  const ended = new AbortController();
  const fail = (error: unknown) => ended.abort(error);
  const signal = AbortSignal.any([run.signal, ended.signal]);
  const course = new RolloutRunner({
    runtime,
    rollout,
    rolloutStore: ledger,
    signal,
    fail,
    sites: await readSites(store.read, id),
    job: JOBS[rollout.kind],
    caller: new RolloutCaller(runtime, caller, id, signal),
  });

  const beating = keepLease(runtime, ledger, course, signal).catch(fail);
  const reporting = onProgress && setInterval(() => onProgress(course.progress), REPORT_MS);
  let halt: string | undefined;
  let trouble: UnifiError | undefined;
  try {
    halt = await course.run();
  } catch (error) {
    if (!run.signal.aborted) trouble = toUnifiError(error);
  } finally {
    clearInterval(reporting);
    ended.abort();
    await beating;
  }
  if (trouble instanceof LeaseLost) throw trouble;
  // However brief, an outage is no halt: once the lease lapses, a worker takes the rollout on again.
  if (trouble && isOutage(trouble)) throw stoppedBy(trouble, id);

  try {
    await conclude(run, ledger, rollout, trouble?.message ?? halt);
  } catch (error) {
    // The lease will lapse, and the rollout then shows as interrupted.
    trouble ??= toUnifiError(error);
  }
  if (trouble) throw stoppedBy(trouble, id);
}

async function keepLease(
  runtime: Runtime,
  ledger: RolloutStore,
  course: RolloutRunner,
  signal: AbortSignal,
) {
  do {
    await ledger.renew(runtime, course.progress.message).catch((error: unknown) => {
      if (error instanceof LeaseLost) throw error;
      runtime.warn(`Rollout ${shortId(ledger.id)} missed a heartbeat. ${messageOf(error)}`);
    });
  } while (await pause(Math.min(leaseMs(runtime) / 3, LONGEST_BEAT_MS), signal));
}

async function conclude(
  run: RolloutRun,
  ledger: RolloutStore,
  rollout: Rollout,
  halt: string | undefined,
) {
  const { runtime, id, signal, whenStopped } = run;
  await ledger.write(async (writer) => {
    if (ledger.aborting) await endRollout(writer, rollout, 'aborted', null);
    else if (halt === undefined && !signal.aborted)
      await endRollout(writer, rollout, 'completed', null);
    else {
      const state = halt === undefined ? whenStopped : 'halted';
      await updateRollout(writer, id, { state, detail: halt ? storable(halt) : null, ...UNHELD });
    }
  });

  // A step's own record says only what was known as its call returned.
  const { read } = ledger.store;
  const { state, detail, counts } = await summarise(read, await readRollout(read, id));
  const log = await runtime.use(auditService);
  await log.append({
    callId: randomUUID(),
    parentId: id,
    eventType: 'system',
    operation: `rollout_${state}`,
    ...rollout.sponsor,
    result: state === 'halted' || counts.failed + counts.degraded > 0 ? 'error' : 'success',
    details: { counts, detail },
  });
}

const isOutage = (error: UnifiError) =>
  [error, error.cause].some((one) => one instanceof StoreOutage);

function stoppedBy(cause: UnifiError, id: string): UnifiError {
  return new UnifiError(cause.code, `Rollout ${shortId(id)} stopped. ${cause.message}`, {
    hint: `${cause.hint ?? ''} Then run \`unifi rollout resume ${shortId(id)}\`.`.trim(),
    details: { rollout_id: id },
    cause,
  });
}
