// Reads the changes that the snapshots of some sites record.
import type { Target } from '../../../fleet/model.ts';
import { idOf, rowsByPlace } from '../../../fleet/place-key.ts';
import { vaultService } from '../../../platform/store/vault.ts';
import type { Context } from '../../../tool/context.ts';
import { openSnapshot } from './store.ts';

export async function readConfigHistories(
  context: Context,
  targets: Target[],
  { since, until }: { since: number; until: number },
  sections: string[],
) {
  const { read } = await context.store();
  const ofControllers = (ids: string[]) =>
    read.selectFrom('config_snapshots').where('controller_id', 'in', ids);
  const place = ['controller_id', 'console_id', 'site'] as const;
  const watched = await rowsByPlace(targets, (ids) =>
    ofControllers(ids)
      .select(place)
      .select(({ fn }) => [fn.min('taken_at').as('first'), fn.max('checked_at').as('last')])
      .groupBy(place)
      .execute(),
  );
  const snapshots = await rowsByPlace(targets, (ids) =>
    ofControllers(ids)
      .selectAll()
      .where('section', 'in', sections)
      .where('taken_at', '>=', since)
      .where('taken_at', '<=', until)
      .orderBy('section')
      .execute(),
  );

  const vault = await context.runtime.use(vaultService);
  return targets.map((target) => {
    const opened = (snapshots.get(idOf(target)) ?? []).map((row) => {
      return { row, contents: openSnapshot(vault, row) };
    });
    const changes = opened.flatMap(({ row: { taken_at: seenAt, section }, contents }) =>
      (contents?.changes ?? []).map((change) => {
        return { seenAt, unchangedAt: contents?.unchangedAt ?? seenAt, section, ...change };
      }),
    );
    const [span] = watched.get(idOf(target)) ?? [];
    return {
      target,
      changes,
      /** Both are null for a site with no snapshots. */
      watchedSince: span?.first ?? null,
      watchedUntil: span?.last ?? null,
      unreadable: opened.filter(({ contents }) => !contents).length,
    };
  });
}
