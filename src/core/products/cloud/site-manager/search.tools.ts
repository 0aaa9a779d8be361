import * as z from 'zod';
import { placeOf, siteIdOf, targetOfSite } from '../../../fleet/model.ts';
import { knownAs } from '../../../fleet/names.ts';
import type { AccountContext } from '../../../tool/context.ts';
import { sweepTargets } from '../../../tool/sweep-targets.ts';
import { defineTool, listOf } from '../../../tool/tool.ts';
import { text } from '../../../unifi/decode/fields.ts';
import { fold } from '../../../util/nearest.ts';
import type { JsonObject } from '../../../util/values.ts';
import { coverageOf } from './coverage.ts';
import { type CloudPlace, identityOf, placesOf, siteManagerTool } from './places.ts';

type Matcher = (resource: JsonObject) => boolean;

interface Hit {
  type: string;
  site_id: string | null;
  site_name: string | null;
  host_id: string;
  resource: JsonObject;
}

function matcherFor(query: string): Matcher {
  const words = fold(query);
  const bare = (address: string) => address.replace(/[:.-]/g, '');
  // Digits and dots alone are part of an IP address, which would match MACs by chance.
  const digits = /^[\d.]*$/.test(words) && words.includes('.') ? '' : bare(words);
  return ({ name, ipAddress, macAddress }) =>
    [name, ipAddress].some((value) => fold(text(value) ?? '').includes(words)) ||
    (digits.length >= 4 && bare(text(macAddress) ?? '').includes(digits));
}

async function findDevices(context: AccountContext, matches: Matcher): Promise<Hit[]> {
  const [places, devices] = await Promise.all([placesOf(context), context.cloud.devices()]);
  // The cloud lists devices by host, so the site is known only where a host has one.
  const soleSite = new Map<string, CloudPlace | null>();
  for (const place of places) soleSite.set(place.hostId, soleSite.has(place.hostId) ? null : place);
  return devices
    .filter(({ device }) => matches(device))
    .map(({ hostId, hostName, device }) => {
      const site = soleSite.get(hostId);
      const where = site
        ? identityOf(site)
        : { site_id: null, site_name: hostName, host_id: hostId };
      return { type: 'device', ...where, resource: device };
    });
}

function findOnConsoles(context: AccountContext, types: string[], matches: Matcher) {
  const selection = { controllers: [context.controller.name] };
  return sweepTargets(context, selection, { target: 'site' }, async ({ site }, signal) => {
    if (!site) return [];
    const api = await (await context.fleet()).within({ signal }).api(site.console);
    const { qualified_name } = placeOf(targetOfSite(site));
    const place = {
      site_id: siteIdOf(site),
      site_name: knownAs(site),
      host_id: site.console.id,
      ...(qualified_name && { qualified_name }),
    };
    const hits: Hit[] = [];
    for (const type of types) {
      const { data } =
        type === 'client'
          ? await api.clients(site)
          : await api.integration().list(`${await api.sitePath(site)}/networks`);
      hits.push(...data.filter(matches).map((resource) => ({ type, ...place, resource })));
    }
    return hits;
  });
}

export const searchAcrossSites = defineTool({
  ...siteManagerTool,
  name: 'search_across_sites',
  description:
    "Search a cloud account's devices, clients and networks by part of a name, MAC or IP. Devices come from the cloud's device list. Clients and networks come from each console, and those that do not answer are named in errors.",
  tags: ['find', 'locate', 'where', 'lookup', 'cloud'],
  input: {
    query: z.string().trim().min(1).max(256).describe('Part of a name, MAC or IP'),
    search_type: z
      .enum(['device', 'client', 'network', 'all'])
      .default('all')
      .describe('What to look for'),
  },
  fields: ['type', 'site_name', 'resource.name', 'resource.macAddress', 'resource.ipAddress'],
  async run({ query, search_type }, context) {
    const matches = matcherFor(query);
    const wanted = (type: string) => search_type === type || search_type === 'all';
    const onConsoles = ['client', 'network'].filter(wanted);
    const devices = wanted('device') ? await findDevices(context, matches) : [];
    const { answers, errors } =
      onConsoles.length > 0
        ? await findOnConsoles(context, onConsoles, matches)
        : { answers: [], errors: [] };
    return {
      ...listOf([...devices, ...answers.flat()]),
      errors,
      ...(await coverageOf(context, 'fleet_find')),
    };
  },
});
