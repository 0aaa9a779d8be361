// Doors, their lock rules and devices, and the emergency state.
import { fieldsOf } from '../../server/messages.ts';
import type { Console } from '../../state/types.ts';
import { type AccessRoute, byId, refuseUnless, requireValid, success } from './api.ts';
import { accessOf, type AccessState, type Door, NO_RULE, nowSeconds } from './state.ts';

/** The end that the `keep_` rules report, in the 2080s. */
const FAR_FUTURE = 3_602_128_000;

function ruleOf({ rule, scheduled }: Door) {
  if (rule.ended_time > nowSeconds()) return rule;
  return scheduled ? { type: 'schedule', ended_time: nowSeconds() + 3600 } : NO_RULE;
}

function showDoor(door: Door, { emergency }: AccessState) {
  const isHeldOpen = ['custom', 'keep_unlock', 'schedule'].includes(ruleOf(door).type);
  const isUnlocked = door.hub && (emergency.evacuation || (isHeldOpen && !emergency.lockdown));
  return {
    id: door.id,
    name: door.name,
    full_name: `Main building - 1F - ${door.name}`,
    type: 'door',
    is_bind_hub: door.hub !== null,
    door_lock_relay_status: isUnlocked ? 'unlock' : 'lock',
    door_position_status: door.position,
  };
}

function workingDoor(console: Console, id: string): Door {
  const door = byId(accessOf(console).doors, id);
  refuseUnless(door.hub, 'CODE_DEVICE_DEVICE_NOT_FOUND', 'The device was not found.');
  refuseUnless(door.hub.online, 'CODE_DEVICE_DEVICE_OFFLINE', 'The device is currently offline.');
  return door;
}

function nextRule(door: Door, { type, interval }: Record<string, unknown>): Door['rule'] {
  const lockedEarly = { type: 'lock_early', ended_time: nowSeconds() + 3600 };
  switch (type) {
    case 'custom':
      requireValid(typeof interval === 'number' && Number.isInteger(interval) && interval > 0);
      return { type, ended_time: nowSeconds() + interval * 60 };
    case 'keep_lock':
    case 'keep_unlock':
      return { type, ended_time: FAR_FUTURE };
    case 'reset':
      return door.rule.type === 'lock_early' ? door.rule : NO_RULE;
    case 'lock_early':
      return ruleOf(door).type === 'schedule' ? lockedEarly : door.rule;
    default:
      requireValid(type === 'lock_now');
      return door.scheduled ? lockedEarly : NO_RULE;
  }
}

function devicesAt({ id: location_id, name, hub }: Door) {
  if (!hub) return [];
  const common = { location_id, is_adopted: true, is_connected: hub.online, is_online: hub.online };
  return [
    {
      ...common,
      id: hub.id,
      name: 'UA-HUB',
      alias: `${name} hub`,
      type: 'UAH',
      connected_uah_id: '',
      capabilities: ['is_hub'],
    },
    {
      ...common,
      id: hub.readerId,
      name: 'UA-G2-PRO',
      alias: `${name} reader`,
      type: 'UA-G2-PRO',
      connected_uah_id: hub.id,
      capabilities: ['is_reader', 'nfc', 'pin_code'],
    },
  ];
}

export const doorRoutes: AccessRoute[] = [
  {
    on: 'GET /doors',
    scope: 'view:space',
    handle({ console }) {
      const state = accessOf(console);
      return success(state.doors.map((door) => showDoor(door, state)));
    },
  },
  {
    on: 'PUT /doors/{id}/unlock',
    scope: 'edit:space',
    handle({ console, param, body }) {
      const { actor_id: id, actor_name: name } = fieldsOf(body ?? {});
      const door = workingDoor(console, param('id'));
      const isNamed = typeof id === 'string' && typeof name === 'string';
      door.pulses += 1;
      accessOf(console).log.push({
        at: nowSeconds(),
        doorId: door.id,
        actor: isNamed ? { id, name } : { id: '', name: 'API token' },
        method: 'REMOTE_THROUGH_UAH',
        result: 'ACCESS',
      });
      return success('success');
    },
  },
  {
    on: 'GET /doors/{id}/lock_rule',
    scope: 'view:space',
    handle: ({ console, param }) => success(ruleOf(byId(accessOf(console).doors, param('id')))),
  },
  {
    on: 'PUT /doors/{id}/lock_rule',
    scope: 'edit:space',
    handle({ console, param, body }) {
      const door = workingDoor(console, param('id'));
      door.rule = nextRule(door, fieldsOf(body));
      return success('success');
    },
  },
  {
    on: 'GET /doors/settings/emergency',
    scope: 'view:space',
    handle: ({ console }) => success(accessOf(console).emergency),
  },
  {
    on: 'PUT /doors/settings/emergency',
    scope: 'edit:space',
    handle({ console, body }) {
      // What Access does with one flag alone, or with both set, is not known.
      const { lockdown, evacuation } = fieldsOf(body);
      requireValid(typeof lockdown === 'boolean' && typeof evacuation === 'boolean');
      requireValid(!lockdown || !evacuation);
      accessOf(console).emergency = { lockdown, evacuation };
      return success('success');
    },
  },
  {
    on: 'GET /door_groups/topology',
    scope: 'view:space',
    handle({ console }) {
      const { building, doorGroups, doors } = accessOf(console);
      const groups = [building, ...doorGroups].map(({ id, name, doorIds }) => {
        const resources = doors
          .filter((door) => doorIds.includes(door.id))
          .map((door) => ({
            id: door.id,
            name: door.name,
            type: 'door',
            is_bind_hub: door.hub !== null,
          }));
        const type = id === building.id ? 'building' : 'access';
        return { id, name, type, resource_topologies: [{ name: '1F', type: 'floor', resources }] };
      });
      return success(groups);
    },
  },
  {
    on: 'GET /devices',
    scope: 'view:device',
    handle: ({ console }) => success(accessOf(console).doors.map(devicesAt)),
  },
];
