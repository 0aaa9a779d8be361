// The journal as one caller may see it.
import { isLimited, roleAllows } from '../../auth/principal.ts';
import type { Fleet } from '../../fleet/fleet.ts';
import type { Target } from '../../fleet/model.ts';
import {
  findPlace,
  type Journal,
  type JournalContents,
  openJournal,
} from '../../pipeline/index.ts';
import { UNDO_RETENTION } from '../../platform/settings/undo.ts';
import type { JournalRow } from '../../platform/store/tables/journal.ts';
import type { Context } from '../../tool/context.ts';
import { mayUseModule, optInModuleOf } from '../../tool/opt-in.ts';
import { loadTool, resolveEntry } from '../../tool/sources.ts';
import { rolloutMaker } from '../../tool/variants.ts';
import { ambiguous } from '../../util/choose.ts';
import { UnifiError } from '../../util/errors.ts';

export interface ChangeRecord extends JournalRow {
  /** Absent for a change to no one place, such as a new token or a rollout. */
  target: Target | undefined;
  /** Absent where the key that encrypted it is not available. */
  contents: JournalContents | undefined;
}

export const shortId = ({ call_id }: JournalRow) => call_id.slice(0, 8);

/** A `pending` row's process has died, or is still at work. */
export const isUnsettled = ({ state }: JournalRow) => state === 'pending' || state === 'unknown';

export class ChangeHistory {
  readonly #context: Context;
  readonly #journal: Journal;
  readonly #fleet: Fleet;

  private constructor(context: Context, journal: Journal, fleet: Fleet) {
    this.#context = context;
    this.#journal = journal;
    this.#fleet = fleet;
  }

  static async open(context: Context): Promise<ChangeHistory> {
    return new ChangeHistory(context, await openJournal(context), await context.fleet());
  }

  /** Newest first. */
  async *visible(filter: Parameters<Journal['changes']>[0]): AsyncGenerator<ChangeRecord> {
    for await (const row of this.#journal.changes(filter)) {
      const record = this.#recordOf(row);
      if (record) yield record;
    }
  }

  /** The earlier tries at undoing a change, newest first. */
  async undosOf({ call_id }: JournalRow): Promise<ChangeRecord[]> {
    const undos = [];
    for await (const record of this.visible({ undoes: call_id })) undos.push(record);
    return undos;
  }

  async withId(id: string): Promise<ChangeRecord> {
    const found = [];
    for await (const record of this.visible({ idPrefix: id.toLowerCase() })) found.push(record);
    const ids = found.map(({ call_id }) => call_id);
    if (ids.length > 1) {
      throw ambiguous(`Several changes start with ${id}`, ids, 'Give the whole id.');
    }
    if (!found[0]) throw noChange(`No change with the id ${id} is on record.`);
    return found[0];
  }

  /** The caller's latest change that is not undone. One that is out of reach is never skipped. */
  async latest(): Promise<ChangeRecord> {
    for await (const row of this.#ownChanges()) {
      await this.#refuseIfOlderRolloutFollows(row.seq);
      const record = this.#recordOf(row);
      if (record) return record;
      throw new UnifiError(
        'not_found',
        'Your latest change cannot be undone: its site is no longer registered, or is outside your labels.',
        { hint: await this.hintBefore(row) },
      );
    }
    await this.#refuseIfOlderRolloutFollows(0);
    throw noChange('You have made no change that is still to be undone.');
  }

  /** A rollout stored by 0.1.0 has journal rows for its steps, and none for the whole. */
  async #refuseIfOlderRolloutFollows(seq: number): Promise<void> {
    const parents = new Set<string>();
    for await (const row of this.#journal.changes({ principalId: this.#context.principal.id })) {
      const { parent_id: parent, undone_by } = row;
      if (row.seq <= seq) return;
      if (parent === null || undone_by !== null || parents.has(parent)) continue;
      parents.add(parent);
      if (await this.#journal.find(parent)) continue;
      throw new UnifiError(
        'unsupported',
        `Your latest change was rollout ${parent.slice(0, 8)}, which an earlier version ran. Reverse it with \`unifi rollout undo ${parent.slice(0, 8)}\`.`,
        { hint: await this.hintBefore(row) },
      );
    }
  }

  /** Names the caller's change before this one, since `undo` never moves on to it unasked. */
  async hintBefore({ seq }: JournalRow): Promise<string> {
    for await (const row of this.#ownChanges()) {
      const summary = row.seq < seq ? this.#recordOf(row)?.contents?.summary : undefined;
      if (summary === undefined) continue;
      return `Your change before it was "${summary}". To reverse that: unifi undo ${shortId(row)}`;
    }
    return 'You have no earlier change to undo. See `unifi undo list`.';
  }

  async sentNothing({ tool: name, call_id, controller_id }: JournalRow): Promise<boolean> {
    const { runtime } = this.#context;
    // Only our own tools without a target can say. An upstream's may be gone, or slow to load.
    const entry =
      controller_id || name.includes('__') ? undefined : await resolveEntry(runtime, name);
    if (!entry) return false;
    const loaded = await loadTool(runtime, name);
    // A write to a site that is journaled at no place was rolled out.
    const wasRolledOut = Object.values(entry.controls).includes('rollout');
    const { tool } = wasRolledOut ? await (await runtime.use(rolloutMaker))(loaded) : loaded;
    if (!('undo' in tool) || typeof tool.undo !== 'object') return false;
    return (await tool.undo.sentNothing?.(call_id, this.#context)) ?? false;
  }

  /** Skipping undos lets one undo after another walk back through the changes. */
  async *#ownChanges(): AsyncGenerator<JournalRow> {
    const principalId = this.#context.principal.id;
    for await (const row of this.#journal.changes({ principalId, wholeOnly: true })) {
      const isStanding = row.undone_by === null && !(await this.#isUndo(row));
      if (isStanding && !(await this.sentNothing(row))) yield row;
    }
  }

  /** The undo of an undo makes the change again, and so counts as a change. */
  async #isUndo({ tool, undoes }: JournalRow): Promise<boolean> {
    if (undoes === null) return tool === 'undo';
    const reversed = await this.#journal.find(undoes);
    return !reversed || !(await this.#isUndo(reversed));
  }

  #recordOf(row: JournalRow): ChangeRecord | undefined {
    const target = row.controller_id ? findPlace(this.#fleet, row) : undefined;
    if (row.controller_id ? !target : !this.#seesUnplaced(row)) return undefined;
    const contents = this.#journal.contentsOf(row);
    // An undo's row names the tool that it used only in its reversal.
    const reversing = typeof contents?.reversal === 'object' ? contents.reversal.tool : undefined;
    const module = optInModuleOf([row.tool, reversing]);
    if (module && !mayUseModule(module, this.#context)) return undefined;
    return { ...row, target, contents };
  }

  /** A change to no one place may name any customer or token. */
  #seesUnplaced({ principal_id }: JournalRow): boolean {
    const { principal } = this.#context;
    const seesAll = roleAllows(principal.role, 'fleet-admin') && !isLimited(principal);
    return seesAll || principal_id === principal.id;
  }
}

function noChange(message: string): UnifiError {
  return new UnifiError('not_found', message, {
    hint: `See \`unifi undo list\`. A change is kept for as long as ${UNDO_RETENTION.name} says.`,
  });
}
