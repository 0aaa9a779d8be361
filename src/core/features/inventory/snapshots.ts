// Writes snapshots: one row for each part of each site, so the store grows only with the fleet.
import type { Console, Site } from '../../fleet/model.ts';
import type { Sweep } from '../../fleet/sweep.ts';
import type { Store, Writer } from '../../platform/store/store.ts';
import { hasCode } from '../../util/errors.ts';
import { batches } from '../../util/lists.ts';
import type { Part, Parts } from './parts.ts';
import { type Findable, termsOf } from './query.ts';

/** Rows are large, and a batch is held as text while it is written. */
const ROWS_AT_ONCE = 100;

interface Outcome {
  sweep: Sweep;
  parts: Part[];
  found: Map<Site, Partial<Parts>>;
  startedAt: number;
}

const consoleKey = ({ controller, id }: Console) => ({
  controller_id: controller.id,
  console_id: id,
});
const siteKey = (site: Site) => ({ ...consoleKey(site.console), site: site.shortName });

export function saveSnapshots(store: Store, outcome: Outcome): void {
  for (const batch of batches([...outcome.found], ROWS_AT_ONCE)) {
    const ids = batch.map(([site]) => site.console.controller.id);
    store.writeLaterFor(ids, (writer) => replace(writer, batch, outcome));
  }
  const swept = outcome.sweep.selector.controllers.map(({ id }) => id);
  store.writeLaterFor(swept, async (writer) => {
    await markFailed(writer, outcome);
    await forgetDeparted(writer, outcome);
  });
}

/** For a part that belongs to a console and to none of its sites. */
export function saveConsoleSnapshots(
  store: Store,
  part: string,
  readings: { console: Console; content: Findable[] }[],
  takenAt: number,
): void {
  for (const batch of batches(readings, ROWS_AT_ONCE)) {
    const ids = batch.map(({ console }) => console.controller.id);
    const rows = batch.map(({ console, content }) =>
      rowOf({ ...consoleKey(console), site: '' }, part, content, takenAt),
    );
    store.writeLaterFor(ids, (writer) => upsert(writer, rows));
  }
}

function replace(writer: Writer, sites: [Site, Partial<Parts>][], outcome: Outcome) {
  const rows = sites.flatMap(([site, found]) =>
    Object.entries(found).map(([part, content]) =>
      rowOf(siteKey(site), part, content, outcome.startedAt),
    ),
  );
  return upsert(writer, rows);
}

const rowOf = (
  key: ReturnType<typeof siteKey>,
  part: string,
  content: object,
  takenAt: number,
) => ({
  ...key,
  part,
  taken_at: takenAt,
  failed: 0,
  terms: Array.isArray(content) ? content.map(termsOf).join('\n') : '',
  content: JSON.stringify(content),
});

async function upsert(writer: Writer, rows: ReturnType<typeof rowOf>[]): Promise<void> {
  await writer
    .insertInto('snapshots')
    .values(rows)
    .onConflict((conflict) =>
      conflict
        .columns(['controller_id', 'console_id', 'site', 'part'])
        .doUpdateSet((row) => ({
          taken_at: row.ref('excluded.taken_at'),
          failed: 0,
          terms: row.ref('excluded.terms'),
          content: row.ref('excluded.content'),
        }))
        // A slow sweep must not undo one that began after it.
        .whereRef('snapshots.taken_at', '<=', 'excluded.taken_at'),
    )
    .execute();
}

async function markFailed(writer: Writer, { sweep, parts, startedAt }: Outcome): Promise<void> {
  for (const { target, error } of sweep.failures) {
    // Our own interruption or deadline is not a failure of the console.
    if (hasCode(error, 'interrupted', 'deadline')) continue;
    const { controller, console, site } = target;
    const key = site
      ? siteKey(site)
      : console
        ? consoleKey(console)
        : { controller_id: controller.id };
    await writer
      .updateTable('snapshots')
      .set({ failed: 1 })
      .where((row) => row.and(key))
      .where('part', 'in', parts)
      .where('taken_at', '<', startedAt)
      .execute();
  }
}

async function forgetDeparted(writer: Writer, { sweep }: Outcome): Promise<void> {
  const departed = sweep.selector.controllers
    .flatMap((controller) => [...controller.consoles.values()])
    .flatMap((console) =>
      console.present
        ? [...console.sites.values()].filter((site) => !site.present).map(siteKey)
        : [consoleKey(console)],
    );
  for (const key of departed) {
    await writer
      .deleteFrom('snapshots')
      .where((row) => row.and(key))
      .execute();
  }
}
