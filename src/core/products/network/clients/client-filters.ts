// The filters of `client list` that we apply ourselves, since the controller has none like them.
import * as z from 'zod';
import type { SiteContext } from '../../../tool/context.ts';
import { nameKey } from '../../../util/nearest.ts';
import { chooseDevice } from '../devices/device-names.ts';
import { bandInput } from '../radios/band-input.ts';
import type { SiteClient } from './clients.ts';

const name = (description: string) => z.string().trim().min(1).optional().describe(description);
const figure = (description: string) => z.number().nonnegative().optional().describe(description);

export const clientFilters = {
  type: z.enum(['wired', 'wireless', 'vpn', 'teleport']).optional().describe('Only this kind'),
  device_id: name('Only those on this access point or switch: its name or MAC'),
  port: z.int().positive().optional().describe('Only those on a switch port with this number'),
  ssid: name('Only those on this Wi-Fi network'),
  network: name('Only those on the network with this name'),
  band: bandInput.optional(),
  signal_below: z.number().optional().describe('Only a signal weaker than this, such as -70 dBm'),
  rate_below: figure('Only a link to the client slower than this, in Mbit/s'),
  retries_above: figure('Only a share of retries above this percentage'),
  traffic_above: figure('Only traffic now above this, in Mbit/s'),
};

type ClientFilters = z.output<z.ZodObject<typeof clientFilters>>;
type FilterName = keyof ClientFilters;

export const filtersGiven = (input: ClientFilters) =>
  (Object.keys(clientFilters) as FilterName[]).filter((filter) => input[filter] !== undefined);

/** A client whose figure is unknown matches no filter on that figure. */
export async function matcherOf(filters: ClientFilters, context: SiteContext) {
  const { type, device_id, port, ssid = '', network = '', band, signal_below = 0 } = filters;
  const { rate_below = 0, retries_above = 0, traffic_above = 0 } = filters;
  const device = device_id === undefined ? undefined : await chooseDevice(context, device_id);
  const isNamed = (actual: string | null, wanted: string) =>
    nameKey(actual ?? '') === nameKey(wanted);

  const tests: Record<FilterName, (client: SiteClient) => boolean> = {
    type: (client) => client.type?.toLowerCase() === type,
    device_id: (client) => client.uplinkMacAddress === device?.macAddress,
    port: (client) => client.uplinkPortIdx === port,
    ssid: (client) => isNamed(client.ssid, ssid),
    network: (client) => isNamed(client.networkName, network),
    band: (client) => client.band === band,
    // People say "below 70" for -70 dBm.
    signal_below: (client) => (client.signalDbm ?? Infinity) < -Math.abs(signal_below),
    rate_below: (client) => (client.downloadLinkMbps ?? Infinity) < rate_below,
    retries_above: (client) => (client.retryPercent ?? 0) > retries_above,
    traffic_above: (client) => (client.trafficMbps ?? 0) > traffic_above,
  };
  const given = filtersGiven(filters);
  return (client: SiteClient) => given.every((filter) => tests[filter](client));
}
