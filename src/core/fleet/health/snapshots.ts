import { batches, type Store } from '../../store/store.ts';
import type { Target } from '../model.ts';
import type { Observation } from './check.ts';

export interface DatedObservation extends Observation {
  since: number | undefined;
}

const keyOf = ({ controller, console, site }: Target) => ({
  controller_id: controller.id,
  console_id: console?.id ?? '',
  site: site?.shortName ?? '',
});

const textOf = (key: ReturnType<typeof keyOf>) =>
  `${key.controller_id}\n${key.console_id}\n${key.site}`;

/** Stores what was seen, and dates each state from when it was first seen. */
export async function recordHealth(
  store: Store,
  observations: Observation[],
): Promise<DatedObservation[]> {
  const now = Date.now();
  const stored = await store.read
    .selectFrom('site_health')
    .select(['controller_id', 'console_id', 'site', 'health', 'since'])
    .execute();
  const previous = new Map(stored.map((row) => [textOf(row), row]));

  const dated = observations.map((observation) => {
    const { health } = observation.finding;
    const before = previous.get(textOf(keyOf(observation.target)));
    const firstSeen = before?.health === health ? before.since : now;
    return {
      ...observation,
      since: health === 'unknown' ? undefined : (observation.since ?? firstSeen),
    };
  });

  const rows = dated.flatMap(({ target, finding, since }) =>
    since === undefined
      ? []
      : {
          ...keyOf(target),
          health: finding.health,
          since,
          checked_at: now,
          finding: JSON.stringify(finding),
        },
  );
  for (const batch of batches(rows)) {
    store.writeLater((writer) =>
      writer
        .insertInto('site_health')
        .values(batch)
        .onConflict((conflict) =>
          conflict.columns(['controller_id', 'console_id', 'site']).doUpdateSet((row) => ({
            health: row.ref('excluded.health'),
            since: row.ref('excluded.since'),
            checked_at: row.ref('excluded.checked_at'),
            finding: row.ref('excluded.finding'),
          })),
        )
        .execute(),
    );
  }
  return dated;
}
