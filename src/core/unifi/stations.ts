// A site's connected clients, as rows of the classic API.
import { hasCode } from '../util/errors.ts';
import type { JsonObject } from '../util/values.ts';
import { classicSitePath, classicV2Path } from './api-router.ts';
import type { ClassicApi } from './api.ts';
import type { SiteIdentity } from './model.ts';

/** The rows of `stat/sta`, and then the Teleport clients, which it omits. */
export async function readStations(classic: ClassicApi, site: SiteIdentity): Promise<JsonObject[]> {
  const stations = await classic.rows({ path: `${classicSitePath(site)}/stat/sta` });
  const active = await classic
    .rows({ path: `${classicV2Path(site)}/clients/active` })
    .catch(noneIfAbsent);
  const teleport = active
    .filter(({ type }) => type === 'TELEPORT')
    .map((row) => ({ ...row, _id: row.id, name: row.name ?? row.display_name }));
  return [...stations, ...teleport];
}

/** An older controller lacks the path, and has no Teleport either. */
function noneIfAbsent(error: unknown): JsonObject[] {
  const isRefused = hasCode(error, 'api_error') && (error.status ?? 500) < 500;
  if (isRefused || hasCode(error, 'not_found', 'forbidden')) return [];
  throw error;
}
