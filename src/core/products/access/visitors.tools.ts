import * as z from 'zod';
import { titleOf } from '../../fleet/model.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { epochTime, object, text } from '../../unifi/decode/fields.ts';
import { apiPath } from '../../unifi/envelope.ts';
import { choose } from '../../util/choose.ts';
import { formatLength } from '../../util/durations.ts';
import { invalid } from '../../util/errors.ts';
import { duration, futureMoment, parseSeconds, withoutBlanks } from '../../util/values.ts';
import { nameInput, namesOf, reading, withAccess } from './api.ts';
import { defineChange } from './change.ts';
import { readDoorsAndGroups } from './doors.ts';
import { findVisitor, readVisitor, readVisitors, visitorInput } from './people.ts';

const listAccessVisitors = defineTool({
  ...reading,
  name: 'list_access_visitors',
  description: 'List the visitors to a building, with the times and doors of each visit.',
  tags: ['contractors', 'expected', 'temporary pass'],
  input: {},
  run: async (_, context) => listOf(await readVisitors(await withAccess(context))),
});

/** A plan must not depend on the clock, so a time that is counted from now stays as it was given. */
function describeStart(start: string | undefined): string {
  if (start === undefined) return 'now';
  const seconds = parseSeconds(start);
  return seconds === undefined
    ? futureMoment.parse(start).toISOString()
    : `in ${formatLength(seconds)}`;
}

const createAccessVisitor = defineChange({
  name: 'create_access_visitor',
  tier: 'destructive',
  description:
    'Let a visitor through some doors for one span of time. They need a PIN or a card too.',
  tags: ['contractor', 'invite', 'temporary pass', 'book a visit'],
  input: {
    first_name: nameInput('Their first name'),
    last_name: nameInput('Their last name'),
    doors: z
      .array(nameInput('A door'))
      .min(1)
      .describe('The doors or door groups that they may open'),
    duration_seconds: duration.describe('How long the visit lasts'),
    start: z
      .string()
      .refine(
        (given) => futureMoment.safeParse(given).success,
        'expected a time, such as 2h or 2026-03-01T09:30+01:00',
      )
      .optional()
      .describe('When it starts: 2h from now, or a time, in UTC without an offset (default: now)'),
    email: z.email().optional().describe('Their email address'),
    company: nameInput('Their company').optional(),
    reason: z
      .enum(['Business', 'Interview', 'Cooperation', 'Others'])
      .default('Business')
      .describe('Why they come'),
  },
  check({ start = '0', duration_seconds }) {
    if (futureMoment.parse(start).getTime() + duration_seconds * 1000 > Date.now()) return;
    throw invalid(
      'That visit would be over already.',
      'Give --start a later time, or leave it out to start now.',
    );
  },
  async change(
    { first_name, last_name, doors, duration_seconds, start, email, company, reason },
    context,
  ) {
    const known = await readDoorsAndGroups(context);
    const places = [
      ...new Set(
        doors.map((door) => choose(known, door, { kind: 'door', where: titleOf(context) })),
      ),
    ];
    const opened = [...new Set(places.flatMap((place) => place.doors))];
    const name = `${first_name} ${last_name}`;
    const resources = places.map(({ id, type }) => ({ id, type }));
    const body = withoutBlanks({
      first_name,
      last_name,
      email,
      visitor_company: company,
      visit_reason: reason,
      resources,
    });
    return {
      summary: `Let the visitor ${name} open ${opened.join(', ')} for ${formatLength(duration_seconds)}, starting ${describeStart(start)}`,
      subject: { id: null, name },
      request: { method: 'POST', path: '/visitors', body },
      after: { first_name, last_name, doors: namesOf(places) },
      async send({ access }, request) {
        const start_time = Math.floor(futureMoment.parse(start ?? '0').getTime() / 1000);
        const end_time = start_time + Math.ceil(duration_seconds);
        const { id } = object(
          await access.request({ ...request, body: { ...body, start_time, end_time } }),
        );
        return { id: text(id), starts_at: epochTime(start_time), ends_at: epochTime(end_time) };
      },
      readBack: (later, { id }) => readVisitor(later, text(id)),
    };
  },
  undo: {
    reverse: () => 'Look for the visit with `unifi access visitor list`, and cancel it.',
    afterApply: (_, { id }) => ({ tool: 'cancel_access_visitor', input: { visitor: id } }),
  },
});

const cancelAccessVisitor = defineChange({
  name: 'cancel_access_visitor',
  tier: 'destructive',
  description:
    "Cancel a visit, so that the visitor's PIN and cards open nothing. Its record is kept.",
  tags: ['contractor', 'revoke', 'temporary pass'],
  input: { visitor: visitorInput },
  async change(input, context) {
    const visitor = await findVisitor(context, input.visitor);
    return {
      summary: `Cancel the visit of ${visitor.name}`,
      subject: visitor,
      request: { method: 'DELETE', path: apiPath`/visitors/${visitor.id}` },
      before: { status: visitor.status },
      after: { status: 'cancelled' },
      isDone: visitor.status === 'cancelled',
      readBack: (later) => readVisitor(later, visitor.id),
    };
  },
  undo: 'Book another with `unifi access visitor create`.',
});

export const visitorTools = [listAccessVisitors, createAccessVisitor, cancelAccessVisitor];
