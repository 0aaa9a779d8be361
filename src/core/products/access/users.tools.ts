import * as z from 'zod';
import { titleOf } from '../../fleet/model.ts';
import { diffFields } from '../../tool/diff.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { object, text } from '../../unifi/decode/fields.ts';
import { apiPath } from '../../unifi/envelope.ts';
import { invalid, UnifiError } from '../../util/errors.ts';
import { fold } from '../../util/nearest.ts';
import { withoutBlanks } from '../../util/values.ts';
import { nameInput, namesOf, reading, withAccess } from './api.ts';
import { type AccessChange, defineChange, removal } from './change.ts';
import {
  type AccessPerson,
  findUser,
  readUser,
  readUserPolicies,
  readUsers,
  userInput,
  withEmail,
} from './people.ts';

const listAccessUsers = defineTool({
  ...reading,
  name: 'list_access_users',
  description:
    'List the people who can be let through the doors, with their status, cards and whether they have a PIN.',
  tags: ['staff', 'employees', 'keyholders', 'badge holders'],
  input: { search: nameInput('Only names or emails that contain this').optional() },
  async run({ search = '' }, context) {
    const users = await readUsers(await withAccess(context));
    return listOf(
      users.filter(({ name, email, other_email }) =>
        fold([name, email, other_email].join('\n')).includes(fold(search)),
      ),
    );
  },
});

const getAccessUser = defineTool({
  ...reading,
  name: 'get_access_user',
  description: 'Show one door user, with their own policies and those that their groups give them.',
  tags: ['employee', 'which doors', 'permissions'],
  oneTarget: true,
  input: { user: userInput },
  async run(input, place) {
    const context = await withAccess(place);
    const user = await findUser(context, input.user);
    const [own, all] = await Promise.all([
      readUserPolicies(context, user),
      readUserPolicies(context, user, { inherited: true }),
    ]);
    const inherited = all.filter(({ id }) => !own.some((policy) => policy.id === id));
    return { ...user, policies: namesOf(own), inherited_policies: namesOf(inherited) };
  },
});

const details = z.object({
  first_name: nameInput('Their first name'),
  last_name: nameInput('Their last name'),
  email: z.email().describe('Their email address').optional(),
  employee_number: z.string().trim().max(200).describe('Their employee number').optional(),
});

const bodyOf = ({ email, ...others }: Partial<z.output<typeof details>>) =>
  withoutBlanks({ ...others, user_email: email });

const createAccessUser = defineChange({
  name: 'create_access_user',
  tier: 'write',
  description:
    'Add a door user. They open nothing until they have a policy or a group, and a PIN or a card.',
  tags: ['new starter', 'onboard', 'employee'],
  input: details.shape,
  async change(input, context) {
    const [existing] = input.email ? withEmail(await readUsers(context), input.email) : [];
    if (existing) {
      throw new UnifiError(
        'conflict',
        `${titleOf(context)}: ${existing.name} already has that email address.`,
        { hint: 'See `unifi access user get`.' },
      );
    }
    const name = `${input.first_name} ${input.last_name}`;
    return {
      summary: `Add the user ${name}`,
      subject: { id: null, name },
      request: { method: 'POST', path: '/users', body: bodyOf(input) },
      after: withoutBlanks({ ...input, employee_number: text(input.employee_number) ?? undefined }),
      send: async ({ access }, request) => ({ id: text(object(await access.request(request)).id) }),
      readBack: (later, { id }) => readUser(later, text(id)),
    };
  },
  undo: 'Deactivate them with `unifi access user deactivate`, and then delete them.',
});

