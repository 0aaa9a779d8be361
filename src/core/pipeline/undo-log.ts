// The changes that were made lately, each with what would reverse it.
import type { Fleet } from '../fleet/fleet.ts';
import type { Target } from '../fleet/model.ts';
import { UNDO_RETENTION } from '../platform/settings/undo.ts';
import type { UndoTables } from '../platform/store/tables/undo.ts';
import { vaultService } from '../platform/store/vault.ts';
import type { Context } from '../tool/context.ts';
import type { Plan } from '../tool/plan.ts';
import { type Reversing, undoOf } from '../tool/undo.ts';
import { messageOf, UnifiError } from '../util/errors.ts';
import type { JsonObject } from '../util/values.ts';

type Row = UndoTables['undo_records'];

export interface ChangeRecord extends Row {
  target: Target;
}

interface Contents {
  summary: string;
  /** The fields that an update changed, which tell one update of an object from the next. */
  fields?: string[];
  reversal: Reversing;
}

interface Made {
  tool: { name: string };
  target: Target;
  plan: Plan<unknown>;
  result: JsonObject;
}

const purposeOf = (callId: string) => `undo/${callId}`;

/** The change is already made, so failing to remember it is a warning and no more. */
export async function remember({ tool, target, plan, result }: Made, context: Context) {
  const { runtime, settings, callId, principal } = context;
  try {
    const [first, ...others] = plan.steps.map(({ summary }) => summary);
    const contents: Contents = {
      summary: `${first ?? tool.name}${others.length > 0 ? `, and ${others.length} more` : ''}`,
      fields: plan.steps
        .flatMap(({ before, diff = [] }) => (before ? diff : []))
        .map(({ field }) => field),
      reversal:
        (await undoOf(tool)?.reverse(plan, result, context)) ??
        `${tool.name} keeps no record of what was there before.`,
    };
    const now = Date.now();
    const row: Row = {
      call_id: callId,
      tool: tool.name,
      principal_id: principal.id,
      controller_id: target.controller.id,
      console_id: target.console?.id ?? null,
      site: target.site?.shortName ?? null,
      sealed: (await runtime.use(vaultService)).seal(contents, purposeOf(callId)),
      created_at: now,
      expires_at: now + Math.ceil(settings.get(UNDO_RETENTION) * 1000),
      undone_by: null,
    };
    await (
      await context.store()
    ).write(async (writer) => {
      await writer.deleteFrom('undo_records').where('expires_at', '<=', now).execute();
      await writer.insertInto('undo_records').values(row).execute();
    });
  } catch (error) {
    runtime.warn(`The change was made, but cannot be undone. ${messageOf(error)}`);
  }
}

/** The unexpired changes to what the caller may see, newest first. */
export async function* changesSeen(context: Context, idPrefix = ''): AsyncGenerator<ChangeRecord> {
  const [store, fleet] = [await context.store(), await context.fleet()];
  const rows = await store.read
    .selectFrom('undo_records')
    .selectAll()
    .where('expires_at', '>', Date.now())
    .where('call_id', 'like', `${idPrefix}%`)
    .orderBy('created_at', 'desc')
    .execute();
  const controllers = new Map(fleet.controllers().map((controller) => [controller.id, controller]));
  for (const row of rows) {
    const controller = controllers.get(row.controller_id);
    const target = controller && targetWithin(fleet, { controller }, row);
    if (target) yield { ...row, target };
  }
}

function targetWithin(fleet: Fleet, { controller }: Target, row: Row): Target | undefined {
  if (row.console_id === null)
    return fleet.coversController(controller) ? { controller } : undefined;
  const console = fleet.consoles(controller).find(({ id }) => id === row.console_id);
  if (!console) return undefined;
  if (row.site === null) return fleet.coversConsole(console) ? { controller, console } : undefined;
  const site = fleet.sites(console).find(({ shortName }) => shortName === row.site);
  return site && { controller, console, site };
}

export async function contentsOf({ sealed, call_id }: Row, { runtime }: Context) {
  return (await runtime.use(vaultService)).open(sealed, purposeOf(call_id)) as Contents;
}

export const alreadyUndone = (callId: string) =>
  new UnifiError('conflict', `Change ${callId} has already been undone.`, {
    hint: 'To make it again, undo the undo: see `unifi undo list`.',
  });

/** Marks a change as undone while `work` runs, so that two callers cannot both reverse it. */
export async function claiming<T>(callId: string, context: Context, work: () => Promise<T>) {
  const store = await context.store();
  const mark = (by: string | null) =>
    store.write((writer) =>
      writer
        .updateTable('undo_records')
        .set({ undone_by: by })
        .where('call_id', '=', callId)
        .where('undone_by', by === null ? 'is not' : 'is', null)
        .executeTakeFirstOrThrow(),
    );
  if ((await mark(context.callId)).numUpdatedRows === 0n) throw alreadyUndone(callId);
  try {
    return await work();
  } catch (error) {
    await mark(null);
    throw error;
  }
}
