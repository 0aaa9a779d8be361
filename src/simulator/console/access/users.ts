// Users, their groups, and the policies and schedules that both are given.
import { randomUUID } from 'node:crypto';
import { fieldsOf } from '../../server/messages.ts';
import {
  type AccessRoute,
  byId,
  idsIn,
  paged,
  PAGING,
  refuseUnless,
  requireValid,
  success,
} from './api.ts';
import { credentialsOf, releaseCards } from './credentials.ts';
import { accessOf, type AccessState, fullName, type User } from './state.ts';

const NO_USER = 'CODE_USER_WORKER_NOT_EXISTS';
const DAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];

/** Without its policies, which Access adds only when asked to expand them. */
function showUser(user: User, state: AccessState) {
  const { pin, policyIds, ...fields } = user;
  return { ...fields, full_name: fullName(user), ...credentialsOf(user, state) };
}

function edit(user: User, body: unknown): User {
  const fields = fieldsOf(body);
  const edited = { ...user };
  for (const name of [
    'first_name',
    'last_name',
    'user_email',
    'employee_number',
    'status',
  ] as const) {
    const value = fields[name] ?? user[name];
    requireValid(typeof value === 'string');
    edited[name] = value;
  }
  requireValid(edited.first_name && edited.last_name);
  requireValid(edited.status === user.status || ['ACTIVE', 'DEACTIVATED'].includes(edited.status));
  refuseUnless(
    /^(\S+@\S+)?$/.test(edited.user_email),
    'CODE_USER_EMAIL_ERROR',
    'The provided email format is invalid.',
  );
  return Object.assign(user, edited);
}

const policiesWith = (ids: string[], { policies }: AccessState) =>
  policies.filter(({ id }) => ids.includes(id));

export const userRoutes: AccessRoute[] = [
  {
    on: 'GET /users',
    scope: 'view:user',
    query: PAGING,
    handle({ console, query }) {
      const state = accessOf(console);
      return paged(
        state.users.map((user) => showUser(user, state)),
        query,
      );
    },
  },
  {
    on: 'POST /users',
    scope: 'edit:user',
    handle({ console, body }) {
      const state = accessOf(console);
      const blank = { first_name: '', last_name: '', user_email: '', employee_number: '' };
      const user = edit(
        { ...blank, id: randomUUID(), status: 'ACTIVE', pin: null, policyIds: [] },
        body,
      );
      state.users.push(user);
      return success(showUser(user, state));
    },
  },
  {
    on: 'GET /users/{id}',
    scope: 'view:user',
    handle({ console, param }) {
      const state = accessOf(console);
      return success(showUser(byId(state.users, param('id'), NO_USER), state));
    },
  },
  {
    on: 'PUT /users/{id}',
    scope: 'edit:user',
    handle({ console, param, body }) {
      edit(byId(accessOf(console).users, param('id'), NO_USER), body);
      return success();
    },
  },
  {
    on: 'DELETE /users/{id}',
    scope: 'edit:user',
    handle({ console, param }) {
      const state = accessOf(console);
      const user = byId(state.users, param('id'), NO_USER);
      refuseUnless(
        user.status === 'DEACTIVATED',
        'CODE_OPERATION_FORBIDDEN',
        'The user is not deactivated.',
      );
      releaseCards(user, state);
      state.users = state.users.filter((one) => one !== user);
      return success();
    },
  },
  {
    on: 'GET /users/{id}/access_policies',
    scope: 'view:user',
    query: ['only_user_policies'],
    handle({ console, param, query }) {
      const state = accessOf(console);
      const user = byId(state.users, param('id'), NO_USER);
      const groups =
        query.get('only_user_policies') === 'true'
          ? []
          : state.groups.filter(({ userIds }) => userIds.includes(user.id));
      return success(
        policiesWith(
          [user, ...groups].flatMap(({ policyIds }) => policyIds),
          state,
        ),
      );
    },
  },
  {
    on: 'PUT /users/{id}/access_policies',
    scope: 'edit:user',
    handle({ console, param, body }) {
      const { users, policies } = accessOf(console);
      byId(users, param('id'), NO_USER).policyIds = idsIn(
        fieldsOf(body).access_policy_ids,
        policies,
      );
      return success();
    },
  },
];

