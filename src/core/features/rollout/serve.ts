// A worker's share of the rollouts. The store is the queue, so one needs nothing else to survive.
import { randomUUID } from 'node:crypto';
import { pause } from '../../platform/heartbeat.ts';
import type { Log } from '../../platform/log.ts';
import type { Runtime } from '../../platform/runtime.ts';
import { FORCE_DRY_RUN, READ_ONLY } from '../../platform/settings/access.ts';
import { duringOutage } from '../../platform/store/outage.ts';
import { storeService } from '../../platform/store/service.ts';
import type { Reader } from '../../platform/store/store.ts';
import { messageOf } from '../../util/errors.ts';
import { callerFor } from './caller.ts';
import { type Rollout, shortId } from './model.ts';
import { parseRollout, readRollout, updateRollout } from './records.ts';
import { runRollout } from './run.ts';
import { heldBy } from './store.ts';

const POLL_MS = 1000;

interface Parts {
  runtime: Runtime;
  log: Log;
  /** For the one worker of an installation without Redis, where commands run their own rollouts. */
  scheduledOnly?: boolean;
}

/**
 * Runs each rollout that is queued or whose lease has lapsed, until `signal`, and then hands back
 * those that are unfinished. Any number of workers may do so at once. It never rejects.
 */
export async function serveRollouts(parts: Parts, signal: AbortSignal): Promise<void> {
  const { runtime, log } = parts;
  const running = new Map<string, Promise<void>>();
  do {
    try {
      if (runtime.settings.get(READ_ONLY) || runtime.settings.get(FORCE_DRY_RUN)) {
        log('info', 'This worker changes nothing, so it leaves rollouts to the others.');
        return;
      }
      const holder = randomUUID();
      const rollout = await duringOutage(undefined, claimNext(parts, holder, running));
      if (!rollout) continue;
      const done = runClaimed(parts, rollout, holder, signal);
      running.set(
        rollout.id,
        done.finally(() => running.delete(rollout.id)),
      );
    } catch (error) {
      log('error', `Could not look for rollouts. ${messageOf(error)}`);
    }
  } while (await pause(POLL_MS, signal));
  await Promise.all(running.values());
}

async function claimNext(
  { runtime, scheduledOnly }: Parts,
  holder: string,
  own: Map<string, unknown>,
) {
  const next = async (read: Reader) => {
    const rows = await read
      .selectFrom('rollouts')
      .selectAll()
      .where((is) =>
        is.or([
          is('state', '=', 'queued'),
          is('state', '=', 'running').and('lease_expires_at', '<=', Date.now()),
        ]),
      )
      .orderBy('created_at')
      .execute();
    return rows
      .map(parseRollout)
      .find(
        ({ id, terms: { at } }) =>
          !own.has(id) && (at ? Date.parse(at) <= Date.now() : !scheduledOnly),
      );
  };
  // Nearly every poll finds nothing, so the first read takes no write lock.
  const store = await runtime.use(storeService);
  if (!(await next(store.read))) return undefined;
  return store.write(async (writer) => {
    const rollout = await next(writer);
    if (rollout) await updateRollout(writer, rollout.id, heldBy(holder, runtime));
    return rollout;
  });
}

async function runClaimed(parts: Parts, rollout: Rollout, holder: string, signal: AbortSignal) {
  const { runtime, log } = parts;
  const { id, sponsor, terms } = rollout;
  log('info', `Running rollout ${shortId(id)}: ${terms.title}.`);
  try {
    const caller = callerFor(sponsor, runtime);
    await runRollout({ runtime, id, holder, caller, signal, whenStopped: 'queued' });
    const { state, detail } = await readRollout((await runtime.use(storeService)).read, id);
    const words = `Rollout ${shortId(id)} is ${state}. ${detail ?? ''}`.trim();
    log(state === 'halted' ? 'warn' : 'info', words);
  } catch (error) {
    log('error', messageOf(error));
  }
}
