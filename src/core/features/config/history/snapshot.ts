// The worker's job: reads each site's configuration, and stores the sections that have changed.
import { commandAt, type NewAlert, raiseAlerts } from '../../../fleet/alerts/raise.ts';
import { keyOf } from '../../../fleet/place-key.ts';
import { Selector, type SweepRequest } from '../../../fleet/selection.ts';
import { CONFIG_HISTORY_DAYS } from '../../../platform/settings/worker.ts';
import { vaultService } from '../../../platform/store/vault.ts';
import type { Context } from '../../../tool/context.ts';
import { listed } from '../../../util/choose.ts';
import { DAY_MS } from '../../../util/time.ts';
import { canonical, type CapturedSection, type CapturedSite, captureSites } from '../capture.ts';
import type { LiveSite } from '../live.ts';
import { findAuthors } from './authors.ts';
import { changesBetween, followsRename, renamesIn } from './changes.ts';
import { deleteExpired, openSnapshot, saveReading, type SnapshotContents } from './store.ts';

export async function snapshotConfig(context: Context, request: SweepRequest) {
  // From before the first read, so that a change made meanwhile falls in the next period.
  const startedAt = Date.now();
  const { errors } = await captureSites(context, request, (captured, site) =>
    recordSite(captured, site, startedAt),
  );
  const store = await context.store();
  const before = startedAt - context.settings.get(CONFIG_HISTORY_DAYS) * DAY_MS;
  const allRead = errors.length === 0 && !context.signal.aborted;
  for (const { id } of new Selector(await context.fleet(), request).controllers) {
    store.writeLaterFor([id], (writer) => deleteExpired(writer, id, before, allRead));
  }
  await store.flush();
  return { errors };
}

async function recordSite({ sections }: CapturedSite, site: LiveSite, takenAt: number) {
  const place = keyOf(site.place);
  const store = await site.place.store();
  const vault = await site.place.runtime.use(vaultService);
  const newest = await store.read
    .selectFrom('config_snapshots')
    .selectAll()
    .where((row) => row.and(place))
    .where('replaced_at', 'is', null)
    .execute();

  const changed = new Map<string, SnapshotContents>();
  const unchanged: string[] = [];
  const authorsSince = new Map<number, Awaited<ReturnType<typeof findAuthors>>>();
  const compared = [...sections].map(([section, now]) => {
    const row = newest.find((one) => one.section === section.name);
    const earlier = row && openSnapshot(vault, row);
    return {
      section,
      now,
      row,
      earlier,
      observed: earlier ? changesBetween(section, earlier, now) : [],
    };
  });
  const renames = renamesIn(compared.flatMap(({ observed }) => observed));
  for (const { section, now, row, earlier, observed } of compared) {
    if (!row || !earlier) {
      changed.set(section.name, { ...now, changes: [], unchangedAt: null });
      continue;
    }
    if (observed.length === 0 && identities(earlier) === identities(now)) {
      unchanged.push(section.name);
      continue;
    }
    const since = row.checked_at;
    const authorOf = authorsSince.get(since) ?? (await findAuthors(site, since));
    authorsSince.set(since, authorOf);
    const changes = [];
    for (const change of observed.filter((one) => !followsRename(section, one, renames))) {
      const { name, field, from, to } = change;
      changes.push({ name, field, from, to, ...(await authorOf(section, change)) });
    }
    changed.set(section.name, { ...now, changes, unchangedAt: since });
  }
  store.writeLaterFor([place.controller_id], async (writer) => {
    await saveReading(writer, vault, { place, takenAt, changed, unchanged });
    await raiseAlerts(writer, alertsOf(site, changed));
  });
}

/** One alert for all that others have changed at a site. Values are left out, as some are secrets. */
function alertsOf(site: LiveSite, changed: Map<string, SnapshotContents>): NewAlert[] {
  const foreign = [...changed].flatMap(([section, { changes }]) =>
    changes
      .filter(({ origin }) => origin === 'elsewhere')
      .map((change) => ({ section, ...change })),
  );
  if (foreign.length === 0) return [];
  const objects = new Set(foreign.map(({ section, name }) => `${section} ${name ?? 'order'}`));
  const admins = new Set(foreign.flatMap(({ admin }) => admin ?? []));
  const by = admins.size > 0 ? ` by ${listed([...admins])}` : '';
  const alert: NewAlert = {
    kind: 'config_changed',
    subject: 'config',
    place: keyOf(site.place),
    summary: 'configuration changed elsewhere',
    detail: `Changed${by}: ${listed([...objects])}`,
    command: commandAt('config history', site.place),
  };
  return [alert];
}

/** An object made again has a new id, and a restore must know of every duplicate. */
const identities = ({ objects, leftOut }: CapturedSection) =>
  canonical([
    objects.map(({ id }) => id).sort(),
    leftOut
      .map(({ key }) => key)
      .filter(Boolean)
      .sort(),
  ]);
