// Sets a confirmed rollout going, wherever rollouts run here: in the workers, in the background of
// a server, or in the command that asked.
import { randomUUID } from 'node:crypto';
import { resolveSubject } from '../../fleet/alerts/raise.ts';
import { clientsService } from '../../fleet/connect.ts';
import { liveWorkers, pause } from '../../platform/heartbeat.ts';
import type { Service } from '../../platform/runtime.ts';
import { redisUrlIn } from '../../platform/settings/scale.ts';
import type { Writer } from '../../platform/store/store.ts';
import { vaultService } from '../../platform/store/vault.ts';
import { isCommandLine, warnCaller } from '../../tool/caller.ts';
import type { Context } from '../../tool/context.ts';
import { interrupted, messageOf, UnifiError } from '../../util/errors.ts';
import { batches } from '../../util/lists.ts';
import {
  haltSubject,
  hasEnded,
  type Initiator,
  isLive,
  type Rollout,
  type RolloutOptions,
  shortId,
} from './model.ts';
import type { RolloutDraft } from './plan.ts';
import {
  insertRollout,
  readRollout,
  reopenFailures,
  reopenReverted,
  UNHELD,
  updateRollout,
} from './records.ts';
import { sealSecret } from './secrets.ts';
import { isActive, type Status, statusOf, summarise, type Summary } from './status.ts';
import { heldBy } from './store.ts';

const POLL_MS = 500;

/** A rollout that is on record, and who is to run it: this process, or with null any worker. */
interface Claim {
  id: string;
  holder: string | null;
}

function claimFields({ runtime, settings }: Context, { at }: Pick<RolloutOptions, 'at'>) {
  return at !== undefined || redisUrlIn(settings)
    ? { state: 'queued' as const, ...UNHELD }
    : heldBy(randomUUID(), runtime);
}

const initiatorOf = ({ principal, caller }: Context): Initiator => ({
  principal,
  door: caller.channel,
});

/**
 * Stores the rollout and locks its sites, all or nothing. Its id is that of the call. `first` runs
 * in the same transaction.
 */
export async function openRollout(
  context: Context,
  draft: RolloutDraft,
  first?: (writer: Writer) => Promise<void>,
) {
  const { callId: id, runtime } = context;
  const vault = await runtime.use(vaultService);
  const secrets = draft.sites
    .flatMap(({ steps }) => steps)
    .flatMap(({ secret }, number) =>
      secret === undefined
        ? []
        : sealSecret(vault, { rollout_id: id, number, holds: 'new' }, secret),
    );
  return (await context.store()).write(async (writer): Promise<Claim> => {
    const rollout: Rollout = {
      id,
      kind: draft.kind,
      terms: draft.terms,
      sponsor: initiatorOf(context),
      ...claimFields(context, draft.terms),
      detail: null,
      aborting: 0,
      waves_passed: 0,
      created_at: Date.now(),
      ended_at: null,
    };
    await first?.(writer);
    await insertRollout(writer, rollout, draft.sites);
    for (const batch of batches(secrets)) {
      await writer.insertInto('rollout_secrets').values(batch).execute();
    }
    return rollout;
  });
}

export function requireResumable(rollout: Rollout): void {
  const id = shortId(rollout.id);
  if (hasEnded(rollout)) {
    throw new UnifiError(
      'conflict',
      `Rollout ${id} is ${rollout.state}, so it cannot be resumed.`,
      {
        hint: 'Start a new one. Its plan will leave out whatever is done already.',
      },
    );
  }
  if (rollout.aborting) {
    throw new UnifiError('conflict', `Rollout ${id} is being aborted.`, {
      hint: `If its process has died, finish with \`unifi rollout abort ${id}\`.`,
    });
  }
}

export const stillRunning = (id: string) =>
  new UnifiError('conflict', `Rollout ${shortId(id)} is still running.`, {
    hint: `Follow it with \`unifi rollout status ${shortId(id)} --watch\`, or abort it.`,
  });

