// The status of a console's sites, in as few requests as give the whole story.
import { hasCode, UnifiError } from '../errors.ts';
import type { JsonObject } from '../values.ts';
import type { Capabilities, ConsoleApi } from './api.ts';
import { classicDevice, classicHealth, classicSite, type ClassicHealth } from './decode/classic.ts';
import { number, object } from './decode/fields.ts';
import { isAdopted, isGateway } from './gateway.ts';
import type { Call } from './link.ts';
import type { Device, SiteIdentity, SiteStatus } from './model.ts';
import { inParallel } from './paging.ts';
import { orError } from './probe.ts';
import { classicSitePath, type WaysIn } from './ways-in.ts';

const OFFLINE = new Set(['OFFLINE', 'CONNECTION_INTERRUPTED', 'ISOLATED', 'INFORM_ERROR']);
/** Up to this many sites, a key's device lists are read even where the counts say all is well. */
const FEW_SITES = 10;

const NOTHING_KNOWN = classicHealth([]);

interface Reader {
  api: ConsoleApi;
  ways: WaysIn;
  capabilities: Capabilities;
}

interface Summary {
  site: SiteIdentity;
  health: ClassicHealth | undefined;
}

export async function readStatus(reader: Reader, wanted: (site: SiteIdentity) => boolean) {
  const { ways, capabilities } = reader;
  const summaries = await (capabilities.integration ? withExtras : classicSummaries)(reader);
  const chosen = summaries.filter(({ site }) => wanted(site));
  const trustCounts = capabilities.integration ? chosen.length > FEW_SITES : summaries.length > 1;

  const statuses = await inParallel(chosen, async (summary) => {
    const status = await orError(ways.link, siteStatus(reader, summary, trustCounts));
    if (!(status instanceof UnifiError)) return status;
    // With one site, or a console that has stopped answering, the failure is the console's.
    if (summaries.length === 1 || isConsoleWide(status)) throw status;
    const failure = { code: status.code, message: status.message };
    return { ...fromCounts(summary.site, NOTHING_KNOWN), failure };
  });
  const sites = summaries.map(({ site }) => site);
  return { version: capabilities.networkVersion, sites, statuses };
}

function isConsoleWide(error: UnifiError): boolean {
  return hasCode(error, 'unreachable', 'timeout', 'certificate', 'auth', 'console_offline');
}

function summarise(rows: JsonObject[]): Summary[] {
  return rows.flatMap((row) => {
    const site = classicSite(row);
    if (!site) return [];
    const health = Array.isArray(row.health) ? classicHealth(row.health) : undefined;
    return { site: { ...site, gatewayMac: health?.gatewayMac ?? null }, health };
  });
}

function classicRows({ ways, capabilities }: Reader, call: Call) {
  return orError(ways.link, ways.classicRows(capabilities.platform, call));
}

async function classicSummaries(reader: Reader): Promise<Summary[]> {
  const rows = await classicRows(reader, { path: '/api/stat/sites' });
  if (!(rows instanceof UnifiError)) return summarise(rows);
  if (!['not_found', 'forbidden', 'api_error'].includes(rows.code)) throw rows;
  return (await reader.api.sites()).map((site) => ({ site: { ...site }, health: undefined }));
}

/** The Integration API's sites, with the WAN state and counts that only the classic API has. */
async function withExtras(reader: Reader): Promise<Summary[]> {
  const sites = await reader.api.sites();
  const rows = reader.capabilities.classic
    ? await classicRows(reader, { path: '/api/stat/sites', optional: true })
    : [];
  const extras = new Map(
    summarise(rows instanceof UnifiError ? [] : rows).map((extra) => [extra.site.shortName, extra]),
  );
  return sites.map((site) => {
    const extra = extras.get(site.shortName);
    const { legacyId, gatewayMac } = extra?.site ?? site;
    return { site: { ...site, legacyId, gatewayMac }, health: extra?.health };
  });
}

async function siteStatus(reader: Reader, summary: Summary, trustCounts: boolean) {
  const { site } = summary;
  const health = summary.health ?? (await ownHealth(reader, site));
  const counted = fromCounts(site, health);
  site.gatewayMac ??= health.gatewayMac;
  if (trustCounts && health.devicesOffline === 0) return counted;

  const devices = await orError(reader.ways.link, readDevices(reader, site));
  if (devices instanceof UnifiError) {
    // The counts still tell how the site is, though not which devices.
    if (health.devicesOffline !== null && !isConsoleWide(devices)) return counted;
    throw devices;
  }
  const status = { ...counted, ...fromDevices(devices, site) };
  status.clients ??= await countClients(reader, site);
  return status;
}

async function ownHealth(reader: Reader, site: SiteIdentity): Promise<ClassicHealth> {
  if (reader.capabilities.integration) return NOTHING_KNOWN;
  const path = `${classicSitePath(site)}/stat/health`;
  const rows = await classicRows(reader, { path, optional: true });
  return rows instanceof UnifiError ? NOTHING_KNOWN : classicHealth(rows);
}

async function readDevices(reader: Reader, site: SiteIdentity): Promise<Device[]> {
  if (!reader.capabilities.integration) {
    const light = await classicRows(reader, { path: `${classicSitePath(site)}/stat/device-basic` });
    if (!(light instanceof UnifiError)) return light.map(classicDevice);
    if (light.code !== 'not_found' && light.code !== 'api_error') throw light;
  }
  return (await reader.api.devices(site)).data;
}

async function countClients({ api, ways, capabilities }: Reader, site: SiteIdentity) {
  if (!capabilities.integration) return null;
  const call = { path: `${await api.sitePath(site)}/clients`, query: { limit: 1 }, optional: true };
  const page = await orError(ways.link, ways.integration(capabilities.platform, 'network', call));
  return page instanceof UnifiError ? null : number(object(page.json).totalCount);
}

function fromCounts(site: SiteIdentity, health: ClassicHealth): SiteStatus {
  const { devicesTotal, devicesOffline, clients, wanUp, uplinks } = health;
  const offlineDevices = devicesOffline === 0 ? [] : null;
  const gatewayOffline = false;
  return {
    site,
    devicesTotal,
    devicesOffline,
    offlineDevices,
    gatewayOffline,
    clients,
    wanUp,
    uplinks,
  };
}

/** Also notes the gateway's MAC on the site. */
function fromDevices(devices: Device[], site: SiteIdentity) {
  const isOffline = ({ state }: Device) => OFFLINE.has(state ?? '');
  const routes = (device: Device) =>
    isGateway(device) || (device.macAddress !== null && device.macAddress === site.gatewayMac);

  const adopted = devices.filter(isAdopted);
  const offline = adopted.filter(isOffline);
  const gateways = adopted.filter(routes);
  site.gatewayMac ??= gateways[0]?.macAddress ?? null;
  return {
    devicesTotal: adopted.length,
    devicesOffline: offline.length,
    offlineDevices: offline.map((device) => ({
      name: device.name ?? device.macAddress ?? device.model ?? 'unnamed',
      mac: device.macAddress,
      gateway: routes(device),
    })),
    gatewayOffline: gateways.length > 0 && gateways.every(isOffline),
  };
}
