// Reads the status of a console's sites in as few requests as possible.
import { hasCode, UnifiError } from '../util/errors.ts';
import type { JsonObject } from '../util/values.ts';
import { type ApiRouter, classicSitePath } from './api-router.ts';
import type { Capabilities, ConsoleApi } from './api.ts';
import { classicHealth, type ClassicHealth } from './decode/classic-health.ts';
import { classicDevice, classicSite } from './decode/classic.ts';
import { number, object } from './decode/fields.ts';
import { integrationDevice } from './decode/integration.ts';
import { deviceStatus, isConnected, isOffline } from './device-status.ts';
import { isAdopted } from './gateway.ts';
import {
  dueForRefresh,
  isFresh,
  refreshRoles,
  refreshWans,
  rememberedUplinks,
  withRoles,
} from './layout.ts';
import type { LinkCall } from './link.ts';
import type { Device, SiteIdentity, SiteStatus } from './model.ts';
import { inParallel } from './paging.ts';
import { orError } from './probe.ts';
import { hasTwoModes } from './role.ts';
import { UnreadableRows } from './rows.ts';
import { type SiteMemory } from './site-memory.ts';
import { isWanUnwell } from './wan.ts';

/** Up to this many sites, device lists are read even where the counts say that all is well. */
const FEW_SITES = 10;

/** Limits the memory that an absurd `totalCount` can cost. */
const MOST_STRAY_ROWS = 1000;

const NOTHING_KNOWN = classicHealth([]);

interface Reader {
  api: ConsoleApi;
  router: ApiRouter;
  capabilities: Capabilities;
}

interface Summary {
  site: SiteIdentity;
  health: ClassicHealth | undefined;
}

interface SiteCheck {
  site: SiteIdentity;
  health: ClassicHealth;
  memory: SiteMemory | undefined;
  /** Whether its WAN settings are read in this check. */
  wansDue: boolean;
}

/** Without `recall`, nothing is known of a site's configuration, and none of it is read. */
export async function readStatus(
  reader: Reader,
  wanted: (site: SiteIdentity) => boolean,
  recall?: (site: SiteIdentity) => SiteMemory,
) {
  const { router, capabilities } = reader;
  const summaries = await (capabilities.integration ? withExtras : classicSummaries)(reader);
  const chosen = summaries.filter(({ site }) => wanted(site));
  const trustCounts = chosen.length > FEW_SITES;
  const checks = await inParallel(chosen, async ({ site, health }): Promise<SiteCheck> => {
    health ??= await ownHealth(reader, site);
    return { site, health, memory: recall?.(site), wansDue: false };
  });
  markWansDue(checks);

  const statuses = await inParallel(checks, async (check) => {
    const status = await orError(router.link, siteStatus(reader, check, trustCounts));
    if (!(status instanceof UnifiError)) return status;
    const unreadable = status instanceof UnreadableRows;
    // With one site, or a console that has stopped answering, the failure is the console's.
    if (!unreadable && (summaries.length === 1 || isConsoleWide(status))) throw status;
    const failure = { code: status.code, message: status.message, unreadable };
    return { ...fromCounts(check.site, NOTHING_KNOWN), failure };
  });
  const sites = summaries.map(({ site }) => site);
  return { version: capabilities.networkVersion, sites, statuses };
}