/** Claims a stopped rollout in the caller's own name, with any changes to its options. */
export async function reopenRollout(
  context: Context,
  id: string,
  changes: Partial<RolloutOptions>,
) {
  const store = await context.store();
  await awaitLeaseExpiry(context, id);
  return store.write(async (writer): Promise<Claim> => {
    const rollout = await readRollout(writer, id);
    requireResumable(rollout);
    if (isLive(rollout)) throw stillRunning(id);
    const terms = { ...rollout.terms, ...changes, at: undefined };
    const fields = claimFields(context, terms);
    // Raising the limit means going on without the sites that failed.
    if (terms.max_failures <= rollout.terms.max_failures) await reopenReverted(writer, id);
    await reopenFailures(writer, id);
    await resolveSubject(writer, haltSubject(id));
    await updateRollout(writer, id, {
      ...fields,
      detail: null,
      terms: JSON.stringify(terms),
      sponsor: JSON.stringify(initiatorOf(context)),
    });
    return { id, holder: fields.holder };
  });
}

/** Waits for the lease to expire. If it is renewed meanwhile, its owner is alive, so it refuses. */
async function awaitLeaseExpiry(context: Context, id: string): Promise<void> {
  const { read } = await context.store();
  const first = await readRollout(read, id);
  for (let now = first; isLive(now); now = await readRollout(read, id)) {
    if (now.lease_expires_at !== first.lease_expires_at) throw stillRunning(id);
    context.progress({ done: 0, total: 0, message: 'Waiting to see if its process is alive' });
    await pause(Math.min(POLL_MS, (now.lease_expires_at ?? 0) - Date.now()), context.signal);
    context.signal.throwIfAborted();
  }
}

/** A command sees the rollout to its end. Any other caller gets its id at once. */
export async function launch(context: Context, { id, holder }: Claim): Promise<Summary | Status> {
  const { runtime, caller, signal, progress } = context;
  const { read } = await context.store();
  // An approver's command ends with this call, so it cannot leave a rollout in the background.
  const attended = isCommandLine(context.principal.approval ?? caller);
  if (holder === null) {
    const { terms } = await readRollout(read, id);
    if (attended || terms.at) await warnIfNoWorker(context, id);
    if (attended && !terms.at) await watch(context, id);
  } else {
    const { runRollout } = await import('./run.ts');
    const run = { runtime, id, holder, caller, whenStopped: 'interrupted' } as const;
    if (attended) await runRollout({ ...run, signal, onProgress: progress });
    else (await runtime.use(background)).start((signal) => runRollout({ ...run, signal }));
  }
  return attended ? statusOf(read, id) : summarise(read, await readRollout(read, id));
}

async function warnIfNoWorker(context: Context, id: string): Promise<void> {
  if ((await liveWorkers(await context.store())).length > 0) return;
  warnCaller(context, `Rollout ${shortId(id)} waits for a worker. Start \`unifi worker\`.`);
}

/** Ctrl-C ends the watching, and leaves the rollout to the workers. */
async function watch(context: Context, id: string): Promise<void> {
  const store = await context.store();
  do {
    const rollout = await readRollout(store.read, id);
    const { state, detail, counts } = await summarise(store.read, rollout);
    // One whose worker has died is still running, since another worker will take it on.
    if (!isActive({ state: rollout.state })) return;
    const message = (state === 'running' && detail) || 'Waiting for a worker';
    const done = counts.planned - counts.untouched - counts.underway;
    context.progress({ done, total: counts.planned, message });
  } while (await pause(POLL_MS, context.signal));
}

interface Background {
  start(run: (signal: AbortSignal) => Promise<void>): void;
  stop(): Promise<void>;
}

const background: Service<Background> = {
  async open(runtime) {
    // Opened before this, so that they are closed only once the rollouts have stopped.
    await runtime.use(clientsService);
    const closing = new AbortController();
    const running = new Set<Promise<void>>();
    return {
      start(run) {
        const done: Promise<void> = run(closing.signal)
          .catch((error: unknown) => runtime.warn(messageOf(error)))
          .finally(() => running.delete(done));
        running.add(done);
      },
      async stop() {
        closing.abort(interrupted());
        await Promise.all(running);
      },
    };
  },
  close: (rollouts) => rollouts.stop(),
};
