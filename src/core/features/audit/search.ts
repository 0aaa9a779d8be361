import { sql } from 'kysely';
import { setImmediate as breathe } from 'node:timers/promises';
import type { AuditResult } from '../../audit/event.ts';
import { parseLine } from '../../audit/line.ts';
import type { AuditRecord } from '../../audit/record.ts';
import { PAGE } from '../../audit/stored.ts';
import type { Fleet } from '../../fleet/fleet.ts';
import { sameWords } from '../../fleet/names.ts';
import type { Reader } from '../../platform/store/store.ts';

export interface Filter {
  since?: Date | undefined;
  until?: Date | undefined;
  event_type?: string | undefined;
  operation?: string | undefined;
  principal?: string | undefined;
  controller?: string | undefined;
  site_id?: string | undefined;
  call_id?: string | undefined;
  result?: AuditResult | 'unfinished' | undefined;
  /** Only records before this one. */
  before?: number | undefined;
}

/** `unfinished` marks an attempt whose process died, is still at work, or never learned the outcome. */
export type AuditMatch = Partial<AuditRecord> & { unfinished?: true };

/** The fields of a record in which each filter looks. */
const FIELDS = {
  event_type: (record: AuditMatch) => [record.event_type],
  operation: (record: AuditMatch) => [record.operation],
  principal: ({ principal }: AuditMatch) => [principal?.id, principal?.name],
  controller: (record: AuditMatch) => [record.controller],
  site_id: (record: AuditMatch) => [record.site, record.site_id],
  // A rollout is known by the start of its id.
  call_id: ({ call_id, parent_id }: AuditMatch) =>
    [call_id, parent_id].flatMap((id) => [id, String(id).slice(0, 8)]),
};

/** The matching records, newest first. */
export async function* findRecords(
  read: Reader,
  filter: Filter,
  signal: AbortSignal,
): AsyncGenerator<AuditMatch> {
  const wanted = Object.entries(FIELDS).flatMap(([name, fieldsOf]) => {
    const value = filter[name as keyof typeof FIELDS]?.toLowerCase();
    return value === undefined ? [] : [{ name, value, fieldsOf }];
  });
  const matches = (record: AuditMatch) =>
    wanted.every(
      ({ name, value, fieldsOf }) =>
        fieldsOf(record).some(
          (field) => typeof field === 'string' && field.toLowerCase() === value,
        ) ||
        (name === 'site_id' && siteGoesBy(record, value)),
    );

  const query = candidates(
    read,
    filter,
    wanted.map(({ value }) => value),
  );
  for (let before = filter.before ?? Number.MAX_SAFE_INTEGER; ;) {
    const page = await query.where('seq', '<', before).execute();
    for (const { seq, record: line, unfinished } of page) {
      // Skip a record that cannot be parsed. Verification reports it.
      const record = parseLine<AuditRecord>(line);
      if (record && matches(record))
        yield { ...record, seq, ...(unfinished && { unfinished: true }) };
      before = seq;
    }
    if (page.length < PAGE) return;
    await breathe(undefined, { signal });
  }
}

/** Every gateway calls its one site "Default", so people know that site by the console's name. */
function siteGoesBy({ site, console, controller }: AuditMatch, name: string): boolean {
  const borrowed = console ?? controller;
  return site === 'Default' && typeof borrowed === 'string' && sameWords(borrowed, name);
}

function candidates(read: Reader, { since, until, result }: Filter, values: string[]) {
  const unfinished = sql<boolean>`(audit.result = 'attempt' and not exists (
    select 1 from audit later where later.call_id = audit.call_id and later.seq > audit.seq
    and not (later.result = 'error' and later.record like '%"details":{"outcome":"unknown"%')))`;
  let query = read
    .selectFrom('audit')
    .select(['seq', 'record', unfinished.as('unfinished')])
    .orderBy('seq', 'desc')
    .limit(PAGE);
  if (since) query = query.where('time', '>=', since.getTime());
  if (until) query = query.where('time', '<', until.getTime());
  if (result === 'unfinished') query = query.where(unfinished);
  else if (result) query = query.where('result', '=', result);
  for (const value of values) {
    // Only a prefilter. Characters that JSON escapes, a database folds or a slug changes become
    // wildcards.
    const pattern = `%"${value.replace(/[^a-z\d.:@]+/g, '%')}%`;
    query = query.where(sql`lower(record)`, 'like', pattern);
  }
  return query;
}

/** Whether a record is about a site in the caller's scope, or a console that is entirely in it. */
export function visibleTo(fleet: Fleet): (record: AuditMatch) => boolean {
  const controllers = new Map(fleet.controllers().map((controller) => [controller.id, controller]));
  return ({ controller_id = '', console_id = '', site_id }) => {
    const console = controllers.get(controller_id)?.consoles.get(console_id);
    if (!console) return false;
    if (site_id === undefined) {
      // A site that has since left the console was there when the record was written.
      const sites = [...console.sites.values()];
      return fleet.coversConsole(console) && sites.every((site) => fleet.sees(site));
    }
    const site = console.sites.get(site_id);
    return site !== undefined && fleet.sees(site);
  };
}
