// Doors, their groups and the emergency state, as read.
import { titleOf } from '../../fleet/model.ts';
import { boolean, epochTime, object, objects, text } from '../../unifi/decode/fields.ts';
import { apiPath } from '../../unifi/envelope.ts';
import { choose } from '../../util/choose.ts';
import { type AccessContext, type AccessObject, identityOf, nameInput, namesOf } from './api.ts';

export const EMERGENCY_PATH = '/doors/settings/emergency';

/** What every tool that opens or holds a door declares. */
export const actsOnDoors = {
  tier: 'destructive',
  oneTarget: true,
  // Whoever was at the door when it was asked for has gone by then.
  approvalSeconds: 120,
} as const;

export const doorInput = nameInput('The door: its name or id');

const LOCK_STATES = new Map([
  ['lock', 'locked'],
  ['unlock', 'unlocked'],
]);
/** Anything else means that the door has no sensor. */
const POSITIONS = new Map([
  ['open', 'open'],
  ['close', 'closed'],
]);

export async function readDoors({ access }: AccessContext) {
  return (await access.rows({ path: '/doors' })).map((row) => ({
    ...identityOf(row),
    full_name: text(row.full_name),
    lock: LOCK_STATES.get(text(row.door_lock_relay_status) ?? '') ?? null,
    position: POSITIONS.get(text(row.door_position_status) ?? '') ?? null,
    has_hub: boolean(row.is_bind_hub),
  }));
}

export async function findDoor(context: AccessContext, query: string) {
  return choose(await readDoors(context), query, {
    kind: 'door',
    where: titleOf(context),
    names: ['name', 'full_name'],
  });
}

/** Only the topology has the built-in group of all doors. */
export async function readDoorGroups({ access }: AccessContext) {
  return (await access.rows({ path: '/door_groups/topology' })).map((row) => ({
    ...identityOf(row),
    built_in: row.type === 'building',
    doors: namesOf(
      objects(row.resource_topologies).flatMap(({ resources }) =>
        objects(resources).map(identityOf),
      ),
    ),
  }));
}

/** What a policy or a visit can cover: doors, and groups of them. */
export async function readDoorsAndGroups(context: AccessContext) {
  const [doors, groups] = await Promise.all([readDoors(context), readDoorGroups(context)]);
  return [
    ...doors.map(({ id, name }) => ({ id, name, type: 'door', doors: [name] })),
    ...groups.map(({ id, name, doors }) => ({ id, name, type: 'door_group', doors })),
  ];
}

export async function readLockRule({ access }: AccessContext, { id }: AccessObject) {
  const { type, ended_time } = object(
    await access.request({ path: apiPath`/doors/${id}/lock_rule` }),
  );
  const rule = type === 'custom' ? 'timed_unlock' : (text(type) ?? 'none');
  // The lasting rules report an end in the 2080s.
  return { rule, rule_ends_at: rule.startsWith('keep_') ? null : epochTime(ended_time) };
}

export async function readEmergency({ access }: AccessContext) {
  const { lockdown, evacuation } = object(await access.request({ path: EMERGENCY_PATH }));
  return { lockdown: boolean(lockdown), evacuation: boolean(evacuation) };
}
