// A running rollout's writes to its record. Each checks the lease in its own transaction, so a
// process that was stalled and replaced can start nothing more.
import type { Runtime } from '../../platform/runtime.ts';
import { ROLLOUT_LEASE } from '../../platform/settings/rollout.ts';
import type { Store, Writer } from '../../platform/store/store.ts';
import { UnifiError } from '../../util/errors.ts';
import { timerMs } from '../../util/values.ts';
import { type RolloutStep, shortId, type SiteWork, type StepRow, storable } from './model.ts';
import { updateRollout } from './records.ts';

export type StepFields = Partial<Omit<StepRow, 'change'>>;

export const leaseMs = ({ settings }: Runtime) => timerMs(settings.get(ROLLOUT_LEASE));

/** The fields of a rollout that `holder` is running from now on. */
export const heldBy = (holder: string, runtime: Runtime) =>
  ({ state: 'running', holder, lease_expires_at: Date.now() + leaseMs(runtime) }) as const;

export class LeaseLost extends UnifiError {
  constructor(id: string) {
    super('conflict', `Another process took over rollout ${shortId(id)} while this was stalled.`, {
      hint: `See \`unifi rollout status ${shortId(id)}\`.`,
    });
  }
}

export class RolloutStore {
  readonly id: string;
  readonly store: Store;
  /** Whether an abort had been asked for, as of the latest write. */
  aborting = false;
  readonly #holder: string;

  constructor(store: Store, id: string, holder: string) {
    this.id = id;
    this.store = store;
    this.#holder = holder;
  }

  write<T>(work: (writer: Writer) => Promise<T>): Promise<T> {
    return this.store.write(async (writer) => {
      const row = await writer
        .selectFrom('rollouts')
        .select(['holder', 'aborting'])
        .where('id', '=', this.id)
        .executeTakeFirst();
      if (row?.holder !== this.#holder) throw new LeaseLost(this.id);
      this.aborting = row.aborting === 1;
      return work(writer);
    });
  }

  async renew(runtime: Runtime, activity: string): Promise<void> {
    await this.write((writer) =>
      updateRollout(writer, this.id, {
        ...heldBy(this.#holder, runtime),
        detail: storable(activity),
      }),
    );
  }

  /** `also` runs in the same transaction. If it returns false, the step is not updated. */
  async updateStep(
    step: RolloutStep,
    fields: StepFields,
    also?: (writer: Writer) => Promise<boolean>,
  ): Promise<boolean> {
    const saved = await this.write(async (writer) => {
      if (also && !(await also(writer))) return false;
      await writer
        .updateTable('rollout_steps')
        .set(fields)
        .where('rollout_id', '=', this.id)
        .where('number', '=', step.number)
        .execute();
      return true;
    });
    if (saved) Object.assign(step, fields);
    return saved;
  }

  saveHealth(sites: SiteWork[]): Promise<void> {
    return this.write(async (writer) => {
      for (const { number, baseline, regression } of sites) {
        await writer
          .updateTable('rollout_sites')
          .set({ baseline: baseline && JSON.stringify(baseline), regression })
          .where('rollout_id', '=', this.id)
          .where('number', '=', number)
          .execute();
      }
    });
  }
}
