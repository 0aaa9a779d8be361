import * as z from 'zod';
import { defineTool, listOf } from '../../tool/tool.ts';
import { epochMillisTime, isoTime, object, objects, text } from '../../unifi/decode/fields.ts';
import { invalid, orElse } from '../../util/errors.ts';
import { fold } from '../../util/nearest.ts';
import { DAY_MS } from '../../util/time.ts';
import { type JsonObject, pastMoment } from '../../util/values.ts';
import { type AccessContext, nameInput, reading, withAccess } from './api.ts';
import { readUsers, readVisitors, withEmail } from './people.ts';

/** A refusal is logged as an unlock too, with another result. */
const RESULTS = new Map([
  ['ACCESS', 'granted'],
  ['BLOCKED', 'denied'],
]);

/** It leaves out `authentication.issuer`, which can be a card's number. */
function entryOf(hit: JsonObject) {
  const source = object(hit._source);
  const [actor, event] = [object(source.actor), object(source.event)];
  const door = objects(source.target).find(({ type }) => type === 'door');
  return {
    time: epochMillisTime(event.published) ?? isoTime(hit['@timestamp']),
    person: actor.display_name === 'N/A' ? null : text(actor.display_name),
    person_id: text(actor.id),
    door: text(door?.display_name),
    door_id: text(door?.id),
    result: RESULTS.get(text(event.result) ?? '') ?? text(event.result)?.toLowerCase() ?? null,
    method: text(object(source.authentication).credential_provider),
    type: text(event.log_key) ?? text(event.type),
    message: text(event.display_message),
  };
}

type LogEntry = ReturnType<typeof entryOf>;

const matches = (query: string, name: string | null, id: string | null) =>
  query === id || fold(name ?? '').includes(fold(query));

/** The log has no email addresses, and one person has another id on each console. */
async function personFilter(
  context: AccessContext,
  person = '',
): Promise<(entry: LogEntry) => boolean> {
  if (!person.includes('@')) return (entry) => matches(person, entry.person, entry.person_id);
  const [users, visitors] = await Promise.all([
    readUsers(context),
    orElse(readVisitors(context), []),
  ]);
  const ids = withEmail([...users, ...visitors], person).map(({ id }) => id);
  return ({ person_id }) => person_id !== null && ids.includes(person_id);
}

export const searchAccessLog = defineTool({
  ...reading,
  name: 'search_access_log',
  description:
    'Search who opened which door or was refused, by person, door, result and time. Newest first for each console.',
  tags: ['entries', 'badged in', 'denied', 'door history', 'swipes'],
  fields: ['time', 'person', 'door', 'result', 'method'],
  input: {
    person: nameInput('An email address, an id, or part of a name').optional(),
    door: nameInput("A door's id, or part of its name").optional(),
    result: z
      .enum(['granted', 'denied'])
      .optional()
      .describe('Only those let in, or only those refused'),
    since: pastMoment
      .optional()
      .describe('From this time: 2h, 7d or a date (default: a day before until)'),
    until: pastMoment.optional().describe('Up to this time (default: now)'),
  },
  check({ since, until = new Date() }) {
    if (since && since >= until)
      throw invalid('since is not before until.', 'Give an earlier since.');
  },
  // The span has a fixed end, so that an entry which arrives meanwhile does not shift the pages.
  async run(
    { person, door = '', result, until = new Date(), since = new Date(until.getTime() - DAY_MS) },
    place,
  ) {
    const context = await withAccess(place);
    const seconds = (time: Date) => Math.floor(time.getTime() / 1000);
    const body = { topic: 'door_openings', since: seconds(since), until: seconds(until) };
    const [pages, isPerson] = await Promise.all([
      context.access.pages({ method: 'POST', effect: 'read', path: '/system/logs', body }),
      personFilter(context, person),
    ]);
    const entries = pages
      .flat()
      .map(entryOf)
      .filter(
        (entry) =>
          isPerson(entry) &&
          matches(door, entry.door, entry.door_id) &&
          (result ?? entry.result) === entry.result,
      );
    return listOf(entries.sort((one, other) => (other.time ?? '').localeCompare(one.time ?? '')));
  },
});
