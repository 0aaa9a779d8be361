// Every client that a site knows, since one that is blocked or has hung is not connected.
import { networkInterfaces } from 'node:os';
import * as z from 'zod';
import type { SiteContext } from '../../../tool/context.ts';
import { classicClient, knownClient } from '../../../unifi/decode/classic.ts';
import type { DetailedClient } from '../../../unifi/model.ts';
import type { JsonObject } from '../../../util/values.ts';
import { chooseAddressed, siteRows } from '../site.ts';

export const clientInput = z
  .string()
  .trim()
  .min(1)
  .describe('The client: its name, hostname, MAC, IP or id');

export type SiteClient = DetailedClient & { connected: boolean };

const known = (row: JsonObject): SiteClient => ({ ...knownClient(row), connected: false });

export const knownClients = async (context: SiteContext) =>
  (await siteRows(context, '/rest/user')).map(known);

export async function siteClients(context: SiteContext): Promise<SiteClient[]> {
  const [all, stations] = await Promise.all([
    knownClients(context),
    siteRows(context, '/stat/sta'),
  ]);
  const byMac = new Map(all.map((client) => [client.macAddress ?? client.id, client]));
  for (const station of stations.map(classicClient)) {
    const key = station.macAddress ?? station.id;
    const blocked = byMac.get(key)?.blocked ?? station.blocked;
    byMac.set(key, { ...station, blocked, connected: true });
  }
  return [...byMac.values()];
}

export const findClient = async (context: SiteContext, query: string) =>
  chooseAddressed(context, 'client', await siteClients(context), query);

/** Warns if disconnecting any of these clients would cut off access to the controller. */
export function lockOutWarnings({ controller }: SiteContext, clients: SiteClient[]): string[] {
  const { hostname } = new URL(controller.url);
  const ownMacs = Object.values(networkInterfaces()).flatMap((addresses = []) =>
    addresses.map((address) => address.mac),
  );
  return clients.flatMap(({ name, ipAddress, macAddress }) => {
    const risk = 'so you may lose access to the controller.';
    if (ipAddress === hostname) return `${name ?? hostname} has the controller's address, ${risk}`;
    return macAddress && ownMacs.includes(macAddress)
      ? `${name ?? macAddress} is the machine that you are using, ${risk}`
      : [];
  });
}
