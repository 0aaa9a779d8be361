import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { integerParameter, json, Refusal, type Reply } from '../server/messages.ts';
import type { Api, Call, Route } from '../server/router.ts';
import { consolesOf, iso } from '../state/facts.ts';
import { bodyAs } from './body.ts';
import { newSubscriber, plansOf, type Subscriber, subscribersOf } from './carrier-state.ts';
import { type CloudContext, type CloudModule, traceId } from './context.ts';

type Asked = Call & CloudContext;

const INVALID = 'validation_failed';
const CODES: Record<number, string> = {
  400: INVALID,
  401: 'unauthorized',
  403: 'insufficient_scope',
  429: 'too_many_requests',
  503: 'write_conflict_retryable',
};

const carrier: Api<CloudContext> = {
  base: '/v1/carrier',
  error: ({ status, code = CODES[status] ?? 'internal_error', message }) =>
    json({ error: { code, message }, traceId: traceId() }, status),
};

const answer = (data: unknown, extra?: object, status = 200): Reply =>
  json({ data, ...extra, traceId: traceId() }, status);

function view(subscriber: Subscriber) {
  const working = subscriber.hostId ? 'installed' : 'pending_assignment';
  return { ...subscriber, state: subscriber.suspended ? 'suspended' : working };
}

function subscriberOf(call: Asked): Subscriber {
  const subscriber = subscribersOf(call).find(({ id }) => id === call.param('id'));
  if (!subscriber) throw new Refusal(404, 'Subscriber not found', 'subscriber_not_found');
  return subscriber;
}

function planOf({ account }: Asked, planId: string) {
  const plan = plansOf(account).find(({ id }) => id === planId);
  if (!plan) throw new Refusal(404, 'Service plan not found', 'service_plan_not_found');
  return plan;
}

function checkPlan(call: Asked, planId: string | null | undefined): void {
  if (planId && planOf(call, planId).status === 'archived') {
    throw new Refusal(400, 'Service plan is archived', 'service_plan_archived');
  }
}

/** The cursor is the id of the last row given, so rows that arrive meanwhile shift nothing. */
function list(call: Asked): Reply {
  const { query, faults } = call;
  const limit = integerParameter(query, 'limit', { fallback: 50, least: 1, most: 500 });
  const sort = query.get('sort') ?? '-createdAt';
  const field = bodyAs(
    z.enum(['createdAt', 'name', 'subscriberNumber']),
    sort.replace(/^-/, ''),
    INVALID,
  );
  const rows = subscribersOf(call)
    .filter((one) =>
      (['planId', 'suspended'] as const).every(
        (name) => !query.has(name) || query.get(name) === String(one[name]),
      ),
    )
    .sort((a, b) => (a[field] ?? '').localeCompare(b[field] ?? ''));
  if (sort.startsWith('-')) rows.reverse();

  const start = rows.findIndex(({ id }) => id === query.get('cursor')) + 1;
  if (query.has('cursor') && start === 0) throw new Refusal(400, 'cursor is invalid');
  const page = rows.slice(start, start + limit);
  const last = start + limit < rows.length ? page.at(-1) : undefined;
  const nextCursor = (faults.repeatCursor ? rows[0] : last)?.id ?? null;
  return answer(page.map(view), { meta: { nextCursor, limit, hasMore: nextCursor !== null } });
}

const upTo = (bytes: number) => z.string().refine((text) => Buffer.byteLength(text) <= bytes);

const details = z
  .strictObject({
    subscriberNumber: z.string().min(1).max(32),
    name: upTo(128).nullable(),
    email: upTo(255).includes('@').nullable(),
    notes: upTo(4096).nullable(),
    serviceAddress: upTo(1024).nullable(),
    planId: z.guid().nullable(),
    metadata: z.record(z.string(), z.unknown()),
  })
  .partial();

function create(call: Asked): Reply {
  const body = bodyAs(details.required({ subscriberNumber: true }), call.body, INVALID);
  checkPlan(call, body.planId);
  const subscriber = { ...newSubscriber(randomUUID(), body.subscriberNumber, Date.now()), ...body };
  subscribersOf(call).push(subscriber);
  return answer(view(subscriber), {}, 201);
}

function change(
  on: Route<CloudContext>['on'],
  fieldsFor: (call: Asked, subscriber: Subscriber) => Partial<Subscriber>,
): Route<CloudContext> {
  return {
    on,
    handle(call) {
      const subscriber = subscriberOf(call);
      const extra = on.endsWith('/host') ? { prevHostId: subscriber.hostId } : {};
      Object.assign(subscriber, fieldsFor(call, subscriber), { updatedAt: iso(Date.now()) });
      return answer(view(subscriber), extra);
    },
  };
}

const edit = (schema: z.ZodType<Partial<Subscriber>>) => (call: Asked) => {
  const body = bodyAs(schema, call.body, INVALID);
  checkPlan(call, body.planId);
  return body;
};

function attach(call: Asked, subscriber: Subscriber) {
  const { hostId } = bodyAs(z.strictObject({ hostId: z.string() }), call.body, INVALID);
  const host = consolesOf(call.fleet, call.account).find((one) => one.hostId === hostId);
  if (!host?.applications.includes('network')) {
    throw new Refusal(400, 'Host is not in this organization', 'host_not_in_organization');
  }
  const holder = subscribersOf(call).find((one) => one.hostId === hostId);
  if (!holder) return { hostId };
  throw holder === subscriber
    ? new Refusal(409, 'Gateway is already attached', 'gateway_already_attached')
    : new Refusal(409, 'Gateway belongs to another subscriber', 'gateway_already_linked');
}

const routes: Route<CloudContext>[] = [
  { on: 'GET /service-plans', handle: ({ account }) => answer(plansOf(account)) },
  { on: 'GET /service-plans/{id}', handle: (call) => answer(planOf(call, call.param('id'))) },
  {
    on: 'GET /subscribers',
    query: ['limit', 'cursor', 'sort', 'planId', 'suspended'],
    handle: list,
  },
  { on: 'POST /subscribers', handle: create },
  { on: 'GET /subscribers/{id}', handle: (call) => answer(view(subscriberOf(call))) },
  change('PATCH /subscribers/{id}', edit(details)),
  change('PUT /subscribers/{id}/plan', edit(z.strictObject({ planId: z.guid() }))),
  change('PUT /subscribers/{id}/host', attach),
  change('DELETE /subscribers/{id}/host', (_, { hostId }) => {
    if (!hostId) throw new Refusal(409, 'No host is attached', 'no_attached_host');
    return { hostId: null };
  }),
  change('POST /subscribers/{id}/suspend', ({ body = {} }, { suspended }) => {
    const { reason } = bodyAs(z.strictObject({ reason: upTo(1024).optional() }), body, INVALID);
    if (suspended) return {};
    return { suspended: true, suspendReason: reason ?? null, suspendedAt: iso(Date.now()) };
  }),
  change('POST /subscribers/{id}/resume', () => ({
    suspended: false,
    suspendReason: null,
    suspendedAt: null,
  })),
];

export const carrierModules: CloudModule[] = [{ api: carrier, routes }];
