// Site Manager's rows. `reportedState`, `meta` and `statistics` vary by firmware.
import type { JsonObject } from '../../util/values.ts';
import type { CloudDevice, CloudSite } from '../api.ts';
import { isDowngrade } from '../firmware.ts';
import type { Host, Uplink, WanPort } from '../model.ts';
import { roleOf } from '../role.ts';
import { uplinksAmong } from '../wan.ts';
import { boolean, isoTime, mac, number, object, objects, sum, text, texts } from './fields.ts';

export function cloudHost(row: JsonObject): Host | null {
  const id = text(row.id);
  if (!id) return null;
  const reported = object(row.reportedState);
  const hardware = object(reported.hardware);
  const state = text(reported.state);
  const controllers = objects(reported.controllers).filter((app) => app.isInstalled !== false);
  const named = texts(
    controllers.length > 0 ? controllers.map((app) => app.name) : object(row.userData).controllers,
  );
  const selfHosted = row.type === 'network-server';
  const network = selfHosted ? reported : controllers.find((app) => app.name === 'network');
  const applications = selfHosted ? ['network'] : named;
  return {
    id,
    name: text(reported.name) ?? text(reported.hostname) ?? text(hardware.name) ?? id,
    // A console's id starts with its MAC.
    mac: mac(reported.mac) ?? mac(hardware.mac) ?? mac(/^([0-9A-F]{12})[0-9A-F]+:/.exec(id)?.[1]),
    online: state === null ? null : state.toLowerCase() === 'connected',
    stateChangedAt: isoTime(row.lastConnectionStateChange),
    osVersion: selfHosted ? null : (text(hardware.firmwareVersion) ?? text(reported.version)),
    networkVersion: text(network?.version),
    applications: applications.length > 0 ? applications : null,
    raw: row,
  };
}

export function cloudSite(row: JsonObject): CloudSite | null {
  const meta = object(row.meta);
  const hostId = text(row.hostId);
  const legacyId = text(row.siteId);
  const shortName = text(meta.name) ?? legacyId;
  if (!hostId || !shortName) return null;

  const statistics = object(row.statistics);
  const counts = object(statistics.counts);
  const gateways = number(counts.gatewayDevice) ?? 0;
  const name = text(meta.desc) ?? shortName;
  // Newer firmware lists each port under `wans`; older gives one provider and one figure.
  const wanPorts = Object.entries(object(statistics.wans)).map(([port, link]) =>
    wanPort(port, object(link)),
  );
  const links =
    wanPorts.length > 0
      ? uplinksAmong({ wanUp: null, wanPorts, connection: null })
      : soleUplink(statistics, gateways > 0);
  const known = links.map(({ up }) => up);
  const allDown = known.length > 0 && known.every((up) => up === false);
  return {
    hostId,
    raw: row,
    status: {
      site: { shortName, name, uuid: null, legacyId, gatewayMac: mac(meta.gatewayMac) },
      devicesTotal: number(counts.totalDevice),
      devicesOffline: number(counts.offlineDevice),
      offlineDevices: null,
      unknownDevices: [],
      gatewayOffline: gateways > 0 && (number(counts.offlineGatewayDevice) ?? 0) >= gateways,
      clients: sum([counts.wifiClient, counts.wiredClient]),
      wanUp: known.includes(true) || (allDown ? false : null),
      uplinks: links,
      wanPorts,
      connection: null,
      tunnels: null,
    },
  };
}

function soleUplink(statistics: JsonObject, hasGateway: boolean): Uplink[] {
  const { wanUptime } = object(statistics.percentages);
  return hasGateway ? [uplink('WAN', { wanUptime, ispInfo: statistics.ispInfo })] : [];
}

/** A spare WAN port with nothing in it has never had a provider, an address or any uptime. */
function wanPort(name: string, link: JsonObject): WanPort {
  const port = uplink(name, link);
  return { ...port, hasWorked: Boolean(port.isp ?? port.ip ?? port.availabilityPercent) };
}

function uplink(name: string, link: JsonObject): Uplink {
  const availabilityPercent = number(link.wanUptime);
  // An average shows the link's current state only if it is 100% or 0%.
  const always = availabilityPercent === 100 || availabilityPercent === 0;
  return {
    name,
    up: boolean(link.portUp) === false ? false : always ? availabilityPercent === 100 : null,
    active: null,
    isp: text(object(link.ispInfo).name),
    ip: text(link.externalIp),
    latencyMs: null,
    availabilityPercent,
  };
}

const UPDATABLE = new Map<unknown, boolean>([
  ['upToDate', false],
  ['updateAvailable', true],
]);

/** The devices in one host's group. */
export function cloudDevices(group: JsonObject): CloudDevice[] {
  const hostId = text(group.hostId);
  if (!hostId) return [];
  return objects(group.devices).map((raw) => {
    const offered = text(raw.updateAvailable);
    const state = text(raw.status)?.replace(/([a-z])([A-Z])/g, '$1_$2');
    const device = {
      id: text(raw.id),
      name: text(raw.name),
      model: text(raw.model),
      macAddress: mac(raw.mac),
      ipAddress: text(raw.ip),
      state: state?.toUpperCase() ?? null,
      firmwareVersion: text(raw.version),
      firmwareUpdatable: offered
        ? !isDowngrade(text(raw.version), offered)
        : (UPDATABLE.get(raw.firmwareStatus) ?? null),
      features: [],
      role: roleOf({ model: text(raw.shortname) ?? text(raw.model) }),
      availableFirmwareVersion: offered,
      productLine: text(raw.productLine),
      isConsole: boolean(raw.isConsole),
      adopted: boolean(raw.isManaged),
    };
    return { hostId, hostName: text(group.hostName), device, raw };
  });
}
