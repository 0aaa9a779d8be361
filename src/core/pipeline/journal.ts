// The journal: a row for every change, with its outcome and what would reverse it.
import { UNDO_RETENTION } from '../platform/settings/undo.ts';
import type { Reader, Writer } from '../platform/store/store.ts';
import type { JournalRow } from '../platform/store/tables/journal.ts';
import { type Vault, vaultService } from '../platform/store/vault.ts';
import type { Context } from '../tool/context.ts';
import type { Settlement } from '../tool/tool.ts';
import type { Reversing } from '../tool/undo.ts';
import { hasCode } from '../util/errors.ts';

const PAGE = 200;

export interface JournalContents {
  summary: string;
  /** The fields that an update changed, which tell one update of an object from the next. */
  fields?: string[];
  reversal: Reversing;
  /** The reversal was made from the plan alone, and the controller's reply was never seen. */
  provisional?: boolean;
}

type NewRow = Omit<JournalRow, 'seq' | 'sealed' | 'undone_by' | 'created_at' | 'expires_at'>;

interface JournalFilter {
  idPrefix?: string;
  principalId?: string;
  undoes?: string;
  /** Only undos made after the row with this `seq`. */
  undosAfter?: number;
  /** Leaves out the parts of larger changes. */
  wholeOnly?: boolean;
}

/** The same as in 0.1.0, whose records were migrated without being decrypted. */
const purposeOf = (callId: string) => `undo/${callId}`;

export async function openJournal(context: Pick<Context, 'runtime' | 'store'>): Promise<Journal> {
  const { runtime, store } = context;
  const retentionMs = Math.ceil(runtime.settings.get(UNDO_RETENTION) * 1000);
  const reader = async () => (await store()).read;
  return new Journal(reader, await runtime.use(vaultService), retentionMs);
}

/** It checks no scope: whoever shows a row must first check that the caller may see it. */
export class Journal {
  readonly #reader: () => Promise<Reader>;
  readonly #vault: Vault;
  readonly #retentionMs: number;

  constructor(reader: () => Promise<Reader>, vault: Vault, retentionMs: number) {
    this.#reader = reader;
    this.#vault = vault;
    this.#retentionMs = retentionMs;
  }

  /** The unexpired rows, newest first. A call that changed nothing is left out. */
  async *changes(filter: JournalFilter = {}): AsyncGenerator<JournalRow> {
    const { idPrefix, principalId, undoes, undosAfter, wholeOnly } = filter;
    let query = (await this.#reader())
      .selectFrom('journal')
      .selectAll()
      .where('expires_at', '>', Date.now())
      .where('state', '!=', 'failed')
      .orderBy('seq', 'desc')
      .limit(PAGE);
    if (idPrefix) query = query.where('call_id', 'like', `${idPrefix}%`);
    if (principalId) query = query.where('principal_id', '=', principalId);
    if (undoes) query = query.where('undoes', '=', undoes);
    if (undosAfter) query = query.where('tool', '=', 'undo').where('seq', '>', undosAfter);
    if (wholeOnly) query = query.where('parent_id', 'is', null);

    let page = await query.execute();
    for (let last = page.at(-1); last; last = page.at(-1)) {
      yield* page;
      page = page.length < PAGE ? [] : await query.where('seq', '<', last.seq).execute();
    }
  }

  async find(callId: string): Promise<JournalRow | undefined> {
    const rows = (await this.#reader()).selectFrom('journal').selectAll();
    return rows.where('call_id', '=', callId).executeTakeFirst();
  }

  /** Undefined where the key that encrypted the row is not available. */
  contentsOf({ sealed, call_id }: JournalRow): JournalContents | undefined {
    try {
      return this.#vault.open(sealed, purposeOf(call_id)) as JournalContents;
    } catch (error) {
      if (hasCode(error, 'credential_key')) return undefined;
      throw error;
    }
  }

  /** Adds a row or updates it. It may have gone meanwhile, if the change restored the store. */
  async save(writer: Writer, row: NewRow, contents: JournalContents): Promise<void> {
    const now = Date.now();
    const sealed = this.#vault.seal(contents, purposeOf(row.call_id));
    const newest = writer.selectFrom('journal').select('seq').orderBy('seq', 'desc').limit(1);
    const seq = ((await newest.executeTakeFirst())?.seq ?? 0) + 1;
    const expires_at = now + this.#retentionMs;
    await writer
      .insertInto('journal')
      .values({ ...row, seq, sealed, undone_by: null, created_at: now, expires_at })
      .onConflict((conflict) =>
        conflict.column('call_id').doUpdateSet({ state: row.state, sealed, expires_at }),
      )
      .execute();
  }

  async deleteExpired(writer: Writer): Promise<void> {
    await writer.deleteFrom('journal').where('expires_at', '<=', Date.now()).execute();
  }

  /** Records what was learned about earlier changes. */
  async settle(writer: Writer, settlements: Settlement[]): Promise<void> {
    for (const { callId, state, undoneBy, succession } of settlements) {
      const row = await writer
        .selectFrom('journal')
        .selectAll()
        .where('call_id', '=', callId)
        .executeTakeFirst();
      if (!row) continue;
      const contents = succession && this.contentsOf(row);
      const reversal = contents?.reversal;
      const sealed =
        typeof reversal === 'object'
          ? this.#vault.seal(
              { ...contents, reversal: { ...reversal, succession } },
              purposeOf(callId),
            )
          : row.sealed;
      await writer
        .updateTable('journal')
        .set({ state: state ?? row.state, undone_by: undoneBy ?? row.undone_by, sealed })
        .where('call_id', '=', callId)
        .execute();
    }
  }
}