const updateAccessUser = defineChange({
  name: 'update_access_user',
  tier: 'write',
  description: "Change a door user's name, email address or employee number.",
  tags: ['rename', 'employee'],
  input: {
    user: userInput,
    ...details.partial().shape,
    email: z
      .string()
      .trim()
      .refine(
        (given) => given === '' || z.email().safeParse(given).success,
        'expected an email address',
      )
      .describe('Their email address. Empty removes it')
      .optional(),
  },
  check(input) {
    if (Object.keys(withoutBlanks(input)).length > 1) return;
    throw invalid('Nothing to change was given.', 'See `unifi access user update --help`.');
  },
  async change({ user: query, ...given }, context) {
    const user = await findUser(context, query);
    const fields = Object.keys(withoutBlanks(given)) as (keyof typeof given)[];
    const before = Object.fromEntries(fields.map((field) => [field, user[field]]));
    const after = Object.fromEntries(fields.map((field) => [field, text(given[field])]));
    const former = Object.fromEntries(fields.map((field) => [field, user[field] ?? '']));
    return {
      summary: `Update the user ${user.name}`,
      subject: user,
      request: {
        method: 'PUT',
        path: apiPath`/users/${user.id}`,
        body: bodyOf(given),
        effect: 'idempotent',
      },
      before,
      after,
      isDone: diffFields(before, after).length === 0,
      readBack: (later) => readUser(later, user.id),
      reversal: { tool: 'update_access_user', input: { user: user.id, ...former }, expect: after },
    };
  },
});

function statusChange(user: AccessPerson, status: 'active' | 'deactivated') {
  return {
    subject: user,
    request: {
      method: 'PUT',
      path: apiPath`/users/${user.id}`,
      body: { status: status.toUpperCase() },
      effect: 'idempotent',
    },
    before: { status: user.status },
    after: { status },
    isDone: user.status === status,
    readBack: (later) => readUser(later, user.id),
    result: { email: user.email, status },
  } satisfies Partial<AccessChange>;
}

const deactivateAccessUser = defineChange({
  name: 'deactivate_access_user',
  tier: 'destructive',
  revokesAccess: true,
  rollsOut: true,
  description:
    "Stop a user's cards and PIN from opening any door. Their record and policies are kept.",
  tags: ['leaver', 'suspend', 'disable', 'revoke', 'badge'],
  input: { user: userInput },
  async change(input, context) {
    const user = await findUser(context, input.user);
    return {
      ...statusChange(user, 'deactivated'),
      summary: `Deactivate the Access user ${user.name}`,
      reversal:
        user.status === 'active'
          ? { tool: 'activate_access_user', input: { user: user.id } }
          : 'They were not active, and the API can only make them so.',
    };
  },
});

const activateAccessUser = defineChange({
  name: 'activate_access_user',
  tier: 'destructive',
  description: 'Let a deactivated user through the doors of their policies again.',
  tags: ['reinstate', 'enable', 'returning employee'],
  input: { user: userInput },
  async change(input, context) {
    const user = await findUser(context, input.user);
    return {
      ...statusChange(user, 'active'),
      summary: `Activate the Access user ${user.name}`,
      reversal: { tool: 'deactivate_access_user', input: { user: user.id } },
    };
  },
});

const deleteAccessUser = defineChange({
  name: 'delete_access_user',
  tier: 'destructive',
  description: 'Delete a door user who has been deactivated.',
  tags: ['remove', 'erase', 'former employee'],
  input: { user: userInput },
  async change(input, context) {
    const user = await findUser(context, input.user);
    if (user.status !== 'deactivated') {
      throw new UnifiError(
        'conflict',
        `${titleOf(context)}: ${user.name} must be deactivated first.`,
        { hint: 'Use `unifi access user deactivate`.' },
      );
    }
    return {
      ...removal(user, readUsers),
      summary: `Delete the Access user ${user.name}`,
      request: { method: 'DELETE', path: apiPath`/users/${user.id}` },
    };
  },
  undo: 'Add them again with `unifi access user create`. Their PIN cannot be restored.',
});

export const userTools = [
  listAccessUsers,
  getAccessUser,
  createAccessUser,
  updateAccessUser,
  deactivateAccessUser,
  activateAccessUser,
  deleteAccessUser,
];
