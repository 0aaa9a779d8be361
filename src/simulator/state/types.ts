// The fleet as plain JSON data. Each API renders its own view of it on every request, so a change
// made here shows in all of them at once. Times are milliseconds since 1970.
import type { Faults } from './faults.ts';

export interface Fleet {
  accounts: Account[];
  consoles: Console[];
  absences: Absence[];
}

/** A device that is restarting, or installing `firmware`. */
export interface Absence {
  console: string;
  deviceId: string;
  backAt: number;
  firmware: string | null;
}

/** Something on which an API area can keep state of its own; see `slot`. */
export interface Owner {
  seed: string;
  createdAt: number;
  slots: Record<string, unknown>;
}

export interface Account extends Owner {
  name: string;
  apiKey: string;
  /** The names of its consoles. */
  consoles: string[];
  /** The largest page that Site Manager gives, whatever is asked for. */
  pageSize: number;
  faults: Faults;
}

export interface Console extends Owner {
  name: string;
  displayName: string;
  kind: 'unifi-os' | 'self-hosted';
  model: string;
  mac: string;
  hostId: string;
  hardwareId: string;
  osVersion: string;
  networkVersion: string;
  /** Such as `network` and `protect`. */
  applications: string[];
  /** Null on a self-hosted controller, which has no keys. */
  apiKey: string | null;
  username: string;
  password: string;
  logins: Login[];
  /** When the latest logins were attempted. */
  loginTimes: number[];
  sites: Site[];
  /** How long one of its devices takes to restart or upgrade. */
  restartMs: number;
  /** The size of a backup of its settings. */
  backupBytes: number;
  faults: Faults;
}

export interface Login {
  token: string;
  csrfToken: string;
  expiresAt: number;
}

export interface Site extends Owner {
  /** The Integration API's id. */
  id: string;
  /** The classic API's `_id`, and Site Manager's `siteId`. */
  legacyId: string;
  shortName: string;
  name: string;
  timezone: string;
  /** In order of preference: traffic leaves by the first that is up. */
  uplinks: Uplink[];
  /** Its site-to-site VPN tunnels are all down. */
  tunnelsDown?: boolean;
  devices: Device[];
  clients: Client[];
}

export interface Uplink {
  id: string;
  isp: string;
  ip: string;
  up: boolean;
  latencyMs: number;
  /** The gateway's WAN port, from 1. By default its place in the site's list. */
  port?: number;
  /**
   * How it shows while down, if not as a recent outage: left out of the statistics, or just like a
   * spare port, as after a restart of the gateway.
   */
  shownWhenDown?: 'absent' | 'spare';
}

export type DeviceKind = 'gateway' | 'switch' | 'ap';

export type DeviceState =
  | 'ONLINE'
  | 'OFFLINE'
  | 'PENDING_ADOPTION'
  | 'UPDATING'
  | 'GETTING_READY'
  | 'ADOPTING'
  | 'DELETING'
  | 'CONNECTION_INTERRUPTED'
  | 'ISOLATED';

export interface Device {
  id: string;
  name: string;
  kind: DeviceKind;
  /** As the Integration API and Site Manager name it. */
  model: string;
  /** As the classic API names it. */
  modelCode: string;
  /** The classic API's `type`, where `kind` does not give it: `ucg`, or `udm` for an Express. */
  classicType?: string;
  /** An Express that is set up as an access point. */
  meshMode?: boolean;
  /** Switched off in the controller, which leaves it out of the site's counts. */
  disabled?: boolean;
  mac: string;
  ip: string;
  state: DeviceState;
  firmware: string;
  /** The newer firmware on offer, if any. */
  upgradeTo: string | null;
  /**
   * What goes wrong with an accepted upgrade: the device ends up offline, comes back on its old
   * firmware, or does nothing at all.
   */
  upgradeFault: 'never-returns' | 'not-installed' | 'ignored' | null;
  /** How many upgrade commands it has accepted. */
  upgradeCommands: number;
  /** Its light is flashing. */
  locating: boolean;
  startedAt: number;
  ports: number;
  uplink: Attachment | null;
  /** What is wrong with the cable to its uplink. */
  cable?: Partial<Cable>;
  /** Of its uplink, where that is an access point. */
  meshSignalDbm?: number;
  /** Other networks' share of one channel. A radio on `auto` stays on that channel. */
  interference?: { radio: string; channel: number; percent: number };
  poeBudgetWatts?: number;
}

export interface Cable {
  speedMbps: number;
  fullDuplex: boolean;
  /** In each direction. */
  packets: number;
  errors: number;
  dropsPerDay: number;
}

/** What a device or client hangs from. A wireless client has no port. */
export interface Attachment {
  deviceId: string;
  port: number | null;
}

export interface Client {
  id: string;
  name: string;
  hostname: string;
  type: 'WIRED' | 'WIRELESS' | 'VPN' | 'TELEPORT';
  /** The Integration API does not show it for a VPN or Teleport client. */
  mac: string;
  ip: string;
  ssid: string | null;
  guest: boolean;
  /** A client that is not connected shows only among the classic API's known clients. */
  connected: boolean;
  blocked: boolean;
  /** For one that is not connected, when it was last seen. */
  connectedAt: number;
  uplink: Attachment | null;
  /** What is wrong with a wired client's cable. */
  cable?: Partial<Cable>;
  /** Figures that replace the healthy ones which it would be given. */
  link?: Partial<ClientLink>;
}

export interface ClientLink {
  /** 2.4 or 5 GHz. */
  radio: 'ng' | 'na';
  signalDbm: number;
  /** The link rate, or a wired client's speed. */
  rateMbps: number;
  retryPercent: number;
  /** Since it connected. */
  downloadBytes: number;
  uploadBytes: number;
}
