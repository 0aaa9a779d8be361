// Runs a rollout that this process has claimed: keeps its lease, and records how the run ended.
import { randomUUID } from 'node:crypto';
import { auditService } from '../../audit/log.ts';
import { pause } from '../../platform/heartbeat.ts';
import type { Runtime } from '../../platform/runtime.ts';
import { StoreOutage } from '../../platform/store/outage.ts';
import { storeService } from '../../platform/store/service.ts';
import type { Caller, Progress } from '../../tool/caller.ts';
import { EXIT, messageOf, toUnifiError, UnifiError } from '../../util/errors.ts';
import { raiseHalt } from './alerts.ts';
import { RolloutCaller } from './caller.ts';
import { updatePassphraseFile } from './passphrase-file.ts';
import { type Rollout, shortId, storable } from './model.ts';
import { endRollout, readRollout, readSites, UNHELD, updateRollout } from './records.ts';
import { RolloutRunner } from './runner.ts';
import { openJournal } from '../../pipeline/index.ts';
import { exitCodeOf, summarise } from './status.ts';
import { LeaseLost, leaseMs, RolloutStore } from './store.ts';

/** An abort is noticed at a heartbeat, so they come more often than the lease needs. */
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

/** Rejects only for a local fault, such as a full disk. A halt is an ordinary ending. */
export async function runRollout(run: RolloutRun): Promise<void> {
  const { runtime, id, holder, caller, onProgress } = run;
  const store = await runtime.use(storeService);
  // A mute needs its controller's row, which the environment's controller may not have yet.
  await store.flush();
  const rolloutStore = new RolloutStore(store, id, holder);
  const rollout = await readRollout(store.read, id);
  const ended = new AbortController();
  const fail = (error: unknown) => ended.abort(error);
  const signal = AbortSignal.any([run.signal, ended.signal]);
  const runner = new RolloutRunner({
    runtime,
    rollout,
    rolloutStore,
    signal,
    fail,
    sites: await readSites(store.read, id),
    caller: new RolloutCaller(runtime, caller, rollout, signal),
  });

  const heartbeat = keepLease(runtime, rolloutStore, runner, signal).catch(fail);
  const reporting = onProgress && setInterval(() => onProgress(runner.progress), REPORT_MS);
  let halt: string | undefined;
  let fault: UnifiError | undefined;
  try {
    halt = await runner.run();
  } catch (error) {
    if (!run.signal.aborted) fault = toUnifiError(error);
  } finally {
    clearInterval(reporting);
    ended.abort();
    await heartbeat;
  }
  if (fault instanceof LeaseLost) throw fault;
  // A database outage does not halt it: once the lease expires, a worker takes the rollout again.
  if (fault && isOutage(fault)) throw stoppedBy(fault, id);

  try {
    await conclude(run, rolloutStore, rollout, fault?.message ?? halt);
  } catch (error) {
    // The lease will lapse, and the rollout then shows as interrupted.
    fault ??= toUnifiError(error);
  }
  if (fault) throw stoppedBy(fault, id);
}

async function keepLease(
  runtime: Runtime,
  rolloutStore: RolloutStore,
  runner: RolloutRunner,
  signal: AbortSignal,
) {
  do {
    await rolloutStore.renew(runtime, runner.progress.message).catch((error: unknown) => {
      if (error instanceof LeaseLost) throw error;
      runtime.warn(`Rollout ${shortId(rolloutStore.id)} missed a heartbeat. ${messageOf(error)}`);
    });
  } while (await pause(Math.min(leaseMs(runtime) / 3, LONGEST_BEAT_MS), signal));
}

async function conclude(
  run: RolloutRun,
  rolloutStore: RolloutStore,
  rollout: Rollout,
  halt: string | undefined,
) {
  const { runtime, id, signal, whenStopped } = run;
  await rolloutStore.write(async (writer) => {
    if (rolloutStore.aborting) await endRollout(writer, id, 'aborted', null);
    else if (halt === undefined && !signal.aborted) await endRollout(writer, id, 'completed', null);
    else {
      const state = halt === undefined ? whenStopped : 'halted';
      await updateRollout(writer, id, { state, detail: halt ? storable(halt) : null, ...UNHELD });
      if (halt !== undefined) await raiseHalt(writer, id, await readSites(writer, id), halt);
    }
  });

  await updatePassphraseFile(runtime, rollout);

  const { read } = rolloutStore.store;
  const summary = await summarise(read, await readRollout(read, id));
  const { state, detail, counts, undoes } = summary;
  if (undoes && state === 'completed' && exitCodeOf(summary) === EXIT.ok) {
    // The call that started the undo may be long gone, if a worker or a resume finished it.
    const { store } = rolloutStore;
    const journal = await openJournal({ runtime, store: () => Promise.resolve(store) });
    await store.write((writer) => journal.settle(writer, [{ callId: undoes, undoneBy: id }]));
  }
  // A step's own audit record says only what was known as its call returned.
  const log = await runtime.use(auditService);
  await log.append({
    callId: randomUUID(),
    parentId: id,
    eventType: 'system',
    operation: `rollout_${state}`,
    ...rollout.sponsor,
    result:
      state === 'halted' || counts.failed + counts.reverted + counts.degraded > 0
        ? 'error'
        : 'success',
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
