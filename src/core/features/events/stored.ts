// Reads stored events back, as far as the caller may see them.
import type { Selectable } from 'kysely';
import type { Fleet } from '../../fleet/fleet.ts';
import { placeOf, type Target } from '../../fleet/model.ts';
import { isNarrowed, Selector } from '../../fleet/selection.ts';
import { EVENT_RETENTION } from '../../platform/settings/events.ts';
import type { Tables } from '../../platform/store/tables/index.ts';
import { mayUse } from '../../tool/authorise.ts';
import { findEntry } from '../../tool/catalogue.ts';
import type { FleetContext } from '../../tool/context.ts';
import { matchesGlob } from '../../util/glob.ts';
import type { JsonObject } from '../../util/values.ts';

const BATCH = 500;

type Row = Selectable<Tables['events']>;

export interface Content {
  source: string;
  event_id: string | null;
  occurred_at: string | null;
  site_id: string | null;
  message: string | null;
  mac: string | null;
  data: JsonObject;
}

export type StoredEvent = ReturnType<typeof show>;

export interface EventQuery {
  /** A pattern, such as `protect.*`. */
  type?: string | undefined;
  /** Ids, both left out. */
  after?: number | undefined;
  before?: number | undefined;
  order: 'asc' | 'desc';
}

/** An event's id is the time of its arrival. */
export const idAt = (epochMs: number) => Math.floor(epochMs) * 1000;

/** Each event in the range, as undefined where it is not wanted, so that a follower can pass it. */
export async function* scanEvents(context: FleetContext, { type, order, ...range }: EventQuery) {
  const { read } = await context.store();
  const select = selectorOf(await context.fleet(), context);
  const seesDoors = maySeeDoors(context);
  const expired = idAt(Date.now() - context.settings.get(EVENT_RETENTION) * 1000);
  let after = Math.max(range.after ?? 0, expired);
  let before = range.before ?? Number.MAX_SAFE_INTEGER;
  for (;;) {
    const rows = await read
      .selectFrom('events')
      .selectAll()
      .where('id', '>', after)
      .where('id', '<', before)
      .orderBy('id', order)
      .limit(BATCH)
      .execute();
    for (const row of rows) {
      const place = matchesGlob(row.type, type ?? '*') && select(row);
      const event = place ? show(row, place.target) : undefined;
      yield { id: row.id, event: event?.source === 'access' && !seesDoors ? undefined : event };
      if (order === 'asc') after = row.id;
      else before = row.id;
    }
    if (rows.length < BATCH || context.signal.aborted) return;
  }
}

/**
 * An event with no known site may concern any customer, so only a caller whose scope covers them
 * all sees it.
 */
function selectorOf(fleet: Fleet, { selection }: FleetContext) {
  const asked = selection.controllers !== undefined || isNarrowed(selection);
  const selector = asked ? new Selector(fleet, selection) : undefined;
  const byId = new Map((selector?.controllers ?? fleet.controllers()).map((one) => [one.id, one]));
  return (row: Row): { target?: Target } | undefined => {
    const controller = byId.get(row.controller_id ?? '');
    if (!controller) return asked || fleet.limited ? undefined : {};
    const console = controller.consoles.get(row.console_id ?? '');
    const site = console?.sites.get(row.site ?? '');
    const onConsole = !console || !selector || selector.consoles(controller).includes(console);
    const wanted = site
      ? (selector?.selects(site) ?? fleet.sees(site))
      : !selector?.narrowed &&
        (console ? fleet.coversConsole(console) : fleet.coversController(controller));
    return onConsole && wanted ? { target: { controller, console, site } } : undefined;
  };
}

/** Access's events say what its log says, so they need the same right. */
function maySeeDoors({ principal, caller, settings }: FleetContext): boolean {
  const entry = findEntry('search_access_log');
  return entry !== undefined && mayUse(entry, { principal, channel: caller.channel, settings });
}

function show({ id, type, content }: Row, target: Target | undefined) {
  return {
    id,
    received_at: new Date(id / 1000).toISOString(),
    type,
    controller: null,
    console: null,
    site: null,
    ...(target && placeOf(target)),
    ...(JSON.parse(content) as Content),
  };
}
