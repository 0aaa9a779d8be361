// The log of door openings, and the webhooks that report them.
import { randomBytes, randomUUID } from 'node:crypto';
import { fieldsOf } from '../../server/messages.ts';
import {
  type AccessRoute,
  byId,
  pageOf,
  PAGING,
  refuseUnless,
  requireValid,
  success,
} from './api.ts';
import { accessOf, type AccessState, type Opening } from './state.ts';

function showOpening({ at, doorId, actor, method, result }: Opening, { doors }: AccessState) {
  const door = byId(doors, doorId);
  const verdict = result === 'ACCESS' ? 'Access Granted' : 'Access Denied';
  return {
    _id: '',
    tag: 'access',
    '@timestamp': new Date(at * 1000).toISOString(),
    _source: {
      actor: { id: actor?.id ?? '', type: 'user', display_name: actor?.name ?? 'N/A' },
      authentication: actor && { credential_provider: method, issuer: '' },
      event: {
        type: 'access.door.unlock',
        display_message: `${verdict} (${method})`,
        result,
        published: at * 1000,
      },
      target: [
        { type: 'UAH', id: door.hub?.id ?? '', display_name: 'UA-HUB' },
        { type: 'door', id: door.id, display_name: door.name },
      ],
    },
  };
}

export const eventRoutes: AccessRoute[] = [
  {
    on: 'POST /system/logs',
    scope: 'view:system_log',
    query: PAGING,
    handle({ console, query, body }) {
      const state = accessOf(console);
      const { topic, since = 0, until = Infinity } = fieldsOf(body);
      requireValid(
        typeof topic === 'string' && typeof since === 'number' && typeof until === 'number',
      );
      const found = state.log.filter(
        ({ at }) => topic === 'door_openings' && at >= since && at <= until,
      );
      const { page, pagination } = pageOf(found.toReversed(), query);
      return success({ hits: page.map((opening) => showOpening(opening, state)) }, { pagination });
    },
  },
  {
    on: 'GET /webhooks/endpoints',
    scope: 'view:webhook',
    handle: ({ console }) => success(accessOf(console).webhooks),
  },
  {
    on: 'POST /webhooks/endpoints',
    scope: 'edit:webhook',
    handle({ console, body }) {
      const { webhooks } = accessOf(console);
      const { name, endpoint, events } = fieldsOf(body);
      requireValid(
        typeof name === 'string' && typeof endpoint === 'string' && Array.isArray(events),
      );
      const isNew = webhooks.every((one) => one.endpoint !== endpoint);
      refuseUnless(
        isNew,
        'CODE_DEVICE_WEBHOOK_ENDPOINT_DUPLICATED',
        'The endpoint already exists.',
      );
      const secret = `sim-key-hook-${randomBytes(8).toString('hex')}`;
      const webhook = { id: randomUUID(), name, endpoint, secret, events: events.map(String) };
      webhooks.push(webhook);
      return success(webhook);
    },
  },
  {
    on: 'DELETE /webhooks/endpoints/{id}',
    scope: 'edit:webhook',
    handle({ console, param }) {
      const { webhooks } = accessOf(console);
      webhooks.splice(webhooks.indexOf(byId(webhooks, param('id'))), 1);
      return success();
    },
  },
];
