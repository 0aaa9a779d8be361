// Listing a site's clients and showing one, connected or not.
import * as z from 'zod';
import { titleOf } from '../../../fleet/model.ts';
import { lookUp, openCollection } from '../../../resources/collection.ts';
import { filterInput } from '../../../resources/read-tools.ts';
import { operationsOf } from '../../../resources/resource.ts';
import type { SiteContext } from '../../../tool/context.ts';
import { window } from '../../../tool/inputs.ts';
import { wayFor } from '../../../tool/needs.ts';
import { defineTool } from '../../../tool/tool.ts';
import { mac } from '../../../unifi/decode/fields.ts';
import { windowOf } from '../../../unifi/paging.ts';
import { choose } from '../../../util/choose.ts';
import { hasCode, invalid, type UnifiError } from '../../../util/errors.ts';
import { pastMoment } from '../../../util/values.ts';
import { onSite } from '../modules.ts';
import { requireClassic } from '../site.ts';
import { connectedClientsPage, departedClients, readDetails } from './client-details.ts';
import { clientFilters, filtersGiven, matcherOf } from './client-filters.ts';
import { clients } from './client.resource.ts';
import { clientInput, type SiteClient } from './clients.ts';

const { tags, needs, cacheSeconds } = clients;
const clientRead = { ...onSite, tier: 'read' as const, tags, needs, cacheSeconds };

const noteOf = (failure: UnifiError | undefined) =>
  failure && { note: `Signal, rates and traffic could not be read. ${failure.message}` };

export const listClients = defineTool({
  ...clientRead,
  name: 'list_clients',
  description:
    "List a site's clients, with access point or switch port, SSID, band and signal. Rates, retries and traffic are further fields. `state` adds those that have left.",
  operations: operationsOf(clients, 'GET'),
  input: {
    ...window,
    filter: filterInput,
    state: z
      .enum(['connected', 'departed', 'all'])
      .default('connected')
      .describe('Those that are connected, those that have left, or both'),
    since: pastMoment
      .optional()
      .describe('Of those that have left, only the ones seen since: 2h, 7d'),
    ...clientFilters,
  },
  fields: [
    ...['id', 'name', 'type', 'macAddress', 'ipAddress', 'connectedAt', 'connected', 'lastSeenAt'],
    ...['uplinkName', 'uplinkPortIdx', 'ssid', 'band', 'signalDbm'],
  ],
  check({ state, since, filter }) {
    if (since && state === 'connected') {
      throw invalid('--since chooses among clients that have left.', 'Add --state departed.');
    }
    if (filter && state !== 'connected') {
      throw invalid('The controller filters only connected clients.', 'Drop --filter or --state.');
    }
  },
  async run(input, context) {
    const { filter, state, since } = input;
    if (filter) await wayFor({ integration: '9.1' }, context, 'filtering clients');
    const ownFilters = filtersGiven(input);
    if (state === 'connected' && ownFilters.length === 0) {
      const { failure, ...page } = await connectedClientsPage(context, input, filter);
      return { ...page, ...noteOf(failure) };
    }

    const filtersOnDetails = ownFilters.some((name) => name !== 'type');
    if (filtersOnDetails) await requireClassic(context, 'filtering clients by their connection');
    if (state !== 'connected') await requireClassic(context, 'listing clients that have left');
    const [{ data: connected, failure }, matches] = await Promise.all([
      connectedClientsPage(context, {}, filter),
      matcherOf(input, context),
    ]);
    // Without the details nothing would match, which would read as an answer.
    if (failure && filtersOnDetails) throw failure;
    const rows = [
      ...(state === 'departed' ? [] : connected),
      ...(state === 'connected' ? [] : await departedClients(context, connected, since)),
    ];
    return { ...windowOf(rows.filter(matches), input), ...noteOf(failure) };
  },
});

export const getClient = defineTool({
  ...clientRead,
  name: 'get_client',
  description:
    'Show one client: its addresses, access point or switch port, signal, rates, retries and traffic. For one that has left, when and where it was last seen.',
  operations: operationsOf(clients, 'GET', '/{id}'),
  input: { client_id: clientInput },
  async run({ client_id }, context): Promise<SiteClient> {
    try {
      const found = await lookUp(await openCollection(clients, context), client_id);
      const address = mac(found.macAddress);
      const { complete, failure } = await readDetails(context, address && `/stat/sta/${address}`);
      return { ...complete(found), ...noteOf(failure) };
    } catch (error) {
      if (!hasCode(error, 'not_found') || !(await context.api.capabilities()).classic) throw error;
      return searchEveryClient(context, client_id);
    }
  },
});

/** By hostname too. A departed client's last address counts only if nothing else matches. */
async function searchEveryClient(context: SiteContext, query: string): Promise<SiteClient> {
  const { data: connected } = await connectedClientsPage(context, {});
  const departed = await departedClients(context, connected);
  const naming = {
    kind: 'client',
    where: titleOf(context),
    names: ['name', 'hostname'],
    mac: 'macAddress',
  };
  const lastHolder = departed.find(({ lastIpAddress }) => lastIpAddress === query);
  return lastHolder ?? choose([...connected, ...departed], query, { ...naming, ip: 'ipAddress' });
}
