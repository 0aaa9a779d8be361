// A site's devices as the classic API has them, with their uplinks and the firmware on offer.
import * as z from 'zod';
import type { SiteContext } from '../../../tool/context.ts';
import type { ExpectedOutage } from '../../../tool/plan.ts';
import { dropsClients, type PlanWarning } from '../../../tool/warnings.ts';
import { classicDevice } from '../../../unifi/decode/classic.ts';
import { boolean, objects, text } from '../../../unifi/decode/fields.ts';
import { Topology } from '../../../unifi/topology.ts';
import { listed } from '../../../util/choose.ts';
import { UnifiError } from '../../../util/errors.ts';
import type { JsonObject } from '../../../util/values.ts';
import { type Addressed, chooseAddressed, labelOf, siteRows } from '../site.ts';

export const deviceInput = z.string().trim().min(1).describe('The device: its name, MAC, IP or id');

const decode = (row: JsonObject) => ({
  ...classicDevice(row),
  availableFirmwareVersion: text(row.upgrade_to_firmware),
  /** Unlike `firmwareUpdatable`, this is true for an offer of older firmware too. */
  hasFirmwareOffer: boolean(row.upgradable) === true,
  locating: boolean(row.locating),
  ports: objects(row.port_table),
});

export type SiteDevice = ReturnType<typeof decode> & JsonObject;

export const siteDevices = async (context: SiteContext): Promise<SiteDevice[]> =>
  (await siteRows(context, '/stat/device')).map(decode);

export const findDevice = async (context: SiteContext, query: string) =>
  chooseAddressed(context, 'device', await siteDevices(context), query);

export async function rereadDevice(context: SiteContext, mac: string): Promise<SiteDevice> {
  const [row = {}] = await siteRows(context, `/stat/device/${mac}`);
  return decode(row);
}

export const stateOf = ({ state }: SiteDevice) =>
  (state ?? 'in an unknown state').toLowerCase().replaceAll('_', ' ');

export function requireOnline(device: Addressed<SiteDevice>): void {
  // A device on firmware that its controller dislikes is connected, and most in need of an upgrade.
  if (device.state === 'ONLINE' || device.state === 'FIRMWARE_MISMATCH') return;
  throw new UnifiError(
    'conflict',
    `${device.label} is ${stateOf(device)}, so it takes no commands.`,
    {
      hint: 'Try again once `unifi device list` shows it online.',
    },
  );
}

/** These devices, and all that reach the network through any of them. */
export function withDependants(first: SiteDevice[], all: SiteDevice[]): SiteDevice[] {
  const topology = new Topology(all);
  // `first` may come from another reading of the list, so its devices are found again by MAC.
  const behind = first.flatMap((one) =>
    topology.dependants(topology.withMac(one.macAddress) ?? one),
  );
  return [...new Set([...first, ...behind])];
}

/** For a plan that takes these devices offline. A gateway takes its whole site. */
export function outageOf(devices: SiteDevice[], seconds: number): ExpectedOutage {
  if (devices.some(({ role }) => role === 'gateway')) return { devices: [undefined], seconds };
  const known = devices.flatMap(({ macAddress: mac, name }) => (mac ? { mac, name } : []));
  return { devices: known, seconds };
}

/** What goes down while a device restarts. */
export function outageWarnings(device: Addressed<SiteDevice>, all: SiteDevice[]): PlanWarning[] {
  if (device.role === 'gateway') {
    return [
      `${device.label} is the gateway. The site goes offline while it restarts, and so may the way to this controller.`,
    ];
  }
  const behind = withDependants([device], all).slice(1).map(labelOf);
  if (behind.length === 0) return [];
  return [dropsClients(`These are cut off while ${device.label} restarts: ${listed(behind)}.`)];
}