function markWansDue(checks: SiteCheck[]): void {
  const candidates = checks.flatMap((check) => {
    const { health, memory } = check;
    if (!memory || health.wanPorts.length === 0) return [];
    const unwell = isWanUnwell({ ...health, uplinks: rememberedUplinks(health, memory) });
    return { check, memory, unwell };
  });
  for (const { check } of dueForRefresh(candidates)) check.wansDue = true;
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

function classicRows({ router, capabilities }: Reader, call: LinkCall) {
  return orError(router.link, router.classicRows(capabilities.platform, call));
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

async function siteStatus(reader: Reader, check: SiteCheck, trustCounts: boolean) {
  const { site, health, memory, wansDue } = check;
  site.gatewayMac ??= health.gatewayMac;
  const allConnected = trustCounts && health.devicesOffline === 0 && !health.unaccounted;
  const devices = allConnected
    ? undefined
    : await orError(reader.router.link, readDevices(reader, check));
  // If the device list is refused, the counts still give the site's status, though not which
  // devices are offline.
  const countsWillDo = health.devicesOffline !== null && !(devices instanceof UnreadableRows);
  if (devices instanceof UnifiError && (!countsWillDo || isConsoleWide(devices))) throw devices;

  const status = fromCounts(site, health);
  if (memory) {
    if (wansDue) await refreshWans(reader.api, site, memory);
    status.uplinks = rememberedUplinks(health, memory);
  }
  if (!Array.isArray(devices)) return status;
  status.clients ??= await countClients(reader, site);
  return { ...status, ...deviceStatus(devices, site) };
}

async function ownHealth(reader: Reader, site: SiteIdentity): Promise<ClassicHealth> {
  if (reader.capabilities.integration) return NOTHING_KNOWN;
  const path = `${classicSitePath(site)}/stat/health`;
  const rows = await classicRows(reader, { path, optional: true });
  return rows instanceof UnifiError ? NOTHING_KNOWN : classicHealth(rows);
}

/** Reads the light device list, and the full one too if a role or `disabled` is still uncertain. */
async function readDevices(reader: Reader, check: SiteCheck): Promise<Device[]> {
  const { api, capabilities } = reader;
  const { site, health, memory } = check;
  if (!memory || !capabilities.classic) return lightList(reader, site);

  // A check by API key can afford one more list, so when the WAN settings are due, read only the
  // full one.
  const needsFullList =
    Boolean(health.devicesOffline) || Boolean(health.devicesDisabled) || rolesExpired(memory);
  const fullFirst = capabilities.integration && check.wansDue && needsFullList;
  const full = fullFirst ? await refreshRoles(api, site, memory) : undefined;
  if (full) return full;

  const devices = await lightList(reader, site);
  if (!fullFirst && rolesUncertain(devices, health, memory)) await refreshRoles(api, site, memory);
  return withRoles(devices, memory);
}

const rolesExpired = ({ layout: { roles } }: SiteMemory) => roles !== undefined && !isFresh(roles);

function rolesUncertain(devices: Device[], health: ClassicHealth, memory: SiteMemory): boolean {
  if (rolesExpired(memory)) return true;
  // While the counts add up and show nothing offline, assume that devices last seen disabled still
  // are.
  const stored = health.devicesOffline === 0 && memory.layout.roles !== undefined;
  const known = (stored ? withRoles(devices, memory) : devices).filter(isAdopted);
  const enabled = known.filter(({ disabled }) => !disabled);
  const disabledCount = known.length - enabled.length;
  if ((health.devicesDisabled ?? 0) > disabledCount) return true;
  if (stored && disabledCount > 0 && (health.devicesTotal ?? 0) > enabled.length) return true;
  // Which devices are gateways decides whether the site is down, and by what MAC it is known.
  const gatewayMatters = enabled.some(isOffline) || (health.gatewayMac === null && !stored);
  return enabled.some(
    (device) =>
      (typeof device.disabled !== 'boolean' && !isConnected(device)) ||
      (device.role === 'gateway' && isOffline(device)) ||
      (hasTwoModes(device) && gatewayMatters),
  );
}

/** A row that is not an object counts as a device in an unknown state. */
async function lightList({ api, router, capabilities }: Reader, site: SiteIdentity) {
  if (!capabilities.integration) {
    const call = { path: `${classicSitePath(site)}/stat/device-basic` };
    const rows = await orError(router.link, router.classicList(capabilities.platform, call));
    if (!(rows instanceof UnifiError)) return rows.map((row) => classicDevice(object(row)));
    if (rows.code !== 'not_found' && rows.code !== 'api_error') throw rows;
  }
  const { data, totalCount } = await api.devices(site);
  const unread = Math.min(totalCount - data.length, MOST_STRAY_ROWS);
  return [...data, ...Array.from({ length: unread }, () => integrationDevice({}))];
}

async function countClients({ api, router, capabilities }: Reader, site: SiteIdentity) {
  if (!capabilities.integration) return null;
  const call = { path: `${await api.sitePath(site)}/clients`, query: { limit: 1 }, optional: true };
  const page = await orError(
    router.link,
    router.integration(capabilities.platform, 'network', call),
  );
  return page instanceof UnifiError ? null : number(object(page.json).totalCount);
}

function fromCounts(site: SiteIdentity, health: ClassicHealth): SiteStatus {
  const { devicesDisabled, unaccounted, gatewayMac, ...reported } = health;
  const offlineDevices = health.devicesOffline === 0 ? [] : null;
  return { site, ...reported, offlineDevices, unknownDevices: [], gatewayOffline: false };
}
