// The classic API's rows, translated into the Integration API's shapes.
import type { JsonObject } from '../../values.ts';
import type { Client, Device, SiteIdentity, Uplink } from '../model.ts';
import { type DeviceRole, roleOf } from '../role.ts';
import { boolean, epochTime, mac, number, object, objects, sum, text } from './fields.ts';

export function classicSite(row: JsonObject): SiteIdentity | null {
  const shortName = text(row.name);
  if (!shortName) return null;
  const name = text(row.desc) ?? shortName;
  return { shortName, name, uuid: null, legacyId: text(row._id), gatewayMac: null };
}

const STATES = [
  'OFFLINE',
  'ONLINE',
  'PENDING_ADOPTION',
  'FIRMWARE_MISMATCH',
  'UPDATING',
  'GETTING_READY',
  'CONNECTION_INTERRUPTED',
  'ADOPTING',
  'DELETING',
  'INFORM_ERROR',
  'ADOPTION_FAILED',
  'ISOLATED',
];

function featuresOf(row: JsonObject, role: DeviceRole): string[] {
  if (role === 'other') return row.type === 'usw' ? ['switching'] : [];
  if (role === 'ap') return ['accessPoint'];
  const features = role === 'gateway' ? ['gateway'] : [];
  if (role === 'switch' || row.type === 'udm' || row.type === 'ucg') features.push('switching');
  return objects(row.radio_table).length > 0 ? [...features, 'accessPoint'] : features;
}

export function classicDevice(row: JsonObject): Device {
  const state = number(row.state);
  const uplink = object(row.uplink ?? row.last_uplink);
  const role = roleOf({
    model: text(row.model),
    type: text(row.type),
    mode: text(row.device_mode_override),
  });
  return {
    id: text(row._id),
    name: text(row.name),
    model: text(row.model),
    macAddress: mac(row.mac),
    ipAddress: text(row.ip),
    state: state === null ? null : (STATES[state] ?? `UNKNOWN_${state}`),
    firmwareVersion: text(row.version),
    firmwareUpdatable: boolean(row.upgradable),
    features: featuresOf(row, role),
    role,
    availableFirmwareVersion: text(row.upgrade_to_firmware),
    adopted: boolean(row.adopted),
    disabled: boolean(row.disabled),
    endOfLife: boolean(row.model_in_eol),
    serialNumber: text(row.serial),
    uptimeSec: number(row.uptime),
    lastSeenAt: epochTime(row.last_seen),
    uplinkMacAddress: mac(uplink.uplink_mac),
    uplinkPortIdx: number(uplink.uplink_remote_port),
  };
}

export function classicClient(row: JsonObject): Client {
  const wired = boolean(row.is_wired);
  const medium = wired ? 'WIRED' : 'WIRELESS';
  return {
    id: text(row._id),
    name: text(row.name) ?? text(row.hostname),
    type: wired === null ? null : medium,
    macAddress: mac(row.mac),
    ipAddress: text(row.ip),
    connectedAt: epochTime(row.latest_assoc_time ?? row.assoc_time),
    uplinkDeviceId: null,
    access: boolean(row.is_guest)
      ? { type: 'GUEST', authorized: boolean(row.authorized) }
      : { type: 'DEFAULT' },
    hostname: text(row.hostname),
    uplinkMacAddress: wired ? mac(row.sw_mac) : (mac(row.ap_mac) ?? mac(row.sw_mac)),
    uplinkPortIdx: wired === false ? null : number(row.sw_port),
    ssid: text(row.essid),
    signalDbm: number(row.signal),
    networkName: text(row.network),
    vlanId: number(row.vlan),
    blocked: boolean(row.blocked),
    lastSeenAt: epochTime(row.last_seen),
  };
}

/** What a site's `health` rows say. */
export interface ClassicHealth {
  devicesTotal: number | null;
  devicesOffline: number | null;
  clients: number | null;
  gatewayMac: string | null;
  wanUp: boolean | null;
  uplinks: Uplink[];
}

export function classicHealth(rows: unknown): ClassicHealth {
  const subsystems = objects(rows);
  const [wan = {}, www = {}, lan = {}, wlan = {}] = ['wan', 'www', 'lan', 'wlan'].map((name) =>
    subsystems.find((row) => row.subsystem === name),
  );
  const withDevices = [wan, lan, wlan];
  // One subsystem in use that gives no counts would make the sums an understatement.
  const counted = withDevices.every(
    (row) =>
      (row.status ?? 'unknown') === 'unknown' ||
      (number(row.num_adopted) !== null && number(row.num_disconnected) !== null),
  );
  const wanUp = isWanUp(wan, www);
  return {
    devicesTotal: counted ? sum(withDevices.map((row) => row.num_adopted)) : null,
    devicesOffline: counted ? sum(withDevices.map((row) => row.num_disconnected)) : null,
    clients: sum([lan, wlan].flatMap((row) => [row.num_user, row.num_guest])),
    gatewayMac: mac(wan.gw_mac),
    wanUp,
    uplinks: wanUp === null ? [] : uplinks(wan, www, wanUp),
  };
}

function isWanUp(wan: JsonObject, www: JsonObject): boolean | null {
  if (number(wan.num_adopted) === 0) return null;
  const statuses = [wan.status, www.status];
  if (statuses.includes('error')) return false;
  return statuses.includes('ok') || statuses.includes('warning') ? true : null;
}

function uplinks(wan: JsonObject, www: JsonObject, wanUp: boolean): Uplink[] {
  const gatewayUptime = number(object(wan['gw_system-stats']).uptime);
  const listed = Object.entries(object(wan.uptime_stats))
    .sort(([a], [b]) => a.localeCompare(b))
    .filter(([, stats], index) => index === 0 || !isUnused(object(stats), gatewayUptime));
  const links = (listed.length > 0 ? listed : [['WAN', {}] as const]).map(([name, value]) => {
    const stats = object(value);
    return { name, stats, up: wanUp && (listed.length > 1 ? isLinkUp(stats) : true) };
  });
  // The API does not say which link is in use. Failover takes the first that works.
  const active = links.find(({ up }) => up);
  // The address and provider are those of the link in use, or of the only one.
  const described = links.length === 1 ? links[0] : active;
  return links.map((link) => ({
    name: link.name,
    up: link.up,
    active: link.up === null ? null : link === active,
    isp: link === described ? text(wan.isp_name) : null,
    ip: link === described ? text(wan.wan_ip) : null,
    latencyMs: number(link.stats.latency_average) ?? (link === active ? number(www.latency) : null),
    availabilityPercent: number(link.stats.availability),
  }));
}

/** How long after a gateway starts its links may begin to be monitored. */
const START_UP_SECONDS = 600;

/** A gateway lists a spare WAN port with nothing in it, as down ever since the gateway started. */
function isUnused(stats: JsonObject, gatewayUptime: number | null): boolean {
  const downtime = number(stats.downtime);
  if (!downtime || gatewayUptime === null || number(stats.availability)) return false;
  return downtime > gatewayUptime - START_UP_SECONDS;
}

/** `uptime` and `downtime` count the present spell; `availability` averages over a day. */
function isLinkUp(stats: JsonObject): boolean | null {
  if (number(stats.uptime)) return true;
  if (number(stats.downtime)) return false;
  const availability = number(stats.availability);
  return availability === null ? null : availability > 0;
}
