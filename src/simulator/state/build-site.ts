import { Random } from './random.ts';
import type { SiteContents, SiteSpec } from './spec.ts';
import type { Attachment, Client, Device, DeviceKind, Site, Uplink } from './types.ts';

/** Every console gives its first site this id. */
const DEFAULT_SITE_ID = '88f7af54-98f8-306a-a1c7-c9349722b1f6';
const HOUR = 3_600_000;

const HARDWARE = {
  gateway: { model: 'UDM Pro', modelCode: 'UDMPRO', ports: 8 },
  switch: { model: 'USW Pro 24 PoE', modelCode: 'US24PRO', ports: 24 },
  ap: { model: 'U6 Pro', modelCode: 'UAP6MP', ports: 0 },
};

const FIRMWARE = {
  gateway: { current: '5.0.12.30269', old: '4.3.6.25503' },
  switch: { current: '7.2.123.16565', old: '7.0.50.15613' },
  ap: { current: '6.7.31.15618', old: '6.6.55.15189' },
};

const DEVICE_NAMES = [
  'Gateway',
  'Core switch',
  'Lobby AP',
  'Dock switch',
  'Office AP',
  'Warehouse AP',
  'Meeting room AP',
  'Kitchen AP',
  'Upstairs switch',
  'Upstairs AP',
  'Reception AP',
  'Terrace AP',
];

const CLIENT_NAMES = ['Front till', 'Laptop', 'Phone', 'Printer', 'Tablet', 'Visitor phone'];

/** Takes a spec's "this many, or exactly these". */
export const listOf = <T>(given: number | Partial<T>[]): Partial<T>[] =>
  typeof given === 'number' ? Array.from({ length: given }, () => ({})) : given;

export function buildSite(spec: SiteSpec, index: number, consoleSeed: string, now: number): Site {
  const seed = `${consoleSeed}/${index}`;
  const random = new Random(seed);
  const shortName = spec.shortName ?? (index === 0 ? 'default' : random.hex(8));
  const devices = listOf(spec.devices ?? 4).map((given, at) => buildDevice(given, at, random, now));
  for (const device of choose(devices, spec.offline)) device.state = 'OFFLINE';
  for (const device of choose(devices, spec.outdated)) {
    device.firmware = FIRMWARE[device.kind].old;
    device.upgradeTo = FIRMWARE[device.kind].current;
  }
  const attach = cable(devices);
  return {
    id: shortName === 'default' ? DEFAULT_SITE_ID : random.uuid(),
    legacyId: random.hex(24),
    shortName,
    name: spec.name ?? (index === 0 ? 'Default' : `Site ${index + 1}`),
    timezone: 'Europe/London',
    uplinks: devices.some(({ kind }) => kind === 'gateway') ? buildUplinks(spec.wan, random) : [],
    devices: [...devices, ...buildWaiting(spec.waiting, devices.length, seed, now)],
    clients: listOf(spec.clients ?? 6).map((given, at) => {
      const client = buildClient(given, at, random, now);
      return { ...client, uplink: client.uplink ?? attach(client.type, at) };
    }),
    seed,
    createdAt: now,
    slots: {},
  };
}

function choose(devices: Device[], which: number | string[] = 0): Device[] {
  if (typeof which === 'number') return devices.slice(Math.max(0, devices.length - which));
  return which.map((name) => {
    const device = devices.find((candidate) => candidate.name === name);
    if (!device) throw new Error(`The spec names a device that the site lacks: ${name}`);
    return device;
  });
}

function kindFromName(name: string): DeviceKind {
  if (/gateway/i.test(name)) return 'gateway';
  return /switch/i.test(name) ? 'switch' : 'ap';
}

function buildDevice(given: Partial<Device>, index: number, random: Random, now: number): Device {
  const name = given.name ?? DEVICE_NAMES[index] ?? `${index % 6 ? 'AP' : 'Switch'} ${index + 1}`;
  const kind = given.kind ?? kindFromName(name);
  return {
    id: random.uuid(),
    name,
    kind,
    ...HARDWARE[kind],
    mac: random.mac(),
    ip: address(0, index),
    state: 'ONLINE',
    firmware: FIRMWARE[kind].current,
    upgradeTo: null,
    upgradeFault: null,
    upgradeCommands: 0,
    locating: false,
    startedAt: now - random.integer(24, 2000) * HOUR,
    uplink: null,
    ...given,
  };
}

