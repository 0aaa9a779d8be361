// What is recorded of a site, in the same words whichever API it came from.
import type { Site } from '../../fleet/model.ts';
import type { FailureRow } from '../../fleet/sweep.ts';
import type { DeviceStats } from '../../unifi/decode/device-stats.ts';
import { boolean, number, text } from '../../unifi/decode/fields.ts';
import type { Client, Device, SiteStatus, Uplink } from '../../unifi/model.ts';

export interface Parts {
  devices: DeviceRecord[];
  clients: ClientRecord[];
  status: StatusRecord;
  /** Those of the site's console. */
  versions: { network: string | null; os: string | null };
  stats: DeviceStats[];
}

export type Part = keyof Parts;

export interface InventoryReading<P extends Part> {
  site: Site;
  content: Parts[P];
  age_seconds: number;
  stale: boolean;
}

export interface Readings<P extends Part> {
  /** Each site once, in order of controller. */
  of: { [Name in P]: InventoryReading<Name>[] };
  errors: FailureRow[];
  /** The sites last known on consoles that gave nothing. */
  silent: Site[];
}

export type DeviceRecord = ReturnType<typeof deviceRecords>[number];

export interface ClientRecord {
  name: string | null;
  hostname?: string | null;
  mac: string | null;
  ip: string | null;
  connected_to: string | null;
  port: number | null;
  /** Only for one that has left, whose address and attachment are then its last. */
  last_seen_at?: string | null;
}

export interface StatusRecord extends Pick<
  SiteStatus,
  'devicesTotal' | 'devicesOffline' | 'clients' | 'wanUp'
> {
  /** Neither online nor offline. A snapshot that 0.1.0 stored lacks it. */
  devicesUnknown?: number;
  uplinks: (Uplink & { lossPercent?: number | null })[];
}

export function deviceRecords(devices: Device[]) {
  const attachment = attachmentAmong(devices);
  return devices.map((device) => ({
    id: device.id,
    name: device.name,
    model: device.model,
    mac: device.macAddress,
    ip: device.ipAddress,
    state: device.state,
    firmware_version: device.firmwareVersion,
    upgradable: device.firmwareUpdatable,
    ...laterFields(device),
    ...attachment(device),
  }));
}

/** A snapshot that 0.1.0 stored has none of these, and only the classic API gives the last two. */
function laterFields({ role, disabled, serialNumber, endOfLife }: Device) {
  const fields = {
    role,
    disabled,
    serial: text(serialNumber) ?? undefined,
    endOfLife: boolean(endOfLife) ?? undefined,
  };
  return fields as Partial<typeof fields>;
}

/** The records, each with what `devices` say that it is plugged into. */
export function withAttachments(records: DeviceRecord[], devices: Device[]): DeviceRecord[] {
  const attachment = attachmentAmong(devices);
  const byMac = new Map(devices.map((device) => [device.macAddress, attachment(device)]));
  return records.map((record) => ({ ...record, ...byMac.get(record.mac) }));
}

export function clientRecords(
  connected: Client[],
  departed: Client[],
  devices: Device[],
): ClientRecord[] {
  const attachment = attachmentAmong(devices);
  const recordOf = (client: Client) => ({
    name: client.name,
    hostname: text(client.hostname),
    mac: client.macAddress,
    ip: client.ipAddress ?? text(client.lastIpAddress),
    ...attachment(client),
  });
  return [
    ...connected.map(recordOf),
    ...departed.map((client) => ({ ...recordOf(client), last_seen_at: text(client.lastSeenAt) })),
  ];
}

/** If a site's gateway is offline, only its counts are reliable. */
export function statusRecord(status: SiteStatus): StatusRecord {
  const { devicesTotal, devicesOffline, clients, gatewayOffline } = status;
  const cutOff = { up: false, active: false, latencyMs: null };
  return {
    devicesTotal,
    devicesOffline,
    devicesUnknown: status.unknownDevices.length,
    clients,
    wanUp: gatewayOffline ? false : status.wanUp,
    uplinks: status.uplinks.map((uplink) => ({ ...uplink, ...(gatewayOffline && cutOff) })),
  };
}

/** The Integration API names what something is attached to by its id; the classic API, by MAC. */
function attachmentAmong(devices: Device[]) {
  const names = new Map<string | null, string | null>();
  for (const { id, macAddress, name } of devices) {
    names.set(id, name ?? macAddress).set(macAddress, name);
  }
  names.delete(null);
  return (attached: Device | Client) => {
    const mac = text(attached.uplinkMacAddress);
    return {
      connected_to:
        names.get(mac ?? text(attached.uplinkDeviceId)) ?? text(attached.uplinkName) ?? mac,
      port: number(attached.uplinkPortIdx),
    };
  };
}