export const groupRoutes: AccessRoute[] = [
  {
    on: 'GET /user_groups',
    scope: 'view:user',
    handle: ({ console }) =>
      success(
        accessOf(console).groups.map(({ id, name }) => ({
          id,
          name,
          full_name: name,
          up_id: '',
          up_ids: [],
        })),
      ),
  },
  {
    on: 'POST /user_groups',
    scope: 'edit:user',
    handle({ console, body }) {
      const { name } = fieldsOf(body);
      requireValid(typeof name === 'string' && name);
      accessOf(console).groups.push({ id: randomUUID(), name, userIds: [], policyIds: [] });
      return success();
    },
  },
  {
    on: 'DELETE /user_groups/{id}',
    scope: 'edit:user',
    handle({ console, param }) {
      const { groups } = accessOf(console);
      groups.splice(groups.indexOf(byId(groups, param('id'))), 1);
      return success();
    },
  },
  {
    on: 'GET /user_groups/{id}/users',
    scope: 'view:user',
    handle({ console, param }) {
      const state = accessOf(console);
      const { userIds } = byId(state.groups, param('id'));
      return success(
        state.users.filter(({ id }) => userIds.includes(id)).map((user) => showUser(user, state)),
      );
    },
  },
  {
    on: 'POST /user_groups/{id}/users',
    scope: 'edit:user',
    handle({ console, param, body }) {
      const { groups, users } = accessOf(console);
      const group = byId(groups, param('id'));
      group.userIds = [...new Set([...group.userIds, ...idsIn(body, users)])];
      return success();
    },
  },
  {
    on: 'POST /user_groups/{id}/users/delete',
    scope: 'edit:user',
    handle({ console, param, body }) {
      const { groups, users } = accessOf(console);
      const [group, leaving] = [byId(groups, param('id')), idsIn(body, users)];
      group.userIds = group.userIds.filter((id) => !leaving.includes(id));
      return success();
    },
  },
  {
    on: 'GET /user_groups/{id}/access_policies',
    scope: 'view:user',
    handle({ console, param }) {
      const state = accessOf(console);
      return success(policiesWith(byId(state.groups, param('id')).policyIds, state));
    },
  },
  {
    on: 'PUT /user_groups/{id}/access_policies',
    scope: 'edit:user',
    handle({ console, param, body }) {
      const { groups, policies } = accessOf(console);
      byId(groups, param('id')).policyIds = idsIn(fieldsOf(body).access_policy_ids, policies);
      return success();
    },
  },
];

export const policyRoutes: AccessRoute[] = [
  {
    on: 'GET /access_policies',
    scope: 'view:policy',
    handle: ({ console }) => success(accessOf(console).policies),
  },
  {
    on: 'GET /access_policies/schedules',
    scope: 'view:policy',
    handle: ({ console }) =>
      success(
        accessOf(console).schedules.map(({ id, name, weekends }) => ({
          id,
          name,
          type: 'access',
          is_default: weekends,
        })),
      ),
  },
  {
    on: 'GET /access_policies/schedules/{id}',
    scope: 'view:policy',
    handle({ console, param }) {
      const { schedules } = accessOf(console);
      const { id, name, hours, weekends } = byId(
        schedules,
        param('id'),
        'CODE_ACCESS_POLICY_SCHEDULE_NOT_FOUND',
      );
      const [start_time, end_time] = hours;
      const days = DAYS.map(
        (day) => [day, weekends || !day.startsWith('s') ? [{ start_time, end_time }] : []] as const,
      );
      return success({
        id,
        name,
        type: 'access',
        is_default: weekends,
        weekly: Object.fromEntries(days),
      });
    },
  },
];
