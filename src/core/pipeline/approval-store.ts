// Approvals in the store. Each change of state is one conditional update, so replicas cannot both win.
import { randomBytes } from 'node:crypto';
import { type NewAlert, raiseAlerts, resolveSubject } from '../fleet/alerts/raise.ts';
import { APPROVAL_LIFETIME, MAX_PENDING_APPROVALS } from '../platform/settings/approvals.ts';
import type { ApprovalRow } from '../platform/store/tables/approvals.ts';
import type { Context } from '../tool/context.ts';
import { hasCode, UnifiError } from '../util/errors.ts';
import { DAY_MS } from '../util/time.ts';
import { type Approval, type ApprovalContents, noSuchApproval, notPending } from './approval.ts';
import { openChangeSet, sealChangeSet } from './change-set.ts';

/** How long after it lapses an approval can still be looked up. */
const RETENTION_MS = 7 * DAY_MS;
const PAGE = 100;

export class ApprovalStore {
  readonly #context: Context;

  constructor(context: Context) {
    this.#context = context;
  }

  /** A caller that repeats a pending request gets the same approval. */
  async add(
    contents: ApprovalContents,
    mostSeconds = Infinity,
  ): Promise<Pick<ApprovalRow, 'id' | 'expires_at'>> {
    const { settings, store } = this.#context;
    const id = randomBytes(6).toString('hex');
    const now = Date.now();
    const row: ApprovalRow = {
      id,
      principal_id: contents.requester.id,
      plan_id: contents.preview.plan_id,
      state: 'pending',
      sealed: await this.#seal(id, contents),
      decided_by: null,
      created_at: now,
      expires_at: now + Math.round(Math.min(settings.get(APPROVAL_LIFETIME), mostSeconds) * 1000),
      decided_at: null,
    };
    return (await store()).write(async (writer) => {
      const cutoff = now - RETENTION_MS;
      await writer.deleteFrom('approvals').where('expires_at', '<', cutoff).execute();
      const pending = await writer
        .selectFrom('approvals')
        .select(['id', 'plan_id', 'expires_at'])
        .where('principal_id', '=', row.principal_id)
        .where('state', '=', 'pending')
        .where('expires_at', '>', now)
        .execute();
      const same = pending.find(({ plan_id }) => plan_id === row.plan_id);
      if (same) return same;
      if (pending.length >= settings.get(MAX_PENDING_APPROVALS)) throw tooMany(pending.length);
      await writer.insertInto('approvals').values(row).execute();
      await raiseAlerts(writer, [alertOf(row, contents)]);
      return row;
    });
  }

  async get(id: string): Promise<Approval> {
    const { read } = await this.#context.store();
    const query = read.selectFrom('approvals').selectAll().where('id', '=', id);
    const row = await query.executeTakeFirst();
    if (!row) throw noSuchApproval(id);
    return this.#open(row);
  }

  /** Newest first, less those sealed with a key that is gone. */
  async *list({ pendingOnly }: { pendingOnly: boolean }): AsyncGenerator<Approval> {
    const { read } = await this.#context.store();
    const query = read
      .selectFrom('approvals')
      .selectAll()
      .$if(pendingOnly, (all) =>
        all.where('state', '=', 'pending').where('expires_at', '>', Date.now()),
      )
      .orderBy('created_at', 'desc')
      .orderBy('id')
      .limit(PAGE);
    for (let offset = 0; ; offset += PAGE) {
      const rows = await query.offset(offset).execute();
      for (const row of rows) {
        try {
          yield await this.#open(row);
        } catch (error) {
          if (!hasCode(error, 'credential_key')) throw error;
        }
      }
      if (rows.length < PAGE) return;
    }
  }

  /** Spends a pending approval, or throws if it has lapsed or someone else has decided it. */
  async decide(approval: Approval, state: 'approved' | 'denied'): Promise<Approval> {
    const decision = { state, decided_by: this.#context.principal.name, decided_at: Date.now() };
    // The inputs may hold secrets, and nothing will read them from the store again.
    const calls = approval.calls.map((call) => ({ ...call, input: {} }));
    const cleared = { ...approval, calls, remoteVariables: undefined };
    const sealed = await this.#seal(approval.id, cleared);
    const store = await this.#context.store();
    const { numUpdatedRows } = await store.write(async (writer) => {
      await resolveSubject(writer, `approval/${approval.id}`);
      return writer
        .updateTable('approvals')
        .set({ ...decision, sealed })
        .where('id', '=', approval.id)
        .where('state', '=', 'pending')
        .where('expires_at', '>', Date.now())
        .executeTakeFirstOrThrow();
    });
    if (numUpdatedRows !== 1n) throw notPending(await this.get(approval.id));
    return { ...cleared, ...decision };
  }

  async saveOutcome({ id, state, ...contents }: Approval): Promise<void> {
    const sealed = await this.#seal(id, contents);
    const store = await this.#context.store();
    await store.write((writer) =>
      writer.updateTable('approvals').set({ state, sealed }).where('id', '=', id).execute(),
    );
  }

  #seal(id: string, all: ApprovalContents): Promise<string> {
    const { calls, requester, channel, remoteVariables, preview, secretFields, outcome } = all;
    const contents = { calls, requester, channel, remoteVariables, preview, secretFields, outcome };
    return sealChangeSet(this.#context.runtime, contents, `approval/${id}`);
  }

  async #open({ sealed, ...row }: ApprovalRow): Promise<Approval> {
    const contents = await openChangeSet(this.#context.runtime, sealed, `approval/${row.id}`);
    return { ...(contents as ApprovalContents), ...row };
  }
}

/** The plan is left out: whoever reads an alert may lack the role to see it. */
function alertOf(
  { id, expires_at }: ApprovalRow,
  { calls, requester }: ApprovalContents,
): NewAlert {
  return {
    kind: 'approval_pending',
    subject: `approval/${id}`,
    place: calls[0]?.target,
    summary: 'a change awaits approval',
    detail: `${requester.name} asks to run ${calls.map(({ tool }) => tool).join(', ')}`,
    command: `unifi approval show ${id}`,
    expiresAt: expires_at,
  };
}

function tooMany(count: number): UnifiError {
  const message = `This caller already has ${count} changes awaiting approval, which is the limit (${MAX_PENDING_APPROVALS.name}).`;
  return new UnifiError('limit_exceeded', message, {
    hint: 'Have some approved or denied first. `unifi approval list` shows them.',
  });
}
