// What Site Manager's lists tell of an account's sites, in requests that grow with pages alone.
import { type Controller, presentSites, type Site } from '../../fleet/model.ts';
import type { SweepSlot } from '../../fleet/sweep.ts';
import type { CloudApi, CloudSite } from '../../unifi/api.ts';
import { latestLineQuality } from '../../unifi/line-quality.ts';
import type { Device } from '../../unifi/model.ts';
import { hasTwoModes } from '../../unifi/role.ts';
import { deviceRecords, type Part, type Parts, statusRecord } from './parts.ts';

/** Past this many hosts, listing the whole account's devices takes fewer requests. */
const HOSTS_BY_NAME = 40;
const METRICS_TIMEOUT_MS = 5000;

export type Keep = <P extends Part>(site: Site, part: P, content: Parts[P]) => void;

export async function readAccount(
  slot: SweepSlot,
  controller: Controller,
  sites: [Site, CloudSite][],
  parts: Part[],
  keep: Keep,
  completeStatuses: () => Promise<void>,
): Promise<void> {
  if (sites.length === 0) return;
  if (parts.includes('versions')) {
    for (const [site] of sites) {
      const { networkVersion = null, osVersion = null } = site.console.facts ?? {};
      keep(site, 'versions', { network: networkVersion, os: osVersion });
    }
  }
  await Promise.all([
    parts.includes('status') && readStatuses(slot, controller, sites, keep, completeStatuses),
    parts.includes('devices') && readDevices(await slot.fleet.cloud(controller), sites, keep),
  ]);
}

async function readStatuses(
  { fleet, signal }: SweepSlot,
  controller: Controller,
  sites: [Site, CloudSite][],
  keep: Keep,
  completeStatuses: () => Promise<void>,
): Promise<void> {
  const briefly = AbortSignal.any([signal, AbortSignal.timeout(METRICS_TIMEOUT_MS)]);
  const cloud = await fleet.within({ signal: briefly }).cloud(controller);
  // Latency and loss are optional: each line's state is reported without them.
  const [qualityOf] = await Promise.all([
    latestLineQuality(cloud).catch(() => undefined),
    completeStatuses(),
  ]);
  for (const [site, listed] of sites) {
    const status = statusRecord(listed.status);
    const [primary] = status.uplinks;
    if (primary) Object.assign(primary, qualityOf?.(listed));
    keep(site, 'status', status);
  }
}

async function readDevices(cloud: CloudApi, sites: [Site, CloudSite][], keep: Keep): Promise<void> {
  // The cloud lists devices by console, so on a console with several sites, only the console knows
  // each device's site.
  const alone = sites.filter(([site]) => presentSites(site.console).length === 1);
  if (alone.length === 0) return;
  const byHost = new Map<string, Device[]>(alone.map(([site]) => [site.console.id, []]));
  const listed = await cloud.devices(byHost.size <= HOSTS_BY_NAME ? [...byHost.keys()] : undefined);
  for (const { hostId, device } of listed) {
    if ((device.productLine ?? 'network') === 'network') byHost.get(hostId)?.push(device);
  }
  for (const [site, { status }] of alone) {
    // An Express is the gateway only if the site names it as such.
    const devices = (byHost.get(site.console.id) ?? []).map((device): Device =>
      hasTwoModes(device) && device.macAddress !== status.site.gatewayMac
        ? { ...device, role: 'ap' }
        : device,
    );
    // A console that the list leaves out is asked directly.
    if (devices.length > 0 || !status.devicesTotal) keep(site, 'devices', deviceRecords(devices));
  }
}
