// Known faults that someone has acknowledged, for a whole site or for one device.
import type { Target } from '../../../fleet/model.ts';
import { idOf, idOfKey, keyOf, routeIdsAmong } from '../../../fleet/place-key.ts';
import { duringOutage } from '../../../platform/store/outage.ts';
import type { Store } from '../../../platform/store/store.ts';
import { type HistoryTables, PLACE_KEY } from '../../../platform/store/tables/history.ts';
import type { Context } from '../../../tool/context.ts';
import { groupBy } from '../../../util/lists.ts';
import type { Health, HealthFinding } from './judge.ts';

export type Mute = HistoryTables['mutes'];

export interface MuteRequest {
  /** Without one, the whole site. */
  device?: { mac: string; name: string | null } | undefined;
  /** Epoch milliseconds. */
  until: number;
  reason: string;
  /**
   * The program that set the mute, such as a rollout's id. Its mutes are separate from people's.
   */
  owner?: string;
}

export function newMute(target: Target, { device, until, reason, owner = '' }: MuteRequest): Mute {
  return {
    ...keyOf(target),
    device: device?.mac ?? '',
    owner,
    device_name: device?.name ?? null,
    gateway_mac: target.site?.gatewayMac ?? null,
    expires_at: until,
    reason,
  };
}

/** Replaces the same owner's mute of the same site or device. */
export async function saveMute(store: Store, mute: Mute): Promise<void> {
  // The environment's controller may not have its row yet.
  await store.flush();
  await store.write((writer) =>
    writer
      .insertInto('mutes')
      .values(mute)
      .onConflict((conflict) =>
        conflict.columns([...PLACE_KEY, 'device', 'owner']).doUpdateSet(mute),
      )
      .execute(),
  );
}

export async function liftMutes(store: Store, mutes: Mute[]): Promise<void> {
  await store.write(async (writer) => {
    for (const { controller_id, console_id, site, device, owner } of mutes) {
      const key = { controller_id, console_id, site, device, owner };
      await writer
        .deleteFrom('mutes')
        .where((mute) => mute.and(key))
        .execute();
    }
  });
}

/** The mutes in force, by place. One made through the cloud holds for the local route too. */
export async function readMutes(
  context: Pick<Context, 'store' | 'fleet'>,
): Promise<(target: Target) => Mute[]> {
  const inForce = (await context.store()).read
    .selectFrom('mutes')
    .selectAll()
    .where('expires_at', '>', Date.now())
    .orderBy('device');
  const mutes = await duringOutage([], inForce.execute());
  if (mutes.length === 0) return () => [];
  const byPlace = groupBy(mutes, idOfKey);
  const idsOf = routeIdsAmong(await (await context.fleet()).registry.current());
  return (target) =>
    (target.site ? idsOf(target) : [idOf(target)]).flatMap((id) => byPlace.get(id) ?? []);
}

/** The state that is left once the faults of these devices are set aside. */
export function healthExcusing(finding: HealthFinding, macs: ReadonlySet<string | null>): Health {
  const { health, reason, offline, devices_total, devices_online } = finding;
  const gateways = offline.filter((device) => device.gateway);
  const gatewayExcused = gateways.length > 0 && gateways.every(({ mac }) => macs.has(mac));
  if (reason !== 'device_offline' && !(reason === 'gateway_offline' && gatewayExcused))
    return health;
  const counted = (devices_total ?? Infinity) - (devices_online ?? 0);
  const allExcused = offline.length >= counted && offline.every(({ mac }) => macs.has(mac));
  return allExcused ? 'ok' : 'degraded';
}

/** A mute as results show it. `device` is null for a whole site. */
export function describeMute({ device, device_name, expires_at, reason }: Mute) {
  const until = new Date(expires_at).toISOString();
  return { device: device_name ?? (device || null), until, reason };
}
