// What follows from the state, for the views of every API to agree on.
import type { Account, Client, Console, Device, Fleet, Site, Uplink } from './types.ts';

export const bareMac = (mac: string) => mac.replaceAll(':', '').toUpperCase();

/** The classic API's `_id` for an object with this UUID. */
export const legacyId = (uuid: string) => uuid.replaceAll('-', '').slice(0, 24);

export const iso = (time: number) => `${new Date(time).toISOString().slice(0, 19)}Z`;

export const seconds = (milliseconds: number) => Math.floor(milliseconds / 1000);

/** Firmware without its build number, as the official APIs give it. */
export const release = (firmware: string) => firmware.split('.').slice(0, 3).join('.');

export const atLeast = (version: string, least: string) =>
  version.localeCompare(least, 'en', { numeric: true }) >= 0;

export const isAdopted = (device: Device) => device.state !== 'PENDING_ADOPTION';

/** Whether UniFi's own status and counts include it. */
export const isCounted = (device: Device) => isAdopted(device) && !device.disabled;

export const isDown = ({ state }: Device) =>
  state === 'OFFLINE' || state === 'CONNECTION_INTERRUPTED' || state === 'ISOLATED';

export const gatewayOf = (site: Site) => site.devices.find(({ kind }) => kind === 'gateway');

export const connectedClients = (site: Site): Client[] =>
  site.clients.filter((client) => client.connected && !client.blocked);

const wanKey = (port: number) => (port === 1 ? 'WAN' : `WAN${port}`);

/** The site's uplinks under their vendor names. None is up while the gateway is down. */
export function uplinksOf(site: Site): (Uplink & { key: string; active: boolean })[] {
  const gateway = gatewayOf(site);
  if (!gateway) return [];
  const active = isDown(gateway) ? undefined : site.uplinks.find(({ up }) => up);
  return site.uplinks.map((uplink, index) => ({
    ...uplink,
    key: wanKey(uplink.port ?? index + 1),
    up: uplink.up && !isDown(gateway),
    active: uplink === active,
  }));
}

/** Statistics for each WAN port. A port that has never had a line is listed all the same. */
export function byWanPort(site: Site, spare: object, view: (uplink: Uplink) => object) {
  const ports = new Map([
    ['WAN', spare],
    ['WAN2', spare],
  ]);
  for (const uplink of uplinksOf(site)) {
    if (uplink.up || !uplink.shownWhenDown) ports.set(uplink.key, view(uplink));
    else if (uplink.shownWhenDown === 'spare') ports.set(uplink.key, spare);
    else ports.delete(uplink.key);
  }
  return Object.fromEntries(ports);
}

/** The numbers of a device's ports that have a live cable in them. */
export function livePorts(site: Site, device: Device): Set<number> {
  const ports = new Set<number>();
  if (isDown(device) || device.ports === 0) return ports;
  const neighbours = [...site.devices.filter((other) => !isDown(other)), ...connectedClients(site)];
  for (const { uplink } of neighbours) {
    if (uplink?.deviceId === device.id && uplink.port !== null) ports.add(uplink.port);
  }
  return device.uplink ? ports.add(device.ports) : ports;
}

export const portNumbers = (device: Device) =>
  Array.from({ length: device.ports }, (_, index) => index + 1);

/** A steady made-up reading, such as a signal strength, for the thing with this UUID. */
export const reading = (uuid: string, least: number, most: number) =>
  least + (Number.parseInt(uuid.slice(0, 6), 16) % (most - least + 1));

export function consolesOf(fleet: Fleet, account: Account): Console[] {
  const names = new Set(account.consoles);
  return fleet.consoles.filter(({ name }) => names.has(name));
}
