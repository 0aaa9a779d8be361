// The classic API's rows, translated into the Integration API's shapes.
import type { JsonObject } from '../../util/values.ts';
import { CLASSIC_STATES } from '../device-states.ts';
import { isDowngrade } from '../firmware.ts';
import type { DetailedClient, Device, SiteIdentity } from '../model.ts';
import { type DeviceRole, roleOf } from '../role.ts';
import { boolean, epochTime, mac, number, object, objects, rounded, sum, text } from './fields.ts';

export function classicSite(row: JsonObject): SiteIdentity | null {
  const shortName = text(row.name);
  if (!shortName) return null;
  const name = text(row.desc) ?? shortName;
  return { shortName, name, uuid: null, legacyId: text(row._id), gatewayMac: null };
}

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
    state: state === null ? null : (CLASSIC_STATES[state] ?? `UNKNOWN_${state}`),
    firmwareVersion: text(row.version),
    firmwareUpdatable:
      boolean(row.upgradable) && !isDowngrade(text(row.version), text(row.upgrade_to_firmware)),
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

const BANDS = new Map([
  ['ng', '2.4'],
  ['na', '5'],
  ['6e', '6'],
  ['ad', '60'],
]);

/** A radio's band in GHz, from the controller's name for it. */
export const bandOf = (radio: unknown) => BANDS.get(text(radio) ?? '') ?? text(radio);

const kilobitsInMbps = (rate: unknown) => rounded(number(rate), 1 / 1000);

/** From the totals: `wifi_tx_retries_percentage` is often 0 while they show many retries. */
function retryPercentOf(row: JsonObject): number | null {
  const [retries, attempts] = [number(row.tx_retries), number(row.wifi_tx_attempts)];
  return attempts && retries !== null && retries <= attempts
    ? rounded(retries, 100 / attempts)
    : null;
}

/** A row of `stat/sta`. Its `tx` figures are what the network sends to the client. */
export function classicClient(row: JsonObject): DetailedClient {
  const wired = boolean(row.is_wired);
  const known = wired ? 'WIRED' : 'WIRELESS';
  const medium = wired === null ? null : known;
  const uplinkMacAddress = wired ? mac(row.sw_mac) : (mac(row.ap_mac) ?? mac(row.sw_mac));
  const bytesPerSecond = sum([
    row['wired-tx_bytes-r'] ?? row['tx_bytes-r'],
    row['wired-rx_bytes-r'] ?? row['rx_bytes-r'],
  ]);
  const [ip, lastIp] = [text(row.ip), text(row.last_ip)];
  const client: DetailedClient = {
    id: text(row._id),
    name: text(row.name) ?? text(row.hostname),
    type: row.type === 'TELEPORT' ? row.type : medium,
    macAddress: mac(row.mac),
    ipAddress: ip ?? lastIp,
    connectedAt: epochTime(row.latest_assoc_time ?? row.assoc_time),
    uplinkDeviceId: null,
    access: boolean(row.is_guest)
      ? { type: 'GUEST', authorized: boolean(row.authorized) }
      : { type: 'DEFAULT' },
    hostname: text(row.hostname),
    uplinkName: row.last_uplink_mac === uplinkMacAddress ? text(row.last_uplink_name) : null,
    uplinkMacAddress,
    uplinkPortIdx: wired === false ? null : number(row.sw_port),
    ssid: text(row.essid),
    band: bandOf(row.radio),
    channel: number(row.channel),
    signalDbm: number(row.signal),
    downloadLinkMbps: wired ? number(row.wired_rate_mbps) : kilobitsInMbps(row.tx_rate),
    uploadLinkMbps: wired ? number(row.wired_rate_mbps) : kilobitsInMbps(row.rx_rate),
    retryPercent: retryPercentOf(row),
    downloadBytes: number(row['wired-tx_bytes'] ?? row.tx_bytes),
    uploadBytes: number(row['wired-rx_bytes'] ?? row.rx_bytes),
    trafficMbps: rounded(bytesPerSecond, 8 / 1e6, 2),
    networkName: text(row.network),
    vlanId: number(row.vlan),
    blocked: boolean(row.blocked),
    lastSeenAt: epochTime(row.last_seen),
  };
  if (ip === null && lastIp !== null) client.lastIpAddress = lastIp;
  return client;
}

/** A row of `rest/user`, which says where the client last was. */
export const knownClient = (row: JsonObject): DetailedClient => ({
  ...classicClient(row),
  // Its last address may be another client's by now.
  ipAddress: null,
  lastIpAddress: text(row.last_ip),
  uplinkName: text(row.last_uplink_name),
  uplinkMacAddress: mac(row.last_uplink_mac),
  uplinkPortIdx: number(row.last_uplink_remote_port),
  networkName: text(row.last_connection_network_name),
  band: bandOf(row.last_radio),
});
