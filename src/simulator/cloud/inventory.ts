import { Refusal } from '../server/messages.ts';
import {
  bareMac,
  byWanPort,
  connectedClients,
  consolesOf,
  gatewayOf,
  isAdopted,
  isCounted,
  isDown,
  iso,
  reading,
  release,
  uplinksOf,
} from '../state/facts.ts';
import type { Console, Device, DeviceKind, Site } from '../state/types.ts';
import { type CloudContext, type CloudModule, envelope, siteManager } from './context.ts';
import { page, PAGED, timestamp } from './parameters.ts';

const HOUR = 3_600_000;

function reportedState(console: Console) {
  const { name, displayName, faults, networkVersion, osVersion, model } = console;
  const common = {
    name: displayName,
    hostname: name,
    state: faults.offline ? 'disconnected' : 'connected',
  };
  if (console.kind === 'self-hosted') return { ...common, version: networkVersion };
  const mac = bareMac(console.mac);
  return {
    ...common,
    mac,
    version: osVersion,
    hardware: { shortname: model, firmwareVersion: osVersion, mac },
    controllers: console.applications.map((application) => ({
      name: application,
      isInstalled: true,
      isRunning: true,
      ...(application === 'network' && { version: networkVersion }),
    })),
  };
}

function hostView(console: Console) {
  const { hardwareId, createdAt, faults, applications } = console;
  const unifiOs = console.kind === 'unifi-os';
  const hoursInState = faults.offline ? 3 : reading(hardwareId, 48, 900);
  const role = faults.forbidden ? 'admin' : 'owner';
  return {
    id: console.hostId,
    hardwareId,
    type: unifiOs ? 'console' : 'network-server',
    ipAddress: console.sites[0]?.uplinks[0]?.ip ?? '203.0.113.1',
    owner: !faults.forbidden,
    isBlocked: false,
    registrationTime: iso(createdAt - reading(hardwareId, 2400, 20_000) * HOUR),
    lastConnectionStateChange: iso(createdAt - hoursInState * HOUR),
    latestBackupTime: iso(createdAt - reading(hardwareId, 4, 160) * HOUR),
    userData: unifiOs ? { controllers: applications, role, status: 'ACTIVE' } : null,
    reportedState: reportedState(console),
  };
}

const SEEDED_NETWORKS = 3;
const SEEDED_WIFI = 2;

/** Counts without seeding, which for every site of a large account would be slow. */
function configured({ slots }: Site, name: string, seeded: number): number {
  const things = slots[name];
  return Array.isArray(things) ? things.length : seeded;
}

function counts(site: Site) {
  const devices = site.devices.filter(isCounted);
  const down = devices.filter(isDown);
  const clients = connectedClients(site);
  const count = (among: Device[], kind: DeviceKind) =>
    among.filter((device) => device.kind === kind).length;
  return {
    criticalNotification: 0,
    totalDevice: devices.length,
    gatewayDevice: count(devices, 'gateway'),
    wifiDevice: count(devices, 'ap'),
    wiredDevice: count(devices, 'switch'),
    offlineDevice: down.length,
    offlineGatewayDevice: count(down, 'gateway'),
    offlineWifiDevice: count(down, 'ap'),
    offlineWiredDevice: count(down, 'switch'),
    pendingUpdateDevice: devices.filter(({ upgradeTo }) => upgradeTo !== null).length,
    wifiClient: clients.filter(({ type }) => type === 'WIRELESS').length,
    wiredClient: clients.filter(({ type }) => type === 'WIRED').length,
    guestClient: clients.filter(({ guest }) => guest).length,
    lanConfiguration: configured(site, 'networks', SEEDED_NETWORKS),
    wifiConfiguration: configured(site, 'wifi', SEEDED_WIFI),
    wanConfiguration: site.uplinks.length,
  };
}

function internetStatistics(site: Site) {
  const uplinks = uplinksOf(site);
  const active = uplinks.find((uplink) => uplink.active);
  const ispInfo = (name?: string) => name && { name, organization: name };
  const outage = { index: Math.floor(Date.now() / 300_000), wanDowntime: true };
  return {
    internetIssues: active ? [] : [outage],
    ispInfo: ispInfo((active ?? uplinks[0])?.isp),
    percentages: { wanUptime: active ? 100 : 0 },
    wans: byWanPort(site, { portUp: false, wanUptime: 0 }, ({ up, ip, isp }) => ({
      ispInfo: ispInfo(isp),
      wanUptime: up ? 100 : 0,
      ...(up && { externalIp: ip }),
    })),
  };
}

function siteView({ console, site }: { console: Console; site: Site }) {
  const gateway = gatewayOf(site);
  const { name, shortName, timezone } = site;
  return {
    siteId: site.legacyId,
    hostId: console.hostId,
    meta: { desc: name, name: shortName, timezone, gatewayMac: gateway?.mac },
    statistics: {
      counts: counts(site),
      ...(gateway && { gateway: { shortname: gateway.modelCode }, ...internetStatistics(site) }),
    },
    permission: 'admin',
    isOwner: !console.faults.forbidden,
  };
}

function deviceView(console: Console, device: Device) {
  const offline = isDown(device) || console.faults.offline;
  return {
    id: bareMac(device.mac),
    mac: bareMac(device.mac),
    name: device.name,
    model: device.model,
    shortname: device.modelCode,
    ip: device.ip,
    productLine: 'network',
    status: offline ? 'offline' : 'online',
    version: release(device.firmware),
    firmwareStatus: device.upgradeTo === null ? 'upToDate' : 'updateAvailable',
    updateAvailable: device.upgradeTo && release(device.upgradeTo),
    isConsole: device.mac === console.mac,
    isManaged: isAdopted(device),
    startupTime: offline ? null : iso(device.startedAt),
    adoptionTime: null,
    note: null,
  };
}

/** Devices come by host, with nothing to tell which site each is in. */
const deviceGroup = (console: Console) => ({
  hostId: console.hostId,
  hostName: console.displayName,
  devices: console.sites.flatMap((site) => site.devices.map((one) => deviceView(console, one))),
  updatedAt: iso(Date.now()),
});

export const sitesOf = ({ fleet, account }: CloudContext) =>
  consolesOf(fleet, account).flatMap((console) => console.sites.map((site) => ({ console, site })));

export const inventory: CloudModule = {
  api: siteManager,
  routes: [
    {
      on: 'GET /v1/hosts',
      query: PAGED,
      handle: (call) => page(call, consolesOf(call.fleet, call.account), hostView),
    },
    {
      on: 'GET /v1/hosts/{id}',
      handle: ({ fleet, account, param }) => {
        const id = param('id');
        const console = consolesOf(fleet, account).find(({ hostId }) => hostId === id);
        if (!console) throw new Refusal(404, `thing not found: ${id}`, 'NOT_FOUND');
        return envelope(hostView(console));
      },
    },
    { on: 'GET /v1/sites', query: PAGED, handle: (call) => page(call, sitesOf(call), siteView) },
    {
      on: 'GET /v1/devices',
      query: [...PAGED, 'hostIds[]', 'time'],
      handle: (call) => {
        timestamp(call.query.get('time'), 'time');
        const wanted = call.query.getAll('hostIds[]');
        const consoles = consolesOf(call.fleet, call.account).filter(
          ({ hostId }) => wanted.length === 0 || wanted.includes(hostId),
        );
        return page(call, consoles, deviceGroup);
      },
    },
  ],
};
