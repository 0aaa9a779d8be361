// The memory that listing a year of daily outages takes, in each format. OUTAGE_SITES sets the size.
import Libsql from 'libsql';
import { join } from 'node:path';
import { sizedFleet } from '../dist/simulator.js';
import { startFleet } from './support/harness.js';

const SITES = Number(process.env.OUTAGE_SITES ?? 1000);
const DAYS = 365;
const DAY_MS = 86_400_000;
const ROWS_IN = {
  table: (text) => text.trimEnd().split('\n').length - 1,
  csv: (text) => text.trimEnd().split('\n').length - 1,
  json: (text) => JSON.parse(text).data.length,
};

export default async function () {
  const { unifi, directory } = await startFleet(
    sizedFleet({ controllers: SITES, devices: 1, clients: 0 }),
  );
  await unifi(['fleet', 'health', '--json']);
  storeYear(join(directory, 'unifi.db'));

  const measures = [];
  for (const [format, rowsIn] of Object.entries(ROWS_IN)) {
    const run = await unifi(['fleet', 'outages', '--since', `${DAYS}d`, '--output', format]);
    const rows = rowsIn(run.stdout);
    if (rows < SITES * DAYS) throw new Error(`Expected ${SITES * DAYS} outages, not ${rows}.`);
    measures.push({
      name: `Peak memory for ${rows.toLocaleString('en-US')} outages as ${format}`,
      value: run.megabytes,
      unit: ' MB',
      atMost: 250,
      detail: `${run.seconds.toFixed(1)} s`,
    });
  }
  return measures;
}

/** Each site is down for ten minutes of every day, at a time of its own, and up for the rest. */
function storeYear(path) {
  const database = new Libsql(path);
  database.exec(`
    with recursive
      days(day) as (select 1 union all select day + 1 from days where day < ${DAYS}),
      outages as (
        select controller_id, console_id, site,
          ${Date.now() + DAY_MS / 4} - day * ${DAY_MS} + site_health.rowid * 1009 as began
        from days, site_health
      )
    insert into health_spans
    select controller_id, console_id, site, began, began + 600000, began,
      'down', 'gateway_offline', 'The gateway is offline.' from outages
    union all
    select controller_id, console_id, site, began - ${DAY_MS - 600_000}, began,
      began - ${DAY_MS - 600_000}, 'ok', null, null from outages`);
  database.close();
}
