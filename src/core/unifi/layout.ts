// What health needs of a site's configuration. It seldom changes, so it is stored between checks.
import { hasCode, UnifiError } from '../util/errors.ts';
import { MINUTE_MS } from '../util/time.ts';
import { classicSitePath } from './api-router.ts';
import type { ConsoleApi } from './api.ts';
import { classicWans } from './decode/classic-health.ts';
import { classicDevice } from './decode/classic.ts';
import type { LinkCall } from './link.ts';
import type { Device, SiteIdentity, SiteStatus } from './model.ts';
import type { SiteMemory } from './site-memory.ts';
import { uplinksAmong } from './wan.ts';

const FRESH_FOR_MS = 60 * MINUTE_MS;
/** A controller with more sites than this has them refreshed over several checks. */
export const REFRESHES_PER_CHECK = 50;

export const isFresh = (part: { readAt: number } | undefined) =>
  part !== undefined && Date.now() - part.readAt < FRESH_FOR_MS;

/**
 * Chooses the sites whose WAN settings to read now: unhealthy ones first, then those read longest
 * ago.
 */
export function dueForRefresh<Item extends { memory: SiteMemory; unwell: boolean }>(sites: Item[]) {
  const readAt = ({ memory }: Item) => memory.layout.wans?.readAt ?? 0;
  return sites
    .filter(({ memory, unwell }) => unwell || !isFresh(memory.layout.wans))
    .sort((one, other) => Number(other.unwell) - Number(one.unwell) || readAt(one) - readAt(other))
    .slice(0, REFRESHES_PER_CHECK);
}

export function rememberedUplinks(
  status: Pick<SiteStatus, 'wanUp' | 'wanPorts' | 'connection' | 'uplinks'>,
  { layout, lines }: SiteMemory,
) {
  // Older firmware, and a gateway that is offline, say nothing of single lines.
  if (status.wanPorts.length === 0) return status.uplinks;
  return uplinksAmong(status, layout.wans?.networks, lines);
}

export async function refreshWans(api: ConsoleApi, site: SiteIdentity, { layout }: SiteMemory) {
  const rows = await optionalRows(api, site, '/rest/networkconf');
  if (rows === 'failed') return;
  const networks = rows === 'refused' ? (layout.wans?.networks ?? []) : classicWans(rows);
  layout.wans = { readAt: Date.now(), networks };
}

/** Gives the devices that it read, from the one list that has every role and `disabled`. */
export async function refreshRoles(api: ConsoleApi, site: SiteIdentity, { layout }: SiteMemory) {
  const rows = await optionalRows(api, site, '/stat/device');
  if (!Array.isArray(rows)) return undefined;
  const devices = rows.map(classicDevice);
  const roles = devices.flatMap(({ macAddress, role, disabled, uplinkMacAddress }) =>
    macAddress === null
      ? []
      : [[macAddress, { role, disabled: disabled === true, uplinkMacAddress }] as const],
  );
  layout.roles = { readAt: Date.now(), byMac: Object.fromEntries(roles) };
  return devices;
}

export function withRoles(devices: Device[], { layout }: SiteMemory): Device[] {
  return devices.map((device) => {
    const known = layout.roles?.byMac[device.macAddress ?? ''];
    return known ? { ...device, ...known, disabled: device.disabled ?? known.disabled } : device;
  });
}

/**
 * These rows are optional for a check. After a refusal, they are not requested again for an hour.
 */
async function optionalRows(api: ConsoleApi, site: SiteIdentity, path: string) {
  const call: LinkCall = { path: classicSitePath(site) + path, optional: true };
  try {
    return await api.classic.rows(call);
  } catch (error) {
    if (!(error instanceof UnifiError) || hasCode(error, 'interrupted', 'deadline')) throw error;
    return hasCode(error, 'auth', 'forbidden', 'not_found', 'unsupported') ? 'refused' : 'failed';
  }
}
