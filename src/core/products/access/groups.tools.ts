import { defineTool, listOf } from '../../tool/tool.ts';
import { apiPath } from '../../unifi/envelope.ts';
import { listed } from '../../util/choose.ts';
import { orElse } from '../../util/errors.ts';
import { compact } from '../../util/lists.ts';
import {
  type AccessContext,
  type AccessObject,
  nameInput,
  namesOf,
  reading,
  withAccess,
} from './api.ts';
import { defineChange, removal } from './change.ts';
import {
  findGroup,
  findUser,
  groupInput,
  readGroupPolicies,
  readGroups,
  readMembers,
  userInput,
} from './people.ts';

const listAccessGroups = defineTool({
  ...reading,
  name: 'list_access_groups',
  description: 'List the groups of door users.',
  tags: ['teams', 'departments'],
  input: {},
  run: async (_, context) => listOf(await readGroups(await withAccess(context))),
});

async function contentsOf(context: AccessContext, group: AccessObject) {
  const [members, policies] = await Promise.all([
    readMembers(context, group),
    readGroupPolicies(context, group),
  ]);
  return { members: namesOf(members), policies: namesOf(policies) };
}

const getAccessGroup = defineTool({
  ...reading,
  name: 'get_access_group',
  description: 'Show one group of door users, with its members and its policies.',
  tags: ['team', 'department'],
  oneTarget: true,
  input: { group: groupInput },
  async run(input, place) {
    const context = await withAccess(place);
    const group = await findGroup(context, input.group);
    return { ...group, ...(await contentsOf(context, group)) };
  },
});

const createAccessGroup = defineChange({
  name: 'create_access_group',
  tier: 'write',
  description: 'Add an empty group of door users.',
  tags: ['team', 'department'],
  input: { name: nameInput('Its name') },
  async change({ name }, context) {
    const named = async (now: AccessContext) =>
      (await readGroups(now)).find((group) => group.name === name);
    const existing = await named(context);
    return {
      summary: `Add the group ${name}`,
      subject: existing ?? { id: null, name },
      request: { method: 'POST', path: '/user_groups', body: { name } },
      after: { name },
      isDone: existing !== undefined,
      // The reply has no id.
      async send(later, request) {
        await later.access.request(request);
        return { id: (await orElse(named(later), undefined))?.id ?? null };
      },
      readBack: async (later) => (await named(later)) ?? {},
    };
  },
  undo: 'Delete it with `unifi access group delete`.',
});

const deleteAccessGroup = defineChange({
  name: 'delete_access_group',
  tier: 'destructive',
  description: 'Delete a group of door users. Its members lose the policies that it gave them.',
  tags: ['team', 'department', 'remove'],
  input: { group: groupInput },
  async change(input, context) {
    const group = await findGroup(context, input.group);
    const { members, policies } = await contentsOf(context, group);
    return {
      ...removal(group, readGroups),
      summary: `Delete the group ${group.name}`,
      request: { method: 'DELETE', path: apiPath`/user_groups/${group.id}` },
      warnings: compact(
        members.length > 0 &&
          policies.length > 0 &&
          `It gives ${listed(policies)} to ${listed(members)}.`,
      ),
    };
  },
  undo: 'Make it again with `unifi access group create`.',
});

const MEMBERSHIP_TOOLS = { add: 'add_access_group_member', remove: 'remove_access_group_member' };

const membershipTool = (verb: 'add' | 'remove', description: string) =>
  defineChange({
    name: MEMBERSHIP_TOOLS[verb],
    tier: 'destructive',
    description,
    tags: ['team', 'department', 'membership'],
    input: { group: groupInput, user: userInput },
    async change(input, context) {
      const [group, user] = await Promise.all([
        findGroup(context, input.group),
        findUser(context, input.user),
      ]);
      const readBack = async (now: AccessContext) => ({
        member: (await readMembers(now, group)).some(({ id }) => id === user.id),
      });
      const [before, joins] = [await readBack(context), verb === 'add'];
      const path = apiPath`/user_groups/${group.id}/users` + (joins ? '' : '/delete');
      return {
        summary: joins
          ? `Add ${user.name} to ${group.name}`
          : `Take ${user.name} out of ${group.name}`,
        subject: user,
        request: { method: 'POST', path, body: [user.id] },
        before,
        after: { member: joins },
        isDone: before.member === joins,
        readBack,
        result: { group: group.name },
        reversal: {
          tool: MEMBERSHIP_TOOLS[joins ? 'remove' : 'add'],
          input: { group: group.id, user: user.id },
        },
      };
    },
  });

export const groupTools = [
  listAccessGroups,
  getAccessGroup,
  createAccessGroup,
  deleteAccessGroup,
  membershipTool('add', "Put a door user in a group, which gives them the group's policies."),
  membershipTool('remove', 'Take a door user out of a group.'),
];
