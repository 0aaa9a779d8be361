// The classic API's rows, translated into the Integration API's shapes.
import type { JsonObject } from '../../util/values.ts';
import { CLASSIC_STATES } from '../device-states.ts';
import { isDowngrade } from '../firmware.ts';
import type { Client, Device, SiteIdentity } from '../model.ts';
import { type DeviceRole, roleOf } from '../role.ts';
import { boolean, epochTime, mac, number, object, objects, text } from './fields.ts';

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

export function classicClient(row: JsonObject): Client {
  const wired = boolean(row.is_wired);
  const known = wired ? 'WIRED' : 'WIRELESS';
  const medium = wired === null ? null : known;
  return {
    id: text(row._id),
    name: text(row.name) ?? text(row.hostname),
    type: row.type === 'TELEPORT' ? row.type : medium,
    macAddress: mac(row.mac),
    ipAddress: text(row.ip) ?? text(row.last_ip),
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