function buildWaiting(count = 0, first: number, seed: string, now: number): Device[] {
  const given = { name: HARDWARE.ap.model, state: 'PENDING_ADOPTION' } as const;
  return Array.from({ length: count }, (_, at) =>
    buildDevice(given, first + at, new Random(`${seed}/waiting/${at}`), now),
  );
}

function buildClient(given: Partial<Client>, index: number, random: Random, now: number): Client {
  const role = CLIENT_NAMES[index % CLIENT_NAMES.length] ?? '';
  const round = Math.floor(index / CLIENT_NAMES.length);
  const name = given.name ?? (round === 0 ? role : `${role} ${round + 1}`);
  const type = given.type ?? (index % 3 === 0 ? 'WIRED' : 'WIRELESS');
  const guest = given.guest ?? name.startsWith('Visitor');
  const ssid = guest ? 'Guest' : 'Staff';
  return {
    id: random.uuid(),
    name,
    hostname: name.toLowerCase().replaceAll(' ', '-'),
    type,
    mac: random.mac(),
    ip: address(guest ? 30 : 20, index + 9),
    ssid: type === 'WIRELESS' ? ssid : null,
    guest,
    connected: true,
    blocked: false,
    connectedAt: now - random.integer(60, 86_400) * 1000,
    uplink: null,
    ...given,
  };
}

const address = (vlan: number, index: number) =>
  `10.${vlan}.${Math.floor(index / 250) % 256}.${(index % 250) + 1}`;

/** Cables the devices into a tree, and returns what attaches a client to it. */
function cable(devices: Device[]): (type: Client['type'], index: number) => Attachment | null {
  const used = new Map<Device, number>();
  const plugInto = (device: Device): Attachment => {
    const taken = used.get(device) ?? 0;
    used.set(device, taken + 1);
    // The last port is the device's own uplink. Once the rest are full, they are shared.
    return {
      deviceId: device.id,
      port: device.ports > 1 ? (taken % (device.ports - 1)) + 1 : null,
    };
  };

  const gateway = devices.find(({ kind }) => kind === 'gateway');
  const core = devices.find(({ kind }) => kind === 'switch');
  let nearest = core ?? gateway;
  for (const device of devices) {
    if (device.kind === 'gateway') continue;
    const parent = device.kind === 'ap' ? nearest : device === core ? gateway : core;
    if (parent) device.uplink ??= plugInto(parent);
    if (device.kind === 'switch') nearest = device;
  }

  const online = (kind: DeviceKind) =>
    devices.filter((device) => device.kind === kind && device.state === 'ONLINE');
  const candidates = { WIRED: online('switch'), WIRELESS: online('ap') };
  return (type, index) => {
    if (type === 'VPN' || type === 'TELEPORT') return null;
    const device = candidates[type][index % candidates[type].length] ?? devices[0];
    if (!device) return null;
    return type === 'WIRED' ? plugInto(device) : { deviceId: device.id, port: null };
  };
}

function buildUplinks(wan: SiteContents['wan'] = 'up', random: Random): Uplink[] {
  const primary = {
    id: random.uuid(),
    isp: random.pick(['Example Fibre', 'Example Cable', 'Example Broadband']),
    ip: `203.0.113.${random.integer(2, 250)}`,
    up: wan !== 'down' && wan !== 'backup',
    latencyMs: random.integer(4, 24),
  };
  const backup = {
    id: random.uuid(),
    isp: 'Example Mobile',
    ip: `198.51.100.${random.integer(2, 250)}`,
    up: true,
    latencyMs: random.integer(35, 70),
  };
  return wan === 'up' || wan === 'down'
    ? [primary]
    : [primary, { ...backup, up: wan !== 'no-backup' }];
}
