// One console's doors, people and log. Times are seconds since 1970, as in the API.
import { slot } from '../../state/slot.ts';
import type { Console } from '../../state/types.ts';

export interface Door {
  id: string;
  name: string;
  /** Null where no hub is wired to it. */
  hub: { id: string; readerId: string; online: boolean } | null;
  position: 'open' | 'close' | 'none';
  rule: { type: string; ended_time: number };
  /** Its unlock schedule is running. */
  scheduled: boolean;
  /** How many momentary unlocks it has had. */
  pulses: number;
}

export interface Holder {
  id: string;
  first_name: string;
  last_name: string;
  pin: string | null;
}

export interface User extends Holder {
  user_email: string;
  employee_number: string;
  status: string;
  policyIds: string[];
}

export interface Visitor extends Holder {
  email: string;
  visitor_company: string;
  visit_reason: string;
  start_time: number;
  end_time: number;
  cancelled: boolean;
  resources: { id: string; type: string }[];
}

interface Card {
  display_id: string;
  token: string;
  holderId: string | null;
}

export interface Opening {
  at: number;
  doorId: string;
  actor: { id: string; name: string } | null;
  method: string;
  result: 'ACCESS' | 'BLOCKED';
}

export const NO_RULE = { type: '', ended_time: 0 };
export const fullName = ({ first_name, last_name }: Holder) => `${first_name} ${last_name}`;
export const nowSeconds = () => Math.floor(Date.now() / 1000);
const HOUR = 3600;

export const accessOf = slot('access', (console: Console, random) => {
  const start = Math.floor(console.createdAt / 1000);
  const door = (name: string, more: Partial<Door> = {}): Door => ({
    id: random.uuid(),
    name,
    hub: { id: random.hex(12), readerId: random.hex(12), online: true },
    position: 'close',
    rule: NO_RULE,
    scheduled: false,
    pulses: 0,
    ...more,
  });
  const [front, staff, store] = [
    door('Front door'),
    door('Staff entrance'),
    door('Store room', { position: 'none' }),
  ];
  const doors = [front, staff, store, door('Garden gate', { hub: null, position: 'none' })];
  const entrances = { id: random.uuid(), name: 'Entrances', doorIds: [front.id, staff.id] };
  const building = { id: random.uuid(), name: 'All Locations', doorIds: doors.map(({ id }) => id) };

  const always = {
    id: random.uuid(),
    name: 'Always',
    hours: ['00:00:00', '23:59:59'],
    weekends: true,
  };
  const office = {
    id: random.uuid(),
    name: 'Office hours',
    hours: ['08:00:00', '18:00:00'],
    weekends: false,
  };
  const policy = (name: string, schedule: { id: string }, id: string, type: string) => ({
    id: random.uuid(),
    name,
    schedule_id: schedule.id,
    resources: [{ id, type }],
  });
  const daytime = policy('Daytime', office, entrances.id, 'door_group');
  const keyholder = policy('Keyholder', always, building.id, 'door_group');
  const stores = policy('Stores', office, store.id, 'door');

  const user = (
    first_name: string,
    last_name: string,
    user_email: string,
    more: Partial<User> = {},
  ): User => ({
    id: random.uuid(),
    first_name,
    last_name,
    user_email,
    employee_number: '',
    status: 'ACTIVE',
    pin: null,
    policyIds: [],
    ...more,
  });
  const domain = `${console.name}.example`;
  const maya = user('Maya', 'Okafor', `maya@${domain}`, {
    pin: String(random.integer(100_000, 999_999)),
    policyIds: [keyholder.id],
  });
  const tom = user('Tom', 'Lindqvist', `tom@${domain}`);
  const users = [
    maya,
    tom,
    user('Priya', 'Nair', `priya@${domain}`, { status: 'DEACTIVATED' }),
    user('Sam', 'Reyes', 'helpdesk@msp.example', { policyIds: [daytime.id, stores.id] }),
  ];
  const visitor = (first_name: string, last_name: string, more: Partial<Visitor>): Visitor => ({
    id: random.uuid(),
    first_name,
    last_name,
    pin: null,
    email: '',
    visitor_company: '',
    visit_reason: 'Business',
    start_time: start + 2 * HOUR,
    end_time: start + 6 * HOUR,
    cancelled: false,
    resources: [{ id: front.id, type: 'door' }],
    ...more,
  });
  const lena = visitor('Lena', 'Brandt', {
    visitor_company: 'Brandt Lifts',
    pin: String(random.integer(100_000, 999_999)),
  });
  const cards = [maya.id, tom.id, null, null, lena.id, null].map((holderId, index): Card => ({
    display_id: String(100_001 + index),
    token: `sim-key-card-${random.hex(32)}`,
    holderId,
  }));
  const log = Array.from({ length: 30 }, (_, index): Opening => {
    const person = [maya, tom, maya, tom, null][index % 5];
    const where = [front, staff, store][index % 3] ?? front;
    const isLetIn = person === maya || (person === tom && where !== store);
    return {
      at: start - (30 - index) * 1500,
      doorId: where.id,
      actor: person ? { id: person.id, name: fullName(person) } : null,
      method: 'NFC',
      result: isLetIn ? 'ACCESS' : 'BLOCKED',
    };
  });

  return {
    token: `sim-key-access-${random.hex(16)}`,
    /** Scopes that the token was made without, such as `edit:user`. */
    missingScopes: [] as string[],
    emergency: { lockdown: false, evacuation: false },
    doors,
    building,
    doorGroups: [entrances],
    schedules: [always, office],
    policies: [daytime, keyholder, stores],
    users,
    groups: [
      { id: random.uuid(), name: 'Staff', userIds: [maya.id, tom.id], policyIds: [daytime.id] },
      { id: random.uuid(), name: 'Contractors', userIds: [], policyIds: [] },
    ],
    visitors: [lena],
    cards,
    /** Oldest first. */
    log,
    webhooks: [
      {
        id: random.uuid(),
        name: 'Time clock',
        endpoint: 'https://clock.example/hook',
        secret: `sim-key-hook-${random.hex(16)}`,
        events: ['access.door.unlock'],
      },
    ],
  };
});

export type AccessState = ReturnType<typeof accessOf>;
