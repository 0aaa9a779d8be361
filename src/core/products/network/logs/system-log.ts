// A site's log, from the system log or, on a controller too old for that, from its events.
import { titleOf } from '../../../fleet/model.ts';
import type { SiteContext } from '../../../tool/context.ts';
import { classicSitePath, classicV2Path } from '../../../unifi/api-router.ts';
import { boolean, mac, number, object, objects, text } from '../../../unifi/decode/fields.ts';
import { allByCursor, type CursorPage, rowKey } from '../../../unifi/paging.ts';
import { hasCode } from '../../../util/errors.ts';
import { compareVersions } from '../../../util/identifiers.ts';
import { hoursSince } from '../../../util/time.ts';
import type { JsonObject } from '../../../util/values.ts';

const PAGE_SIZE = 500;
const ALARMING = ['HIGH', 'VERY_HIGH'];

export interface LogEntry {
  id: string | null;
  time: string | null;
  /** The older events have none. */
  severity: string | null;
  category: string | null;
  key: string | null;
  message: string | null;
  /** The admin who did it, where the entry names one. */
  admin: string | null;
  /** Of the devices and clients that it is about. */
  macs: string[];
}

export interface LogQuery {
  since: Date;
  until: Date;
  alarmsOnly: boolean;
  wanted(entry: LogEntry): boolean;
  limit?: number | undefined;
}

/** One of the vendor's logs. Its pages come newest first. */
interface Source<Entry = LogEntry> {
  page(cursor: string | undefined): Promise<CursorPage>;
  decode(row: JsonObject): Entry;
}

/** Newest first. */
export async function readLog(context: SiteContext, query: LogQuery): Promise<LogEntry[]> {
  try {
    return await gather(systemLog(context, query), context, query);
  } catch (error) {
    if (!isAbsent(error)) throw error;
    // Network 10 may still answer on the old paths, with entries that stopped at its upgrade.
    const { networkVersion } = await context.api.capabilities();
    if (networkVersion !== null && compareVersions(networkVersion, '10') >= 0) throw error;
    return gather(query.alarmsOnly ? alarms(context) : events(context, query), context, query);
  }
}

/** The system log's entries of one kind, each with the parameters of its message. Newest first. */
export function readLogSubcategory(
  context: SiteContext,
  { category, subcategory }: { category: string; subcategory: string },
  period: Pick<LogQuery, 'since' | 'limit'>,
) {
  const wanted = (entry: LogEntry) => entry.category === category;
  const query = { ...period, until: new Date(), alarmsOnly: false, wanted };
  const source = systemLog(context, query, {
    categories: [category],
    subcategories: [subcategory],
  });
  const decode = (row: JsonObject) => ({ ...systemEntry(row), parameters: object(row.parameters) });
  return gather({ ...source, decode }, context, query);
}

const isAbsent = (error: unknown) =>
  hasCode(error, 'not_found', 'api_error') &&
  (error.status === 404 || /NotFound|InvalidObject/.test(String(error.details?.vendor_code)));

async function gather<Entry extends LogEntry>(
  source: Source<Entry>,
  context: SiteContext,
  query: LogQuery,
) {
  const { since, until, limit = Infinity } = query;
  const inPeriod = ({ time }: LogEntry) =>
    time === null || (new Date(time) >= since && new Date(time) <= until);
  // By id, since an entry that arrives meanwhile pushes another on to the next page as well.
  const found = new Map<unknown, Entry>();
  await allByCursor({ title: titleOf(context), settings: context.settings }, async (cursor) => {
    const { rows, next } = await source.page(cursor);
    for (const entry of objects(rows).map((row) => source.decode(row))) {
      if (inPeriod(entry) && query.wanted(entry)) found.set(entry.id ?? entry, entry);
    }
    // Only the keys are handed on, so that unwanted entries take little memory.
    const keys = Array.isArray(rows) ? rows.map((row) => ({ id: rowKey(row) })) : rows;
    return { rows: keys, next: found.size < limit ? next : null };
  });
  const newestFirst = (one: LogEntry, other: LogEntry) =>
    (other.time ?? '').localeCompare(one.time ?? '');
  return [...found.values()].sort(newestFirst).slice(0, limit);
}

const timeOf = (milliseconds: unknown): string | null =>
  new Date(number(milliseconds) ?? NaN).toJSON();

function systemLog(
  { api, site }: SiteContext,
  { since, until, alarmsOnly }: LogQuery,
  narrowing: JsonObject = {},
): Source {
  const path = `${classicV2Path(site)}/system-log/all`;
  const filter = {
    timestampFrom: since.getTime(),
    timestampTo: until.getTime(),
    ...narrowing,
    ...(alarmsOnly && { severities: ALARMING }),
  };
  return {
    async page(cursor = '0') {
      const body = { ...filter, pageNumber: Number(cursor), pageSize: PAGE_SIZE };
      const reply = object(
        await api.classic.request({ method: 'POST', path, body, effect: 'read' }),
      );
      const next = (number(reply.page_number) ?? body.pageNumber) + 1;
      const more = next < (number(reply.total_page_count) ?? Infinity);
      return {
        rows: reply.data,
        next: more && objects(reply.data).length > 0 ? String(next) : null,
      };
    },
    decode: systemEntry,
  };
}

function systemEntry(row: JsonObject): LogEntry {
  const parameters = object(row.parameters);
  const template = text(row.message_raw) ?? text(row.message) ?? text(row.title_raw);
  const filled = template?.replace(/\{(\w+)\}/g, (blank, name: string) => {
    const value = object(parameters[name]);
    return text(value.name) ?? text(value.id) ?? text(parameters[name]) ?? blank;
  });
  return {
    id: text(row.id),
    time: timeOf(row.timestamp),
    severity: text(row.severity),
    category: text(row.category),
    key: text(row.key) ?? text(row.event),
    message: filled ?? null,
    admin: text(object(parameters.ADMIN).name),
    macs: Object.values(parameters).flatMap((value) => mac(object(value).id) ?? []),
  };
}

function events({ api, site }: SiteContext, { since }: LogQuery): Source {
  const path = `${classicSitePath(site)}/stat/event`;
  const within = hoursSince(since);
  return {
    async page(cursor = '0') {
      const body = { within, _start: Number(cursor), _limit: PAGE_SIZE, _sort: '-time' };
      const rows = await api.classic.rows({ method: 'POST', path, body, effect: 'read' });
      return { rows, next: rows.length < PAGE_SIZE ? null : String(body._start + rows.length) };
    },
    decode: olderEntry,
  };
}

function alarms({ api, site }: SiteContext): Source {
  return {
    async page() {
      const rows = await api.classic.rows({ path: `${classicSitePath(site)}/list/alarm` });
      return { rows: rows.filter(({ archived }) => boolean(archived) !== true), next: null };
    },
    decode: olderEntry,
  };
}

function olderEntry(row: JsonObject): LogEntry {
  // Its messages name things as in AP[02:00:5e:10:00:01], and the row has the name beside.
  const named = text(row.msg)?.replace(/\[([\da-f:]{17})\]/g, (whole, address: string) => {
    const kind = ['ap', 'sw', 'gw'].find((field) => row[field] === address);
    const name = kind ? text(row[`${kind}_name`]) : row.user === address && text(row.hostname);
    return name ? `[${name}]` : whole;
  });
  return {
    id: text(row._id),
    time: timeOf(row.time),
    severity: null,
    category: text(row.subsystem),
    key: text(row.key),
    message: named ?? null,
    admin: text(row.admin),
    macs: [row.ap, row.sw, row.gw, row.user].flatMap((value) => mac(value) ?? []),
  };
}
