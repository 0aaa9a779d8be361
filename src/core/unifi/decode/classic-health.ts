// The classic API's `health` rows, and the WAN settings by which they are read.
import type { JsonObject } from '../../util/values.ts';
import type { SiteStatus, WanPort } from '../model.ts';
import { uplinksAmong, type WanNetwork } from '../wan.ts';
import { boolean, mac, number, object, objects, sum, text } from './fields.ts';

type Reported = 'devicesTotal' | 'devicesOffline' | 'clients' | 'tunnels';
type WanFacts = Pick<SiteStatus, 'wanUp' | 'wanPorts' | 'connection' | 'uplinks'>;

/** What a site's `health` rows say. The counts leave disabled devices out. */
export interface ClassicHealth extends Pick<SiteStatus, Reported>, WanFacts {
  devicesDisabled: number | null;
  /** Some devices are counted as neither connected nor disconnected. */
  unaccounted: boolean;
  gatewayMac: string | null;
}

export function classicHealth(rows: unknown): ClassicHealth {
  const subsystems = objects(rows);
  const [wan = {}, www = {}, lan = {}, wlan = {}, vpn = {}] = [
    'wan',
    'www',
    'lan',
    'wlan',
    'vpn',
  ].map((name) => subsystems.find((row) => row.subsystem === name));
  const withDevices = [wan, lan, wlan];
  // If any subsystem in use reports no counts, the sums would be too low.
  const counted = withDevices.every(
    (row) =>
      (row.status ?? 'unknown') === 'unknown' ||
      (number(row.num_adopted) !== null && number(row.num_disconnected) !== null),
  );
  const devicesTotal = counted ? sum(withDevices.map((row) => row.num_adopted)) : null;
  const devicesOffline = counted ? sum(withDevices.map((row) => row.num_disconnected)) : null;
  const connected = sum([wan.num_gw, lan.num_sw, wlan.num_ap]);
  return {
    devicesTotal,
    devicesOffline,
    devicesDisabled: sum(withDevices.map((row) => row.num_disabled)),
    unaccounted: connected !== null && connected + (devicesOffline ?? 0) < (devicesTotal ?? 0),
    clients: sum([lan, wlan].flatMap((row) => [row.num_user, row.num_guest])),
    gatewayMac: mac(wan.gw_mac),
    tunnels: tunnelsOf(vpn),
    ...wanFacts(wan, www),
  };
}

/** The WANs among the rows of `networkconf`. */
export function classicWans(rows: JsonObject[]): WanNetwork[] {
  return rows
    .filter((row) => row.purpose === 'wan')
    .map((row) => ({
      port: text(row.wan_networkgroup) ?? 'WAN',
      name: text(row.name),
      priority: number(row.wan_failover_priority),
      disabled: row.wan_type === 'disabled' || boolean(row.enabled) === false,
    }));
}

function tunnelsOf(vpn: JsonObject): SiteStatus['tunnels'] {
  const [up, down] = [number(vpn.site_to_site_num_active), number(vpn.site_to_site_num_inactive)];
  return boolean(vpn.site_to_site_enabled) && up !== null && down !== null ? { up, down } : null;
}

function wanFacts(wan: JsonObject, www: JsonObject): WanFacts {
  const wanUp = isWanUp(wan, www);
  if (wanUp === null) return { wanUp, wanPorts: [], connection: null, uplinks: [] };
  const gatewayUptime = number(object(wan['gw_system-stats']).uptime);
  const listed = Object.entries(object(wan.uptime_stats));
  const wanPorts = listed.map(([name, value]): WanPort => {
    const stats = object(value);
    return {
      name,
      up: wanUp && (isLinkUp(stats) ?? (listed.length === 1 || null)),
      hasWorked: hasWorked(stats, gatewayUptime),
      isp: null,
      ip: null,
      latencyMs: number(stats.latency_average),
      availabilityPercent: number(stats.availability),
    };
  });
  const connection = {
    isp: text(wan.isp_name),
    ip: text(wan.wan_ip),
    latencyMs: number(www.latency),
  };
  const facts = { wanUp, wanPorts, connection };
  return { ...facts, uplinks: uplinksAmong(facts) };
}

function isWanUp(wan: JsonObject, www: JsonObject): boolean | null {
  if (number(wan.num_adopted) === 0) return null;
  const statuses = [wan.status, www.status];
  if (statuses.includes('error')) return false;
  return statuses.includes('ok') || statuses.includes('warning') ? true : null;
}

/** How long after a gateway starts its links may begin to be monitored. */
const START_UP_SECONDS = 600;

/** A spare WAN port with nothing in it has been down ever since the gateway started. */
function hasWorked(stats: JsonObject, gatewayUptime: number | null): boolean {
  if (number(stats.uptime) || number(stats.availability)) return true;
  const downtime = number(stats.downtime);
  return !!downtime && gatewayUptime !== null && downtime <= gatewayUptime - START_UP_SECONDS;
}

/**
 * `uptime` and `downtime` count from the last change of state; `availability` averages over a day.
 */
function isLinkUp(stats: JsonObject): boolean | null {
  if (number(stats.uptime)) return true;
  if (number(stats.downtime)) return false;
  const availability = number(stats.availability);
  return availability === null ? null : availability > 0;
}
