import { consolesOf, iso } from '../state/facts.ts';
import { slot } from '../state/slot.ts';
import type { Account, Fleet } from '../state/types.ts';

const DAY = 86_400_000;

export interface Subscriber {
  id: string;
  subscriberNumber: string;
  name: string | null;
  email: string | null;
  notes: string | null;
  serviceAddress: string | null;
  planId: string | null;
  hostId: string | null;
  suspended: boolean;
  suspendReason: string | null;
  suspendedAt: string | null;
  metadata: object;
  createdAt: string;
  updatedAt: string;
}

export function newSubscriber(id: string, subscriberNumber: string, time: number): Subscriber {
  return {
    id,
    subscriberNumber,
    name: null,
    email: null,
    notes: null,
    serviceAddress: null,
    planId: null,
    hostId: null,
    suspended: false,
    suspendReason: null,
    suspendedAt: null,
    metadata: {},
    createdAt: iso(time),
    updatedAt: iso(time),
  };
}

export const plansOf = slot('service-plans', ({ createdAt }: Account, random) =>
  [1000, 500, 100, 40].map((speed) => ({
    id: random.uuid(),
    name: `${speed < 100 ? 'Copper' : 'Fibre'} ${speed}`,
    status: speed < 100 ? 'archived' : 'active',
    downloadMbps: speed,
    uploadMbps: speed / 5,
    metadata: {},
    createdAt: iso(createdAt - 700 * DAY),
  })),
);

const CUSTOMERS = [
  'Juniper Hotel',
  'Copper Kettle Cafe',
  'Larkfield Vets',
  'Heron Cottage',
  'Old Forge Studio',
  'Sycamore Farm',
];

/** The first two customers have the account's first two gateways. */
export function subscribersOf({ fleet, account }: { fleet: Fleet; account: Account }) {
  return slot('subscribers', ({ createdAt }: Account, random) => {
    const gateways = consolesOf(fleet, account).filter(({ sites }) => sites.length > 0);
    return CUSTOMERS.map((name, index): Subscriber => ({
      ...newSubscriber(random.uuid(), `00${101 + index}`, createdAt - (400 - index * 60) * DAY),
      name,
      email: `accounts@${name.replace(/ .*/, '').toLowerCase()}.example`,
      serviceAddress: `${random.integer(1, 90)} ${random.pick(['Quay Road', 'Mill Lane'])}`,
      planId: plansOf(account)[index % 4]?.id ?? null,
      hostId: gateways.slice(0, 2)[index]?.hostId ?? null,
      ...(index === 4 && {
        suspended: true,
        suspendReason: 'Invoice overdue',
        suspendedAt: iso(createdAt - 6 * DAY),
      }),
    }));
  })(account);
}
