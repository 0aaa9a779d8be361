// A switch's port: whether it can be cycled, and what is on it.
import { boolean, number } from '../../../unifi/decode/fields.ts';
import { UnifiError } from '../../../util/errors.ts';
import type { SiteClient } from '../clients/clients.ts';
import { requireOnline, type SiteDevice, withDependants } from '../devices/devices.ts';
import type { Addressed } from '../site.ts';

export interface Port {
  device: Addressed<SiteDevice>;
  index: number;
  title: string;
}

/** Refuses a port that cannot be cycled, and tells whether it is its switch's uplink. */
export function checkPort({ device, index, title }: Port): boolean {
  requireOnline(device);
  const row = device.ports.find(({ port_idx }) => number(port_idx) === index) ?? {};
  if (boolean(row.port_poe) === false || row.poe_mode === 'off') {
    throw new UnifiError('unsupported', `There is no PoE power on ${title} to cycle.`, {
      hint: 'What is on it has a supply of its own, which someone on site must switch off and on.',
    });
  }
  return boolean(row.is_uplink) === true;
}

/** The clients and devices on the port itself, all devices behind it, and the clients of those. */
export function occupants({ device, index }: Port, devices: SiteDevice[], clients: SiteClient[]) {
  const isOnPort = (one: SiteDevice | SiteClient) =>
    one.uplinkMacAddress === device.macAddress && one.uplinkPortIdx === index;
  const powered = devices.filter(isOnPort);
  const behind = withDependants(powered, devices);
  const macs = new Set<unknown>(behind.flatMap(({ macAddress }) => macAddress ?? []));
  const served = clients.filter((one) => !isOnPort(one) && macs.has(one.uplinkMacAddress));
  return { plugged: clients.filter(isOnPort), powered, behind, served };
}

/**
 * A helpdesk token may cut off only access points and clients, so any other cycle is planned as
 * destructive. `behind` is undefined where the wiring is not known.
 */
export function tierOfCycle(isUplink: boolean, behind: SiteDevice[] | undefined) {
  const isHarmless = !isUplink && behind?.every(({ role }) => role === 'ap');
  return isHarmless ? {} : { tier: 'destructive' as const };
}
