// A site's clients as `client list` shows them: the official rows, with what the classic API adds.
import { openCollection } from '../../../resources/collection.ts';
import type { SiteContext } from '../../../tool/context.ts';
import type { Page, Window } from '../../../unifi/api.ts';
import { classicClient } from '../../../unifi/decode/classic.ts';
import type { DetailedClient } from '../../../unifi/model.ts';
import { readDepartedClients } from '../../../unifi/stations.ts';
import { UnifiError } from '../../../util/errors.ts';
import type { JsonObject } from '../../../util/values.ts';
import { type DeviceNames, deviceNames } from '../devices/device-names.ts';
import { siteRows } from '../site.ts';
import { clients } from './client.resource.ts';
import type { SiteClient } from './clients.ts';

const NO_DETAILS = { ...classicClient({}), access: null };

interface DetailSource {
  /** Adds the details to a row of either API. */
  complete: (row: JsonObject) => SiteClient;
  /** Why the details are missing, where the classic API should have given them. */
  failure?: UnifiError;
}

/** `path` is that of every client's classic row or of one, and null for a client with no MAC. */
export async function readDetails(
  context: SiteContext,
  path: string | null,
): Promise<DetailSource> {
  const { integration, classic } = await context.api.capabilities();
  // Without the Integration API, the rows are the classic API's already.
  const [stations, names] = await Promise.all([
    integration && classic && path ? siteRows(context, path).catch(keepFailure) : [],
    deviceNames(context),
  ]);
  const rows = stations instanceof UnifiError ? [] : stations;
  const byMac = new Map<unknown, DetailedClient>(
    rows.map(classicClient).map((station) => [station.macAddress, station]),
  );
  byMac.delete(null);
  return {
    complete(row) {
      // Each station is used once and changed in place, since a list may have 10,000.
      const details = byMac.get(row.macAddress) ?? { ...NO_DETAILS };
      byMac.delete(row.macAddress);
      return finish(Object.assign(details, row), names, true);
    },
    ...(stations instanceof UnifiError && { failure: stations }),
  };
}

function keepFailure(error: unknown): UnifiError {
  if (error instanceof UnifiError && error.code !== 'interrupted') return error;
  throw error;
}

function finish(client: DetailedClient, names: DeviceNames, connected: boolean): SiteClient {
  const name = names.get(client.uplinkMacAddress ?? client.uplinkDeviceId);
  return Object.assign(client, { uplinkName: name ?? client.uplinkName, connected });
}

export async function connectedClientsPage(
  context: SiteContext,
  window: Window,
  filter?: string,
): Promise<Page<SiteClient> & Pick<DetailSource, 'failure'>> {
  const collection = await openCollection(clients, context);
  const [page, { complete, ...rest }] = await Promise.all([
    collection.list(window, filter),
    readDetails(context, '/stat/sta'),
  ]);
  return { ...page, data: page.data.map(complete), ...rest };
}

/** The most recently seen first. */
export async function departedClients(
  context: SiteContext,
  connected: SiteClient[],
  since?: Date,
): Promise<SiteClient[]> {
  const [departed, names] = await Promise.all([
    readDepartedClients(context.api.classic, context.site, connected, since),
    deviceNames(context),
  ]);
  return departed.map((client) => finish(client, names, false));
}
