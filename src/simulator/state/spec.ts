// What a caller says about the fleet it wants. Whatever it leaves out is made up from the seed.
import type { Faults } from './faults.ts';
import type { Client, Console, Device, Fleet } from './types.ts';

export interface FleetSpec {
  seed?: number | string;
  /** The moment from which uptimes count back. Defaults to the present. */
  now?: number;
  accounts?: AccountSpec[];
  /** Consoles with an address of their own. */
  consoles?: ConsoleSpec[];
  /** How many of the latest requests the log keeps. Defaults to 10,000. */
  logLimit?: number;
  /** Changes the fleet once it is built. Unlike the rest of a spec, it never discards saved state. */
  adjust?: (fleet: Fleet) => void;
}

/** What has a port and a row in the controllers file. */
export interface ControllerSpec {
  name: string;
  labels?: Record<string, string>;
  faults?: Faults;
  /** Starts with its port closed. */
  dead?: boolean;
  /** Defaults to `shared`. Only `ca-signed` is valid for 127.0.0.1. */
  certificate?: CertificateKind;
}

export type CertificateKind = 'shared' | 'own' | 'ca-signed';

export interface AccountSpec extends ControllerSpec {
  /** A spec is a console that only the cloud reaches; a name is one of the fleet's own consoles. */
  consoles?: (ConsoleSpec | string)[];
  /** Also serves the account over plain HTTP. */
  plainHttp?: boolean;
  pageSize?: number;
}

/** A console's site contents are the defaults for each of its sites. */
export interface ConsoleSpec extends ControllerSpec, SiteContents {
  displayName?: string;
  kind?: Console['kind'];
  /** The credential in its row of the controllers file. UniFi OS accepts both regardless. */
  auth?: 'key' | 'login' | 'both';
  model?: string;
  networkVersion?: string;
  osVersion?: string;
  applications?: string[];
  /** How long a device takes to restart or upgrade. Default 300. */
  restartMs?: number;
  /** The size of a backup of its settings. By default under 100 KB. */
  backupBytes?: number;
  sites?: number | SiteSpec[];
  /** Restored from this console's backup: with the same `sites`, their ids and devices are its. */
  restoredFrom?: string;
}

export interface SiteSpec extends SiteContents {
  name?: string;
  shortName?: string;
}

export interface SiteContents {
  /** A count gives Gateway, Core switch, Lobby AP, Dock switch, Office AP and so on. Default 4. */
  devices?: number | Partial<Device>[];
  /** Default 6. */
  clients?: number | Partial<Client>[];
  /** Devices that are offline: by name, or this many from the end. */
  offline?: number | string[];
  /** Devices on old firmware: by name, or this many from the end. */
  outdated?: number | string[];
  /** Adds this many access points that are waiting to be adopted. */
  waiting?: number;
  /**
   * `dual` has two working uplinks. `backup` has two with the first down, and `no-backup` with the
   * second down. Default `up`. A gateway with one uplink lists its spare WAN port too.
   */
  wan?: 'up' | 'down' | 'dual' | 'backup' | 'no-backup';
}
