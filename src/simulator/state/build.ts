import { buildSite, listOf } from './build-site.ts';
import { bareMac } from './facts.ts';
import { Random } from './random.ts';
import type { AccountSpec, ConsoleSpec, FleetSpec } from './spec.ts';
import type { Account, Console, Fleet } from './types.ts';

export function buildFleet(spec: FleetSpec): Fleet {
  const { seed = 1, now = Date.now(), accounts = [], consoles = [] } = spec;
  const hosted = accounts.flatMap((account) => account.consoles ?? []);
  const everyConsole = [...consoles, ...hosted.filter((host) => typeof host !== 'string')];

  const names = new Set<string>();
  for (const { name } of [...accounts, ...everyConsole]) {
    if (names.has(name)) throw new Error(`The spec uses a name twice: ${name}`);
    names.add(name);
  }
  for (const host of hosted) {
    if (typeof host === 'string' && !names.has(host)) {
      throw new Error(`An account names a console that the spec lacks: ${host}`);
    }
  }

  const fleet = {
    accounts: accounts.map((account) => buildAccount(account, `${seed}/${account.name}`, now)),
    consoles: everyConsole.map((console) => buildConsole(console, `${seed}`, now)),
    absences: [],
  };
  spec.adjust?.(fleet);
  return fleet;
}

function buildAccount(spec: AccountSpec, seed: string, now: number): Account {
  return {
    name: spec.name,
    apiKey: `sim-cloud-key-${new Random(seed).hex(20)}`,
    consoles: (spec.consoles ?? []).map((host) => (typeof host === 'string' ? host : host.name)),
    pageSize: spec.pageSize ?? 200,
    faults: { ...spec.faults },
    seed,
    createdAt: now,
    slots: {},
  };
}

function buildConsole(spec: ConsoleSpec, fleetSeed: string, now: number): Console {
  const seed = `${fleetSeed}/${spec.name}`;
  const siteSeed = `${fleetSeed}/${spec.restoredFrom ?? spec.name}`;
  const random = new Random(seed);
  const { kind = 'unifi-os', devices, clients, offline, outdated, waiting, wan } = spec;
  const unifiOs = kind === 'unifi-os';
  const applications = spec.applications ?? ['network'];
  const hasNetwork = applications.includes('network');
  const sites = listOf(hasNetwork ? (spec.sites ?? 1) : 0).map((site, index) =>
    buildSite({ devices, clients, offline, outdated, waiting, wan, ...site }, index, siteSeed, now),
  );
  // A console with a built-in gateway is one machine, with one MAC.
  const gateway = sites[0]?.devices.find((device) => device.kind === 'gateway');
  const builtIn = unifiOs && !spec.restoredFrom ? gateway : undefined;
  const mac = builtIn?.mac ?? random.mac();
  const consoleId = `${bareMac(mac)}${random.hex(48).toUpperCase()}:${random.integer(1e8, 2e9)}`;
  return {
    name: spec.name,
    displayName: spec.displayName ?? spec.name,
    kind,
    model: spec.model ?? builtIn?.modelCode ?? (hasNetwork ? 'UCKP' : 'UNVR'),
    mac,
    hostId: unifiOs ? consoleId : random.uuid(),
    hardwareId: random.uuid(),
    osVersion: spec.osVersion ?? '5.0.12',
    networkVersion: spec.networkVersion ?? (unifiOs ? '10.5.66' : '8.6.9'),
    applications: [...applications],
    apiKey: unifiOs ? `sim-key-${random.hex(24)}` : null,
    username: 'fleet-admin',
    password: `sim-password-${random.hex(12)}`,
    logins: [],
    loginTimes: [],
    sites,
    restartMs: spec.restartMs ?? 300,
    backupBytes: spec.backupBytes ?? 16 * random.integer(2000, 6000),
    faults: { ...spec.faults },
    seed,
    createdAt: now,
    slots: {},
  };
}
