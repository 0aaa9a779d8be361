// A cloud account: Site Manager's listings, and any other path of the cloud's APIs.
import { TimeLimit } from '../http/time-limit.ts';
import { batches } from '../lists.ts';
import type { JsonObject } from '../values.ts';
import type { CloudApi, Query } from './api.ts';
import { cloudDevices, cloudHost, cloudSite } from './decode/cloud.ts';
import { object, text } from './decode/fields.ts';
import { jsonApi, type Link } from './link.ts';
import { allByCursor, inParallel } from './paging.ts';

const PAGE_SIZE = 200;
/** Host ids are 70 characters each, and servers refuse a long query. */
const HOSTS_PER_QUERY = 40;

export function cloudClient(link: Link): CloudApi {
  const api = jsonApi(link.sendWithKey);

  const list = (path: string, query: Query = {}, timeoutSeconds?: number): Promise<JsonObject[]> =>
    allByCursor(link, async (nextToken) => {
      const reply = await api.request({
        path,
        query: { ...query, pageSize: PAGE_SIZE, nextToken },
        timeoutSeconds,
      });
      // An account of thousands has more pages than fit in the time allowed for one console.
      TimeLimit.of(link.scope.signal)?.restart();
      const { data, nextToken: next } = object(reply);
      return { rows: data === null ? [] : data, next: text(next) };
    });

  return {
    ...api,
    hosts: async () => (await list('/v1/hosts')).flatMap((row) => cloudHost(row) ?? []),
    sites: async () => (await list('/v1/sites')).flatMap((row) => cloudSite(row) ?? []),
    async devices(hostIds, { timeoutSeconds } = {}) {
      const queries = hostIds
        ? [...batches(hostIds, HOSTS_PER_QUERY)].map((ids) => ({ 'hostIds[]': ids }))
        : [{}];
      const groups = await inParallel<Query, JsonObject[]>(queries, (query) =>
        list('/v1/devices', query, timeoutSeconds),
      );
      return groups.flat().flatMap(cloudDevices);
    },
  };
}
