// A site's clients in the classic API: those that are connected, and those that have left.
import { hoursSince } from '../util/time.ts';
import type { JsonObject } from '../util/values.ts';
import { unlessAbsent } from './absent-path.ts';
import { classicSitePath, classicV2Path } from './api-router.ts';
import type { ClassicApi } from './api.ts';
import { knownClient } from './decode/classic.ts';
import type { Client, DetailedClient, SiteIdentity } from './model.ts';

/** The rows of `stat/sta`, and then the Teleport clients, which it omits. */
export async function readStations(classic: ClassicApi, site: SiteIdentity): Promise<JsonObject[]> {
  const stations = await classic.rows({ path: `${classicSitePath(site)}/stat/sta` });
  // An older controller lacks the path, and has no Teleport either.
  const active = await unlessAbsent(
    classic.rows({ path: `${classicV2Path(site)}/clients/active` }),
  );
  const teleport = (active ?? [])
    .filter(({ type }) => type === 'TELEPORT')
    .map((row) => ({ ...row, _id: row.id, name: row.name ?? row.display_name }));
  return [...stations, ...teleport];
}

/**
 * Those that are not among `connected`, the most recently seen first. They come from the client
 * history or, where that is absent or switched off, from the list of known clients.
 */
export async function readDepartedClients(
  classic: ClassicApi,
  site: SiteIdentity,
  connected: Client[],
  since?: Date,
): Promise<DetailedClient[]> {
  // Zero hours means no limit.
  const query = { withinHours: since ? hoursSince(since) : 0, onlyNonBlocked: false };
  const path = `${classicV2Path(site)}/clients/history`;
  const history = await unlessAbsent(classic.rows({ path, query }));
  const rows = history?.length
    ? history.map((row) => ({
        ...row,
        _id: row.user_id ?? row.id,
        name: row.name ?? row.display_name,
      }))
    : await classic.rows({ path: `${classicSitePath(site)}/rest/user` });

  const present = new Set(connected.map(({ macAddress }) => macAddress));
  const earliest = since?.toJSON() ?? '';
  return rows
    .map(knownClient)
    .filter(
      ({ macAddress, lastSeenAt }) => !present.has(macAddress) && (lastSeenAt ?? '') >= earliest,
    )
    .sort((one, other) => (other.lastSeenAt ?? '').localeCompare(one.lastSeenAt ?? ''));
}
