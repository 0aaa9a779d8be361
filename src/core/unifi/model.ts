// The one model of a UniFi network. Its shapes are the Integration API's; the classic API is
// translated into them. Vendor objects keep their unknown fields, and what is unknown is null.
import type { DeviceRole } from './role.ts';

/** A site under each of its names. Only the short name is known to all three APIs. */
export interface SiteIdentity {
  /** The name in classic paths, such as `default`. Unique within a console. */
  shortName: string;
  /** The site's display name. */
  name: string;
  /** The Integration API's id. It repeats across consoles. */
  uuid: string | null;
  /** Site Manager's `siteId`, or the classic API's `_id`. */
  legacyId: string | null;
  /** Used to detect that two routes lead to the same site. */
  gatewayMac: string | null;
}

export interface Device {
  [field: string]: unknown;
  id: string | null;
  name: string | null;
  model: string | null;
  /** Lower case, with colons. */
  macAddress: string | null;
  ipAddress: string | null;
  /** `ONLINE`, `OFFLINE`, `UPDATING` and so on. New values are to be expected. */
  state: string | null;
  firmwareVersion: string | null;
  firmwareUpdatable: boolean | null;
  /** Any of `gateway`, `switching` and `accessPoint`. */
  features: string[];
  role: DeviceRole;
  /** Switched off in the controller. Only the classic API says. */
  disabled?: boolean | null;
}

export interface Client {
  [field: string]: unknown;
  id: string | null;
  name: string | null;
  /** `WIRED`, `WIRELESS`, `VPN`, `TELEPORT` or a newer kind. */
  type: string | null;
  macAddress: string | null;
  ipAddress: string | null;
  connectedAt: string | null;
  uplinkDeviceId: string | null;
}

/** A client as the classic API describes it. "Download" is towards the client. */
export interface DetailedClient extends Client {
  hostname: string | null;
  /** An address that the controller remembers, where it reports no current one. */
  lastIpAddress?: string | null;
  /** Its access point or switch. For a client that has left, the last that it used. */
  uplinkName: string | null;
  uplinkMacAddress: string | null;
  uplinkPortIdx: number | null;
  networkName: string | null;
  vlanId: number | null;
  ssid: string | null;
  /** In GHz: `2.4`, `5` or `6`. */
  band: string | null;
  channel: number | null;
  signalDbm: number | null;
  /** Link rates, not traffic. An idle phone can show 6. */
  downloadLinkMbps: number | null;
  uploadLinkMbps: number | null;
  /** The share of frames to it that were sent again, since it connected. */
  retryPercent: number | null;
  /** Since it connected. */
  downloadBytes: number | null;
  uploadBytes: number | null;
  /** Its traffic now, in both directions. */
  trafficMbps: number | null;
  blocked: boolean | null;
  lastSeenAt: string | null;
}

/** A machine behind a cloud account. */
export interface Host {
  id: string;
  name: string;
  mac: string | null;
  online: boolean | null;
  /** When it last connected to the cloud or dropped off, as an ISO time. */
  stateChangedAt: string | null;
  osVersion: string | null;
  networkVersion: string | null;
  /** Such as `network` and `protect`; null where the cloud does not say. */
  applications: string[] | null;
  raw: Record<string, unknown>;
}

export interface Uplink {
  name: string;
  up: boolean | null;
  /** Whether traffic leaves by it now. */
  active: boolean | null;
  isp: string | null;
  ip: string | null;
  latencyMs: number | null;
  availabilityPercent: number | null;
}

/** A gateway's WAN port as it is reported, whether or not it has a line. */
export interface WanPort extends Omit<Uplink, 'active'> {
  /** The report shows that a line has worked on it. */
  hasWorked: boolean;
}

interface OfflineDevice {
  name: string;
  mac: string | null;
  gateway: boolean;
  /** The MAC of the offline device that has cut this one off, where the wiring is known. */
  behind?: string;
}

/** What a site reports of itself: the facts from which its health is judged. */
export interface SiteStatus {
  site: SiteIdentity;
  /** Adopted devices that are not disabled. One that is updating or provisioning is not offline. */
  devicesTotal: number | null;
  devicesOffline: number | null;
  /** The offline devices by name; null where only counts are known. */
  offlineDevices: OfflineDevice[] | null;
  /** The names of the devices whose state is missing, or new to us. */
  unknownDevices: string[];
  /** True when the site has gateways and all are offline. */
  gatewayOffline: boolean;
  clients: number | null;
  /** Whether the site reaches the internet; null without a gateway or a way to ask. */
  wanUp: boolean | null;
  /** The lines that count, the primary first. */
  uplinks: Uplink[];
  /** What `uplinks` is worked out from. Empty where lines are not reported one by one. */
  wanPorts: WanPort[];
  /** Describes whichever line is in use, where the API does not describe each. */
  connection: Pick<Uplink, 'isp' | 'ip' | 'latencyMs'> | null;
  /** Site-to-site VPN tunnels; null without any, or a way to ask. */
  tunnels: { up: number; down: number } | null;
  /** Set when this one site could not be read though its console answered. */
  failure?: StatusFailure;
}

export interface StatusFailure {
  code: string;
  message: string;
  /** A list came, and its rows could not be read. */
  unreadable?: boolean;
}

/** One run of the Network application. Times are by our clock. */
export interface Boot {
  startedAt: number;
  seenAt: number;
  /** The machine's own IP addresses, sorted. */
  addresses: string[];
}
