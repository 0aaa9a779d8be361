// Vouchers, and which guests the captive portal has let in.
import { randomUUID } from 'node:crypto';
import { iso } from './facts.ts';
import { Random } from './random.ts';
import { slot } from './slot.ts';
import type { Client, Site } from './types.ts';

export interface Limits {
  timeLimitMinutes?: unknown;
  dataUsageLimitMBytes?: unknown;
  rxRateLimitKbps?: unknown;
  txRateLimitKbps?: unknown;
}

export interface Terms extends Limits {
  name: unknown;
  authorizedGuestLimit?: unknown;
}

const voucher = (terms: Terms, time: number, random: Random) => ({
  id: random.uuid(),
  createdAt: iso(time),
  code: String(random.integer(1e9, 4e9)),
  authorizedGuestCount: 0,
  expired: false,
  ...terms,
});

export type Voucher = ReturnType<typeof voucher>;

export const vouchersOf = slot('vouchers', (site: Site, random): Voucher[] => {
  const made = (name: string, timeLimitMinutes: number) =>
    voucher({ name, timeLimitMinutes, authorizedGuestLimit: 1 }, site.createdAt - 6e8, random);
  return [
    made('Day pass', 1440),
    { ...made('Conference', 480), authorizedGuestCount: 1, expired: true },
  ];
});

export function issueVouchers(site: Site, count: number, terms: Terms): Voucher[] {
  const [now, random] = [Date.now(), new Random(randomUUID())];
  const vouchers = Array.from({ length: count }, () => voucher(terms, now, random));
  vouchersOf(site).push(...vouchers);
  return vouchers;
}

export function discardVouchers(site: Site, test: (voucher: Voucher) => boolean): number {
  const vouchers = vouchersOf(site);
  const [before, kept] = [vouchers.length, vouchers.filter((one) => !test(one))];
  vouchers.splice(0, before, ...kept);
  return before - kept.length;
}

function pass(from: number, method: string, { timeLimitMinutes = 480, ...limits }: Limits) {
  const expiresAt = iso(from + Number(timeLimitMinutes) * 60_000);
  return { authorizedAt: iso(from), authorizationMethod: method, expiresAt, ...limits };
}

export type Pass = ReturnType<typeof pass>;

/** By client id, where it differs from how a guest starts: let in when it connected. */
const passesOf = slot<Site, Record<string, Pass | null>>('guest-passes', () => ({}));

export function passOf(site: Site, client: Client): Pass | null {
  const changed = passesOf(site)[client.id];
  if (changed !== undefined) return changed;
  return client.guest ? pass(client.connectedAt, 'OTHER', { timeLimitMinutes: 10_080 }) : null;
}

export const admitGuest = (site: Site, { id }: Client, limits: Limits) =>
  (passesOf(site)[id] = pass(Date.now(), 'API', limits));

export function dismissGuest(site: Site, { id }: Client): void {
  passesOf(site)[id] = null;
}
