// Answers from snapshots alone, with no request.
import { sql } from 'kysely';
import { isStale } from '../../fleet/freshness.ts';
import {
  type Console,
  presentSites,
  runsNetwork,
  type Site,
  type Target,
  targetOfConsole,
  targetOfSite,
  titleOf,
} from '../../fleet/model.ts';
import { withoutSpareRoutes } from '../../fleet/routes.ts';
import { Selector, type SweepRequest } from '../../fleet/selection.ts';
import { type Failure, failureRows } from '../../fleet/sweep.ts';
import type { Reader } from '../../platform/store/store.ts';
import type { Context } from '../../tool/context.ts';
import { UnifiError } from '../../util/errors.ts';
import { arrange } from './arrange.ts';
import type { Part, Parts, Readings } from './parts.ts';

/** Up to this many controllers are asked for by id, which spares reading the rest. */
const FEW_CONTROLLERS = 500;

/** With `needles`, a list that has none of them among its terms comes back empty. */
export async function readStored<P extends Part>(
  context: Context,
  request: SweepRequest,
  parts: P[],
  needles?: string[],
): Promise<Readings<P>> {
  const selector = new Selector(await context.fleet(), request);
  const store = await context.store();
  await store.flush();
  const ids = selector.controllers.map((controller) => controller.id);
  const rows = await selectSnapshots(store.read, ids, parts, needles);
  const stored = new Map(
    rows.map((row) => [[row.controller_id, row.console_id, row.site, row.part].join('\n'), row]),
  );
  const rowOf = ({ console, shortName }: Site, part: P) =>
    stored.get(`${console.controller.id}\n${console.id}\n${shortName}\n${part}`);

  const now = Date.now();
  const arranged = arrange(selector, parts, (site, part) => {
    const row = rowOf(site, part);
    return (
      row && {
        site,
        content: JSON.parse(row.content) as Parts[P],
        age_seconds: Math.max(0, Math.round((now - row.taken_at) / 1000)),
        stale: row.failed === 1 || isStale('sync', row.taken_at, context.settings),
      }
    );
  });

  const answered = (place: Console | Site) =>
    'shortName' in place && parts.every((part) => rowOf(place, part));
  const missing = withoutSnapshots(selector, answered).map(noSnapshot);
  const errors = failureRows(withoutSpareRoutes(missing, selector, { per: 'site', answered }));
  const empty = parts.every((part) => arranged.of[part].length === 0);
  if (empty && errors.length === 0 && selector.narrowed) throw selector.nothingSelected();
  return { ...arranged, errors };
}

export function selectSnapshots(read: Reader, ids: string[], parts: string[], needles?: string[]) {
  const holds = (needle: string) =>
    sql`terms like ${`%${needle.replace(/[!%_]/g, '!$&')}%`} escape '!'`;
  const content = needles
    ? sql<string>`case when ${sql.join(needles.map(holds), sql` or `)} then content else '[]' end`
    : sql<string>`content`;
  return read
    .selectFrom('snapshots')
    .select(['controller_id', 'console_id', 'site', 'part', 'taken_at', 'failed'])
    .select(content.as('content'))
    .where('part', 'in', parts)
    .$if(ids.length <= FEW_CONTROLLERS, (query) => query.where('controller_id', 'in', ids))
    .execute();
}

/** Reports each missing snapshot once, at the highest level: controller, console or site. */
function withoutSnapshots(selector: Selector, answered: (site: Site) => boolean): Target[] {
  return selector.controllers.flatMap((controller): Target[] => {
    if (controller.consoles.size === 0) return [{ controller }];
    return selector
      .consoles(controller)
      .filter(runsNetwork)
      .flatMap((console): Target[] => {
        const sites = selector.sites(console);
        const missing = sites.filter((site) => !answered(site));
        const neverListed = controller.type === 'local' && presentSites(console).length === 0;
        const whole = neverListed || (missing.length > 0 && missing.length === sites.length);
        return whole ? [targetOfConsole(console)] : missing.map(targetOfSite);
      });
  });
}

function noSnapshot(target: Target): Failure {
  const message = `${titleOf(target)} has no snapshot yet. Run this with --fresh to ask it.`;
  return { target, error: new UnifiError('unavailable', message) };
}
