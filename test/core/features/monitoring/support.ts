import { storeService } from '../../../../src/core/platform/store/service.ts';

/** What tells a row from the others in these fleets. */
export const nameOf = (row) =>
  row.console ?? (row.site && row.site !== 'Default' ? row.site : row.controller);

export const byName = ({ data }) => Object.fromEntries(data.map((row) => [nameOf(row), row]));

/** Moves everything that was recorded into the past, as if this much time had gone by. */
export async function passTime(runtime, seconds) {
  const times = {
    site_health: ['since', 'checked_at', 'watched_since', 'stale_at', 'failing_since'],
    health_spans: ['since', 'started_at', 'ended_at'],
    mutes: ['expires_at'],
  };
  const store = await runtime.use(storeService);
  await store.write(async (writer) => {
    for (const [table, columns] of Object.entries(times)) {
      for (const column of columns) {
        await writer
          .updateTable(table)
          .set((row) => ({ [column]: row(column, '-', seconds * 1000) }))
          .execute();
      }
    }
    const wholeDays = Math.floor(seconds / 86_400) * 86_400_000;
    await writer
      .updateTable('wan_days')
      .set((row) => ({ day: row('day', '-', wholeDays) }))
      .execute();
  });
}

export async function rowsOf(runtime, table) {
  const store = await runtime.use(storeService);
  await store.flush();
  return store.read.selectFrom(table).selectAll().execute();
}
