// A cloud account: Site Manager's listings, and any other path of the cloud's APIs.
import { TimeLimit } from '../platform/http/time-limit.ts';
import { MAX_CLOUD_ROWS } from '../platform/settings/limits.ts';
import { batches } from '../util/lists.ts';
import type { JsonObject } from '../util/values.ts';
import type { CloudApi, Query } from './api.ts';
import { cloudDevices, cloudHost, cloudSite } from './decode/cloud.ts';
import { object, objects, text } from './decode/fields.ts';
import { jsonApi, type Link } from './link.ts';
import { allByCursor, inParallel, rowKey } from './paging.ts';
import { readableRows } from './rows.ts';

const PAGE_SIZE = 200;
/** Host ids are 70 characters each, and servers refuse a long query. */
const HOSTS_PER_QUERY = 40;

export function cloudClient(link: Link): CloudApi {
  const api = jsonApi(link.sendWithKey);

  function list(path: string, query: Query = {}, timeoutSeconds?: number): Promise<JsonObject[]> {
    const { title, settings, scope } = link;
    // An account with thousands of hosts has more pages than fit in one console's timeout. Restart
    // the timeout only as often as the largest account needs, so that an endless list still times
    // out.
    let restartsLeft = Math.ceil(settings.get(MAX_CLOUD_ROWS) / PAGE_SIZE);
    const onProgress = () => {
      if (restartsLeft-- > 0) TimeLimit.of(scope.signal)?.restart();
    };
    const listing = { title, settings, rowLimit: MAX_CLOUD_ROWS, keyOf, onProgress };
    return allByCursor(listing, async (nextToken) => {
      const reply = await link.sendWithKey({
        path,
        query: { ...query, pageSize: PAGE_SIZE, nextToken },
        timeoutSeconds,
      });
      const { data, nextToken: next } = object(reply.json);
      const rows = data === null ? [] : readableRows(data, title, path);
      return { rows, next: text(next), bytes: reply.text.length };
    });
  }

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

/** Restored consoles share site ids, and one console's devices may be spread over several rows. */
function keyOf(row: JsonObject): string {
  const hostId = text(row.hostId);
  if (hostId === null) return rowKey(row);
  return [hostId, text(row.siteId), ...objects(row.devices).map(rowKey)].join('\n');
}
