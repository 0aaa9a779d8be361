// What the official lists leave out, taken from the classic API where that is open.
import { hasCode } from '../util/errors.ts';
import type { JsonObject } from '../util/values.ts';
import { classicSitePath } from './api-router.ts';
import type { ConsoleApi } from './api.ts';
import { classicClient, classicDevice } from './decode/classic.ts';
import { type DeviceStats, deviceStatsOf } from './decode/device-stats.ts';
import { boolean, object, objects, text } from './decode/fields.ts';
import { integrationDevice } from './decode/integration.ts';
import { apiPath } from './envelope.ts';
import { isAdopted } from './gateway.ts';
import type { Client, Device, SiteIdentity } from './model.ts';
import { inParallel } from './paging.ts';
import { hasTwoModes } from './role.ts';
import { readDepartedClients, readStations } from './stations.ts';

/** Undefined where the classic API is closed to this credential, lacks the path, or fails on it. */
async function classicRowsIfOpen(api: ConsoleApi, path: string): Promise<JsonObject[] | undefined> {
  if (!(await api.capabilities()).classic) return undefined;
  return api.classic.rows({ path }).catch(ifRefused);
}

function ifRefused(error: unknown): undefined {
  if (!hasCode(error, 'auth', 'forbidden', 'not_found', 'api_error', 'unavailable')) throw error;
}

/**
 * The official list does not say which mode an Express is in, that a device which is not online has
 * been disabled, or that an update is a downgrade. Where it has such a device, the classic API is asked.
 */
export async function withClassicRoles(api: ConsoleApi, site: SiteIdentity, devices: Device[]) {
  const inDoubt = devices.some(
    (device) => hasTwoModes(device) || device.state !== 'ONLINE' || device.firmwareUpdatable,
  );
  const detailed = inDoubt ? await devicesWithPorts(api, site) : undefined;
  const byMac = new Map(detailed?.map((device) => [device.macAddress, device]));
  byMac.delete(null);
  return devices.map((device): Device => {
    const known = byMac.get(device.macAddress);
    if (!known) return device;
    const firmwareUpdatable = device.firmwareUpdatable && (known.firmwareUpdatable ?? true);
    return { ...device, role: known.role, disabled: known.disabled ?? false, firmwareUpdatable };
  });
}

/** A site's devices with their firmware, which Network 9 leaves out of its official list. */
export async function devicesWithFirmware(api: ConsoleApi, site: SiteIdentity): Promise<Device[]> {
  const devices = await withClassicRoles(api, site, (await api.devices(site)).data);
  const told = devices.length === 0 || devices.some((device) => device.firmwareVersion !== null);
  if (told || !(await api.capabilities()).integration) return devices;

  const rows = await classicRowsIfOpen(api, `${classicSitePath(site)}/stat/device`);
  const byMac = new Map(rows?.map(classicDevice).map((device) => [device.macAddress, device]));
  const detailsOf = async (device: Device) => {
    if (device.id === null) return device;
    const path = (await api.sitePath(site)) + apiPath`/devices/${device.id}`;
    return integrationDevice(object(await api.integration().request({ path }).catch(ifRefused)));
  };
  return inParallel(devices, async (device) => {
    const { firmwareVersion, firmwareUpdatable } =
      byMac.get(device.macAddress) ?? (await detailsOf(device));
    return { ...device, firmwareVersion, firmwareUpdatable };
  });
}

/** A site's clients, with their switch ports where those can be had. */
export async function clientsWithPorts(api: ConsoleApi, site: SiteIdentity): Promise<Client[]> {
  const { integration, classic } = await api.capabilities();
  const rows =
    integration && classic ? await readStations(api.classic, site).catch(ifRefused) : undefined;
  return rows?.map(classicClient) ?? (await api.clients(site)).data;
}

/** The clients that have left since then. Only the classic API knows of any. */
export async function departedSince(
  api: ConsoleApi,
  site: SiteIdentity,
  connected: Client[],
  since: Date,
): Promise<Client[]> {
  if (!(await api.capabilities()).classic) return [];
  return (await readDepartedClients(api.classic, site, connected, since).catch(ifRefused)) ?? [];
}

/** A site's devices with what each is plugged into, where the official list is all that was read. */
export async function devicesWithPorts(
  api: ConsoleApi,
  site: SiteIdentity,
): Promise<Device[] | undefined> {
  if (!(await api.capabilities()).integration) return undefined;
  const rows = await classicRowsIfOpen(api, `${classicSitePath(site)}/stat/device`);
  return rows?.map(classicDevice);
}

/** Leaves out devices that are disabled or not adopted, as health does. */
export async function deviceStats(api: ConsoleApi, site: SiteIdentity): Promise<DeviceStats[]> {
  const rows = await classicRowsIfOpen(api, `${classicSitePath(site)}/stat/device`);
  const devices = rows?.map(classicDevice) ?? (await api.devices(site)).data;
  return devices.flatMap((device, index) =>
    isAdopted(device) && !device.disabled ? deviceStatsOf(device, rows?.[index]) : [],
  );
}

export async function consoleVersions(api: ConsoleApi, site: SiteIdentity) {
  const { networkVersion } = await api.capabilities();
  const [info] = (await classicRowsIfOpen(api, `${classicSitePath(site)}/stat/sysinfo`)) ?? [];
  return {
    network: text(info?.version) ?? networkVersion,
    os: text(info?.console_display_version),
  };
}

/** Only these fields leave here: the rows also hold password hashes. */
export async function consoleAdmins(api: ConsoleApi) {
  const rows = await api.classic.rows({ path: '/api/stat/admin' });
  return rows.map((row) => ({
    name: text(row.name),
    email: text(row.email),
    everywhere: boolean(row.is_super) === true,
    roles: objects(row.roles).map((role) => ({
      shortName: text(role.site_name),
      siteName: text(role.site_desc),
      role: text(role.role),
    })),
  }));
}
