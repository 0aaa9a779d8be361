// Makes changes to one object take turns, across processes and replicas.
//
// A plan is needed to know which objects a change touches, so the first plan is made without
// leases. They are then taken in the audit attempt's transaction, unless another change has held
// one since planning began. Only in that case does the call wait for them and plan again.
import { hash } from 'node:crypto';
import { machineIds } from '../fleet/machine-evidence.ts';
import type { Target } from '../fleet/model.ts';
import { pause } from '../platform/heartbeat.ts';
import { CHANGE_LEASE } from '../platform/settings/undo.ts';
import type { Reader, Writer } from '../platform/store/store.ts';
import type { Context } from '../tool/context.ts';
import type { Step } from '../tool/plan.ts';
import { UnifiError } from '../util/errors.ts';
import { batches } from '../util/lists.ts';
import { DAY_MS, MINUTE_MS } from '../util/time.ts';
import type { PlannedChange } from './plan.ts';

const POLL_MS = 50;
const LONGEST_WAIT_MS = MINUTE_MS;

/** A change holds its own journal row too, so that an undo of it waits until it ends or dies. */
export function objectsOf({ plan, acting }: PlannedChange, callId: string): string[] {
  const target = acting?.target;
  const at = (place: Target, objects: string[]) =>
    placesOf(place).flatMap((name) => objects.map((object) => `${name}\n${object}`));
  const shared = plan.steps.flatMap(({ consoleObjects = [] }) => consoleObjects);
  const names = [
    ...(target ? at(target, plan.steps.flatMap(changedBy)) : []),
    ...(target ? at({ ...target, site: undefined }, shared) : []),
    ...[callId, plan.undoes ?? []].flat().map((id) => `change ${id}`),
  ];
  return [...new Set(names)].map((name) => hash('sha256', name, 'base64url'));
}

/** By name, which a creation has before it has an id, and which both APIs share. */
function changedBy({ objects, target, diff, before }: Step<unknown>): string[] {
  return objects ?? (diff || before ? [target.name] : []);
}

/** The hardware counts too, so that another route to the same site meets the same lease. */
function placesOf({ controller, console, site }: Target): string[] {
  const machines = [
    `${controller.id}/${console?.id ?? ''}`,
    ...(console ? machineIds(console) : []),
  ];
  return machines.map((machine) => `${machine}\n${site?.shortName ?? ''}`);
}

/** The leases of one call. */
export class ObjectLeases {
  readonly #context: Context;
  readonly #parentId: string | undefined;
  readonly #leaseMs: number;
  /** The latest release before the present plan was begun. */
  #plannedAfter = 0;
  #held = 0;
  #heldUntil = 0;
  #renewal: NodeJS.Timeout | undefined;

  /** A part of a larger change may touch what its parent holds. */
  constructor(context: Context, parentId: string | undefined) {
    this.#context = context;
    this.#parentId = parentId;
    this.#leaseMs = Math.ceil(context.settings.get(CHANGE_LEASE) * 1000);
  }

  async beforePlanning(): Promise<void> {
    // A store that is down is reported by the audit attempt, with the right advice.
    this.#plannedAfter = await this.#context
      .store()
      .then(({ read }) => latestTurn(read))
      .catch(() => 0);
  }

