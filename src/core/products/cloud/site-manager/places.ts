// An account's sites, each joined to its host and named as people know it.
import { placeTitle, qualified } from '../../../fleet/place-title.ts';
import type { AccountContext } from '../../../tool/context.ts';
import type { CloudSite } from '../../../unifi/api.ts';
import { number, object, objects } from '../../../unifi/decode/fields.ts';
import type { Host } from '../../../unifi/model.ts';
import { choose } from '../../../util/choose.ts';
import { groupBy } from '../../../util/lists.ts';
import { reference } from '../account.ts';

export const siteManagerTool = { module: 'site_manager', tier: 'read', target: 'account' } as const;

export const siteInput = reference("Site: its name or id, or its console's name");

export interface CloudPlace extends CloudSite {
  host: Host | undefined;
  siteId: string;
  name: string;
  /** Its full name, where another site of the account has the same `name`. */
  qualified_name?: string;
}

export async function placesOf({ cloud, controller }: AccountContext): Promise<CloudPlace[]> {
  const [hosts, sites] = await Promise.all([cloud.hosts(), cloud.sites()]);
  const hostsById = new Map(hosts.map((host) => [host.id, host]));
  const places = sites.map((site): CloudPlace => {
    const host = hostsById.get(site.hostId);
    const { name, legacyId, shortName } = site.status.site;
    // Every gateway calls its site "Default", so people know that site by the console's name.
    const known = /^default$/i.test(name) ? (host?.name ?? name) : name;
    return { ...site, host, siteId: legacyId ?? shortName, name: known };
  });
  const byName = groupBy(places, ({ name }) => name);
  const hostsByName = groupBy(hosts, ({ name }) => name);
  return places.map((place) => {
    const namesakes = byName.get(place.name)?.filter((other) => other !== place) ?? [];
    if (namesakes.length === 0) return place;
    const { host, hostId, status } = place;
    const names = {
      controller: controller.name,
      console: host?.name ?? hostId,
      site: status.site.name,
    };
    const ids = {
      console: (hostsByName.get(names.console)?.length ?? 0) > 1 && (host?.mac ?? hostId),
      site: namesakes.some((other) => other.hostId === hostId) && status.site.shortName,
    };
    return { ...place, qualified_name: placeTitle({ ...names, ...qualified(names, ids) }) };
  });
}

export function choosePlace(places: CloudPlace[], query: string): CloudPlace {
  const rows = places.map((place) => ({
    place,
    id: place.siteId,
    name: place.name,
    label: place.status.site.name,
    shortName: place.status.site.shortName,
    console: place.host?.name,
  }));
  const names = ['name', 'label', 'shortName', 'console'];
  return choose(rows, query, { kind: 'site', names }).place;
}

export function identityOf({ siteId, name, hostId, qualified_name }: CloudPlace) {
  return {
    site_id: siteId,
    site_name: name,
    host_id: hostId,
    ...(qualified_name && { qualified_name }),
  };
}

export function healthOf(place: CloudPlace) {
  const { devicesTotal: total, devicesOffline: offline, clients } = place.status;
  const { percentages, internetIssues } = object(place.raw.statistics);
  const [status, reason] = judge(place);
  const silent = reason === 'console_offline';
  return {
    ...identityOf(place),
    status,
    status_reason: reason,
    devices_online: silent || total === null || offline === null ? null : total - offline,
    devices_total: total,
    clients_active: silent ? null : clients,
    uptime_percentage: silent ? null : number(object(percentages).wanUptime),
    reported_internet_issue_count: internetIssues ? objects(internetIssues).length : null,
  };
}

function judge({ host, status }: CloudPlace): [status: string, reason: string | null] {
  // A disconnected console's counts date from before it disconnected, and may look healthy.
  if (host?.online === false) return ['down', 'console_offline'];
  if (status.gatewayOffline) return ['down', 'gateway_offline'];
  if (status.devicesOffline === null) return ['unknown', 'not_reported'];
  return status.devicesOffline > 0 ? ['degraded', 'device_offline'] : ['healthy', null];
}
