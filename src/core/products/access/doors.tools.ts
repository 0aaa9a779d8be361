import * as z from 'zod';
import { titleOf } from '../../fleet/model.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { boolean, text, texts } from '../../unifi/decode/fields.ts';
import { apiPath } from '../../unifi/envelope.ts';
import { rowKey } from '../../unifi/paging.ts';
import { formatLength } from '../../util/durations.ts';
import { invalid, orElse, UnifiError } from '../../util/errors.ts';
import { compact, groupBy } from '../../util/lists.ts';
import { duration } from '../../util/values.ts';
import { type AccessContext, identityOf, namesOf, reading, withAccess } from './api.ts';
import { defineChange } from './change.ts';
import {
  actsOnDoors,
  doorInput,
  findDoor,
  readDoorGroups,
  readDoors,
  readEmergency,
  readLockRule,
} from './doors.ts';

const listAccessDoors = defineTool({
  ...reading,
  name: 'list_access_doors',
  description: "List a console's doors, with whether each is locked and whether it stands open.",
  tags: ['entrance', 'lock state', 'propped open', 'door sensor'],
  input: {},
  run: async (_, context) => listOf(await readDoors(await withAccess(context))),
});

const getAccessDoor = defineTool({
  ...reading,
  name: 'get_access_door',
  description: 'Show one door, with the lock rule that holds it and when that ends.',
  tags: ['entrance', 'held open', 'lock state'],
  oneTarget: true,
  input: { door: doorInput },
  async run(input, place) {
    const context = await withAccess(place);
    const door = await findDoor(context, input.door);
    return { ...door, ...(await readLockRule(context, door)) };
  },
});

const listAccessDoorGroups = defineTool({
  ...reading,
  name: 'list_access_door_groups',
  description: 'List the groups of doors, including the built-in group of all doors.',
  tags: ['building', 'locations'],
  input: {},
  run: async (_, context) => listOf(await readDoorGroups(await withAccess(context))),
});

const listAccessDevices = defineTool({
  ...reading,
  name: 'list_access_devices',
  description: 'List the hubs and card readers at the doors, and whether each is online.',
  tags: ['intercom', 'keypad', 'door hardware'],
  input: {},
  async run(_, place) {
    const context = await withAccess(place);
    const [rows, doors] = await Promise.all([
      context.access.rows({ path: '/devices' }),
      orElse(readDoors(context), []),
    ]);
    // Access lists devices door by door, so a hub that serves several may repeat.
    const devices = [...groupBy(rows, rowKey).values()].map((copies) => {
      const [row = {}] = copies;
      return {
        ...identityOf({ ...row, name: text(row.alias) ?? row.name }),
        model: text(row.type),
        online: boolean(row.is_online),
        doors: namesOf(
          doors.filter(({ id }) => copies.some(({ location_id }) => location_id === id)),
        ),
        capabilities: texts(row.capabilities),
      };
    });
    return listOf(devices);
  },
});

/** A door that a request can act on, with a warning if an emergency already holds it. */
async function findWiredDoor(context: AccessContext, query: string) {
  const [door, { lockdown, evacuation }] = await Promise.all([
    findDoor(context, query),
    // An Access too old to report emergencies can still unlock.
    orElse(readEmergency(context), { lockdown: null, evacuation: null }),
  ]);
  if (door.has_hub === false) {
    throw new UnifiError(
      'unsupported',
      `${titleOf(context)}: ${door.name} has no hub, so it cannot be locked or unlocked.`,
      { hint: 'Wire a hub to it, and assign that in Access.' },
    );
  }
  const warnings = compact(
    lockdown === true && 'A lockdown is in force at every door.',
    evacuation === true && 'An evacuation is in force at every door.',
  );
  return { door, warnings };
}