  /** Takes all or none. False if another change holds one, or has since planning began. */
  async takeIfUndisturbed(writer: Writer, names: string[]): Promise<boolean> {
    const others = await this.#ofOthers(writer, names);
    if (others.some(({ holder, turn }) => holder !== null || turn > this.#plannedAfter)) {
      return false;
    }
    await this.#take(writer, names);
    return true;
  }

  /** Takes all at once, holding none meanwhile, so that two callers cannot deadlock. */
  async wait(names: string[]): Promise<void> {
    await this.close();
    const { signal, progress } = this.#context;
    const store = await this.#context.store();
    const holderIn = async (reader: Reader) =>
      (await this.#ofOthers(reader, names)).find(
        ({ holder, expires_at }) => holder !== null && expires_at > Date.now(),
      )?.holder;
    const takeIfFree = async (writer: Writer) => {
      const holder = await holderIn(writer);
      if (!holder) await this.#take(writer, names);
      return holder;
    };
    const giveUpAt = Date.now() + this.#leaseMs + LONGEST_WAIT_MS;
    for (;;) {
      const holder = (await holderIn(store.read)) ?? (await store.write(takeIfFree));
      if (!holder) return;
      if (Date.now() > giveUpAt) throw stillHeld(holder);
      progress({ done: 0, total: 0, message: `Waiting for change ${holder.slice(0, 8)} to end` });
      await pause(POLL_MS, signal);
      signal.throwIfAborted();
    }
  }

  /** Called before each request, so that a process that stalled and lost its turn sends nothing. */
  async requireHeld(): Promise<void> {
    if (this.#held === 0 || Date.now() < this.#heldUntil || (await this.#renew())) return;
    throw new UnifiError('conflict', 'Another change took over while this one was stalled.', {
      hint: 'Run the command again.',
    });
  }

  /** Safe to repeat, as it is if its transaction was rolled back. */
  async release(writer: Writer): Promise<void> {
    const now = Date.now();
    await writer
      .updateTable('object_leases')
      .set({ holder: null, expires_at: now, turn: (await latestTurn(writer)) + 1 })
      .where('holder', '=', this.#context.callId)
      .execute();
    // The newest turn stays, or the count would start again. With `<`, SQLite would use the index
    // of turns, and read every row.
    await writer
      .deleteFrom('object_leases')
      .where('expires_at', '<', now - DAY_MS)
      .where('turn', '!=', await latestTurn(writer))
      .execute();
    this.#held = 0;
  }

  /** Releases whatever is still held. If that fails, the leases lapse by themselves. */
  async close(): Promise<void> {
    clearInterval(this.#renewal);
    if (this.#held === 0) return;
    const store = await this.#context.store();
    await store.write((writer) => this.release(writer)).catch(() => undefined);
  }

  async #ofOthers(reader: Reader, names: string[]) {
    const rows = [];
    for (const batch of batches(names)) {
      const query = reader.selectFrom('object_leases').selectAll().where('name', 'in', batch);
      rows.push(...(await query.execute()));
    }
    return rows.filter(
      ({ holder }) => holder !== this.#context.callId && holder !== this.#parentId,
    );
  }

  async #take(writer: Writer, names: string[]): Promise<void> {
    const lease = { holder: this.#context.callId, expires_at: Date.now() + this.#leaseMs };
    const parent = this.#parentId ?? '';
    for (const batch of batches(names)) {
      await writer
        .insertInto('object_leases')
        .values(batch.map((name) => ({ name, ...lease, turn: 0 })))
        .onConflict((conflict) =>
          conflict
            .column('name')
            .doUpdateSet(lease)
            .where((is) =>
              is('object_leases.holder', 'is', null).or('object_leases.holder', '!=', parent),
            ),
        )
        .execute();
    }
    this.#held = await this.#extend(writer);
    clearInterval(this.#renewal);
    const renew = () => void this.#renew().catch(() => undefined);
    this.#renewal = setInterval(renew, this.#leaseMs / 3).unref();
  }

  async #renew(): Promise<boolean> {
    const store = await this.#context.store();
    const kept = (await store.write((writer) => this.#extend(writer))) === this.#held;
    if (!kept) this.#heldUntil = 0;
    return kept;
  }

  /** Gives the number of leases that this call holds. */
  async #extend(writer: Writer): Promise<number> {
    const expires_at = Date.now() + this.#leaseMs;
    const { numUpdatedRows } = await writer
      .updateTable('object_leases')
      .set({ expires_at })
      .where('holder', '=', this.#context.callId)
      .executeTakeFirstOrThrow();
    this.#heldUntil = expires_at;
    return Number(numUpdatedRows);
  }
}

async function latestTurn(reader: Reader): Promise<number> {
  const latest = reader.selectFrom('object_leases').select('turn').orderBy('turn', 'desc').limit(1);
  return (await latest.executeTakeFirst())?.turn ?? 0;
}

function stillHeld(holder: string): UnifiError {
  const id = holder.slice(0, 8);
  return new UnifiError('conflict', `Nothing was changed: change ${id} is still at work on it.`, {
    hint: 'Try again when that has ended.',
  });
}
