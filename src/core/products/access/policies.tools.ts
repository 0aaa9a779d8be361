// Policies say which doors open, and their schedules say when. Both are read here, and made in Access.
import { titleOf } from '../../fleet/model.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { boolean, object, objects, text } from '../../unifi/decode/fields.ts';
import { apiPath } from '../../unifi/envelope.ts';
import { inParallel } from '../../unifi/paging.ts';
import { choose, noId } from '../../util/choose.ts';
import { orElse } from '../../util/errors.ts';
import {
  type AccessContext,
  type AccessObject,
  identityOf,
  nameInput,
  namesOf,
  reading,
  withAccess,
} from './api.ts';
import { defineChange } from './change.ts';
import { readDoorsAndGroups } from './doors.ts';
import {
  findGroup,
  findUser,
  groupInput,
  readGroupPolicies,
  readGroups,
  readMembers,
  readUserPolicies,
  userInput,
} from './people.ts';

const SCHEDULES_PATH = '/access_policies/schedules';
const DAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];

const readSchedules = async ({ access }: AccessContext) =>
  (await access.rows({ path: SCHEDULES_PATH })).map((row) => ({
    ...identityOf(row),
    built_in: boolean(row.is_default),
  }));

async function readPolicies(context: AccessContext) {
  const [rows, schedules, places] = await Promise.all([
    context.access.rows({ path: '/access_policies' }),
    readSchedules(context),
    // The token may lack the scope for doors, which leaves their ids.
    orElse(readDoorsAndGroups(context), []),
  ]);
  return rows.map((row) => {
    const doors = objects(row.resources).flatMap(
      (resource) => places.find(({ id }) => id === resource.id)?.doors ?? identityOf(resource).name,
    );
    return {
      ...identityOf(row),
      schedule: schedules.find(({ id }) => id === row.schedule_id)?.name ?? text(row.schedule_id),
      doors: [...new Set(doors)],
    };
  });
}

const listAccessPolicies = defineTool({
  ...reading,
  name: 'list_access_policies',
  description: 'List the door policies, each with the doors that it opens and its schedule.',
  tags: ['permissions', 'entry rights', 'clearance'],
  input: {},
  run: async (_, context) => listOf(await readPolicies(await withAccess(context))),
});

const listAccessSchedules = defineTool({
  ...reading,
  name: 'list_access_schedules',
  description: 'List the schedules that door policies follow.',
  tags: ['opening hours', 'timetable'],
  input: {},
  run: async (_, context) => listOf(await readSchedules(await withAccess(context))),
});

const getAccessSchedule = defineTool({
  ...reading,
  name: 'get_access_schedule',
  description: "Show a door schedule's hours on each day of the week.",
  tags: ['opening hours', 'timetable'],
  oneTarget: true,
  input: { schedule: nameInput('The schedule: its name or id') },
  async run(input, place) {
    const context = await withAccess(place);
    const schedule = choose(await readSchedules(context), input.schedule, {
      kind: 'schedule',
      where: titleOf(context),
    });
    const row = object(
      await context.access.request({ path: SCHEDULES_PATH + apiPath`/${schedule.id}` }),
    );
    const hours = (spans: unknown) =>
      objects(spans).map(
        ({ start_time, end_time }) => `${text(start_time) ?? '?'}-${text(end_time) ?? '?'}`,
      );
    return {
      ...schedule,
      hours: Object.fromEntries(DAYS.map((day) => [day, hours(object(row.weekly)[day])])),
      holiday_group: text(object(row.holiday_group).name),
      holiday_hours: hours(row.holiday_schedule),
    };
  },
});

const HOLDERS = {
  user: { path: '/users', input: userInput, find: findUser, policies: readUserPolicies },
  group: { path: '/user_groups', input: groupInput, find: findGroup, policies: readGroupPolicies },
};

function grantTool(verb: 'add' | 'remove', kind: keyof typeof HOLDERS) {
  const holders = HOLDERS[kind];
  const gives = verb === 'add';
  return defineChange({
    name: `${verb}_access_${kind}_policy`,
    tier: 'destructive',
    description: gives
      ? `Give a ${kind} a door policy, beside those that they have.`
      : `Take one door policy away from a ${kind}.`,
    tags: [gives ? 'grant' : 'revoke', 'permission', 'entry rights'],
    input: { [kind]: holders.input, policy: nameInput('The policy: its name or id') },
    async change(input, context) {
      const [holder, policies] = await Promise.all([
        holders.find(context, String(input[kind])),
        readPolicies(context),
      ]);
      const policy = choose(policies, String(input.policy), {
        kind: 'policy',
        where: titleOf(context),
      });
      const held = await holders.policies(context, holder);
      // The request replaces the whole list, so it repeats the others.
      const others = held.filter(({ id }) => id !== policy.id);
      const wanted = gives ? [...others, policy] : others;
      const nameless = wanted.find(({ id }) => id === null);
      if (nameless) throw noId('policy', nameless.name, titleOf(context));
      const opens = `${policy.doors.join(', ') || 'no door'} (${policy.schedule ?? 'no schedule'})`;
      const body = { access_policy_ids: wanted.map(({ id }) => id).sort() };
      return {
        summary: gives
          ? `Give ${holder.name} the policy ${policy.name}, which opens ${opens}`
          : `Take the policy ${policy.name} from ${holder.name}`,
        subject: holder,
        request: {
          method: 'PUT',
          path: holders.path + apiPath`/${holder.id}/access_policies`,
          body,
        },
        before: { policies: namesOf(held).sort() },
        after: { policies: namesOf(wanted).sort() },
        isDone: wanted.length === held.length,
        readBack: async (later) => ({ policies: namesOf(await holders.policies(later, holder)) }),
        warnings:
          gives || kind === 'group' ? [] : await inheritanceWarnings(context, holder, policy),
        result: { policy: policy.name },
        reversal: {
          tool: `${gives ? 'remove' : 'add'}_access_${kind}_policy`,
          input: { [kind]: holder.id, policy: policy.id },
        },
      };
    },
  });
}

/** Access merges a user's own policies with the inherited ones, so only the groups can tell. */
async function inheritanceWarnings(
  context: AccessContext,
  user: AccessObject,
  policy: AccessObject,
) {
  const warnings = await inParallel(await readGroups(context), async (group) => {
    const hasPolicy = (await readGroupPolicies(context, group)).some(({ id }) => id === policy.id);
    const isMember =
      hasPolicy && (await readMembers(context, group)).some(({ id }) => id === user.id);
    return isMember
      ? [`${user.name} still has ${policy.name} through the group ${group.name}.`]
      : [];
  });
  return warnings.flat();
}

export const policyTools = [
  listAccessPolicies,
  listAccessSchedules,
  getAccessSchedule,
  grantTool('add', 'user'),
  grantTool('remove', 'user'),
  grantTool('add', 'group'),
  grantTool('remove', 'group'),
];