const unlockAccessDoor = defineChange({
  ...actsOnDoors,
  name: 'unlock_access_door',
  description:
    'Unlock a door for a moment, to let someone in. The request is sent once and never repeated.',
  tags: ['open', 'buzz in', 'release', 'remote'],
  input: { door: doorInput },
  async change(input, context) {
    const { door, warnings } = await findWiredDoor(context, input.door);
    return {
      summary: `Unlock ${door.name} for a moment, so that whoever is there can come in`,
      subject: door,
      request: { method: 'PUT', path: apiPath`/doors/${door.id}/unlock`, once: true },
      warnings,
      // Without these, Access's log names the token. They are no part of the plan, which any caller may confirm.
      async send({ access, principal }, request) {
        await access.request({
          ...request,
          body: { actor_id: principal.id, actor_name: principal.name },
        });
        return {};
      },
    };
  },
  undo: 'The door locks again by itself.',
});

const RULES = [
  'timed_unlock',
  'keep_unlock',
  'keep_lock',
  'reset',
  'lock_early',
  'lock_now',
] as const;

/** `ends` lists the rules that it ends, for those that set none of their own. */
const EFFECTS: Record<
  (typeof RULES)[number],
  { says: (door: string, length: string) => string; ends?: string[] }
> = {
  timed_unlock: {
    says: (door, length) => `Leave ${door} unlocked for ${length}, so that anyone can come in`,
  },
  keep_unlock: {
    says: (door) => `Leave ${door} unlocked until that is changed, so that anyone can come in`,
  },
  keep_lock: {
    says: (door) =>
      `Keep ${door} locked until that is changed. Even valid cards and PINs may be refused`,
  },
  reset: {
    says: (door) => `Return ${door} to its schedule, which may unlock it`,
    ends: ['timed_unlock', 'keep_unlock', 'keep_lock'],
  },
  lock_early: {
    says: (door) => `Lock ${door} for the rest of its scheduled unlock`,
    ends: ['schedule'],
  },
  lock_now: {
    says: (door) => `Lock ${door} now, ending any scheduled or temporary unlock`,
    ends: ['schedule', 'timed_unlock', 'keep_unlock'],
  },
};

const setAccessLockRule = defineChange({
  ...actsOnDoors,
  name: 'set_access_lock_rule',
  description:
    'Hold a door unlocked or locked, for a time or until further notice, or return it to its schedule.',
  tags: ['keep open', 'hold', 'temporary unlock', 'lock early', 'delivery'],
  input: {
    door: doorInput,
    rule: z
      .enum(RULES)
      .describe(
        'timed_unlock, keep_unlock or keep_lock holds it; reset, lock_early or lock_now ends a hold or an unlock',
      ),
    duration_seconds: duration.optional().describe('For timed_unlock: how long, in whole minutes'),
  },
  check({ rule, duration_seconds }) {
    if ((rule === 'timed_unlock') !== (duration_seconds !== undefined)) {
      throw invalid(
        'A duration goes with timed_unlock, and with no other rule.',
        'For example: timed_unlock --duration 30m',
      );
    }
    if (duration_seconds === undefined || duration_seconds % 60 === 0) return;
    throw invalid('Access counts in whole minutes.', 'Give a duration such as 1m, 30m or 2h.');
  },
  async change({ door: query, rule, duration_seconds }, context) {
    const { door, warnings } = await findWiredDoor(context, query);
    const { says, ends } = EFFECTS[rule];
    const body = duration_seconds
      ? { type: 'custom', interval: duration_seconds / 60 }
      : { type: rule };
    return {
      summary: says(door.name, formatLength(duration_seconds ?? 0)),
      subject: door,
      // It is sent even where the door reports that rule already.
      request: { method: 'PUT', path: apiPath`/doors/${door.id}/lock_rule`, body, once: true },
      before: { rule: (await readLockRule(context, door)).rule },
      after: { rule },
      async readBack(later) {
        const { rule: found } = await readLockRule(later, door);
        return { rule: ends?.includes(found) === false ? rule : found };
      },
      warnings,
      result: { rule, duration_seconds: duration_seconds ?? null },
    };
  },
  undo: 'A door is never locked or unlocked by an undo. Use `unifi access door set-rule`.',
});

export const doorTools = [
  listAccessDoors,
  getAccessDoor,
  listAccessDoorGroups,
  listAccessDevices,
  unlockAccessDoor,
  setAccessLockRule,
];
