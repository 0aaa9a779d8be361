import { randomUUID } from 'node:crypto';
import { fieldsOf } from '../../server/messages.ts';
import { type AccessRoute, byId, paged, PAGING, requireValid, success } from './api.ts';
import { credentialsOf } from './credentials.ts';
import { accessOf, type AccessState, nowSeconds, type Visitor } from './state.ts';

const REASONS = ['Interview', 'Business', 'Cooperation', 'Others'];
const STATUSES = ['UPCOMING', 'VISITED', 'VISITING', 'CANCELLED', 'NO_VISIT', 'ACTIVE'];

function statusOf({ cancelled, start_time, end_time }: Visitor): string {
  if (cancelled) return 'CANCELLED';
  if (nowSeconds() < start_time) return 'UPCOMING';
  return nowSeconds() < end_time ? 'ACTIVE' : 'NO_VISIT';
}

const placesOf = ({ doors, doorGroups, building }: AccessState) => [
  ...doors,
  ...doorGroups,
  building,
];

function showVisitor(visitor: Visitor, state: AccessState) {
  const { pin, cancelled, resources, ...fields } = visitor;
  return {
    ...fields,
    ...credentialsOf(visitor, state),
    status: statusOf(visitor),
    resources: resources.map((one) => ({ ...one, name: byId(placesOf(state), one.id).name })),
  };
}

function visitorFrom(body: unknown, state: AccessState): Visitor {
  const {
    first_name,
    last_name,
    start_time,
    end_time,
    visit_reason,
    email = '',
    visitor_company = '',
    resources = [],
  } = fieldsOf(body);
  requireValid(typeof first_name === 'string' && typeof last_name === 'string');
  requireValid(typeof email === 'string' && typeof visitor_company === 'string');
  requireValid(
    typeof start_time === 'number' && typeof end_time === 'number' && start_time < end_time,
  );
  requireValid(typeof visit_reason === 'string' && REASONS.includes(visit_reason));
  requireValid(Array.isArray(resources));
  return {
    id: randomUUID(),
    first_name,
    last_name,
    email,
    visitor_company,
    visit_reason,
    start_time,
    end_time,
    pin: null,
    cancelled: false,
    resources: resources
      .map(fieldsOf)
      .map(({ id, type }) => ({ id: byId(placesOf(state), id).id, type: String(type) })),
  };
}

export const visitorRoutes: AccessRoute[] = [
  {
    on: 'GET /visitors',
    scope: 'view:visitor',
    query: [...PAGING, 'expand[]'],
    handle({ console, query }) {
      const state = accessOf(console);
      const expands = (part: string) => query.getAll('expand[]').includes(part);
      const rows = state.visitors.map((visitor) => {
        const { resources, nfc_cards, pin_code, status, ...fields } = showVisitor(visitor, state);
        return {
          ...fields,
          // Both forms are reported from consoles, so a list has the number and one visitor the name.
          status: STATUSES.indexOf(status) + 1,
          ...(expands('resource') && { resources }),
          ...(expands('nfc_card') && { nfc_cards }),
          ...(expands('pin_code') && { pin_code }),
        };
      });
      return paged(rows, query);
    },
  },
  {
    on: 'POST /visitors',
    scope: 'edit:visitor',
    handle({ console, body }) {
      const state = accessOf(console);
      const visitor = visitorFrom(body, state);
      state.visitors.push(visitor);
      return success(showVisitor(visitor, state));
    },
  },
  {
    on: 'GET /visitors/{id}',
    scope: 'view:visitor',
    handle({ console, param }) {
      const state = accessOf(console);
      return success(showVisitor(byId(state.visitors, param('id')), state));
    },
  },
  {
    on: 'DELETE /visitors/{id}',
    scope: 'edit:visitor',
    handle({ console, param }) {
      byId(accessOf(console).visitors, param('id')).cancelled = true;
      return success();
    },
  },
];
