// Protect's cameras, for `fleet find`. They belong to a console, which may have no site at all, so
// their snapshot is the console's own and they are read in a sweep of their own.
import { withoutDuplicateRoutes } from '../../fleet/duplicate-routes.ts';
import { isStale } from '../../fleet/freshness.ts';
import { type Console, targetOfConsole } from '../../fleet/model.ts';
import { Selector, siteNamesOf, type SweepRequest } from '../../fleet/selection.ts';
import type { Failure } from '../../fleet/sweep.ts';
import type { Context } from '../../tool/context.ts';
import type { ConsoleApi } from '../../unifi/api.ts';
import { mac, objects, text } from '../../unifi/decode/fields.ts';
import { hasCode, orElse } from '../../util/errors.ts';
import type { Findable } from './query.ts';

const PART = 'cameras';

export interface CameraReading {
  console: Console;
  content: Findable[];
  age_seconds: number;
  stale: boolean;
}

export interface CameraReadings {
  readings: CameraReading[];
  failures: Failure[];
}

/** Reads every selected console's cameras, and stores them. */
export async function readCameras(
  context: Context,
  request: SweepRequest,
): Promise<CameraReadings> {
  const [{ sweepTargets }, { saveConsoleSnapshots }] = await Promise.all([
    import('../../tool/sweep-targets.ts'),
    import('./snapshots.ts'),
  ]);
  const fleet = await context.fleet();
  const startedAt = Date.now();
  const sweeping = sweepTargets(
    // The sweep of the sites runs beside this one, and reports the progress.
    { ...context, progress: () => undefined },
    request,
    { target: 'console', needs: { application: 'protect' } },
    async (target, signal) => {
      const console = target.console as Console;
      const content = await camerasOn(await fleet.within({ signal }).api(console));
      return { console, content, age_seconds: 0, stale: false };
    },
  );
  // If the selection matches nothing, the sweep of the sites says so.
  const { answers, failures } = await orElse(sweeping, { answers: [], failures: [] });
  saveConsoleSnapshots(await context.store(), PART, answers, startedAt);
  return { readings: answers, failures };
}

async function camerasOn(api: ConsoleApi): Promise<Findable[]> {
  try {
    const cameras = objects(await api.integration('protect').request({ path: '/v1/cameras' }));
    return cameras.map((camera) => ({ name: text(camera.name), mac: mac(camera.mac), ip: null }));
  } catch (error) {
    // There is no Protect, or no API key to ask it with.
    if (hasCode(error, 'unsupported')) return [];
    throw error;
  }
}

/** A console whose cameras have none of `needles` among their terms is left out. */
export async function storedCameras(
  context: Context,
  request: SweepRequest,
  needles: string[],
): Promise<CameraReadings> {
  const { selectSnapshots } = await import('./stored.ts');
  const [fleet, store] = await Promise.all([context.fleet(), context.store()]);
  const selector = new Selector(fleet, request);
  const controllers = new Map(selector.controllers.map((one) => [one.id, one]));
  await store.flush();
  const rows = await selectSnapshots(store.read, [...controllers.keys()], [PART], needles);
  const readings = rows.flatMap(({ controller_id, console_id, content, taken_at }) => {
    const controller = content === '[]' ? undefined : controllers.get(controller_id);
    const console = controller && selector.consoles(controller).find(({ id }) => id === console_id);
    if (!console || !fleet.coversConsole(console)) return [];
    return {
      console,
      content: JSON.parse(content) as Findable[],
      age_seconds: Math.max(0, Math.round((Date.now() - taken_at) / 1000)),
      stale: isStale('sync', taken_at, context.settings),
    };
  });
  const distinct = withoutDuplicateRoutes(
    readings,
    (one) => targetOfConsole(one.console),
    (one) => one.stale,
  );
  return { readings: distinct, failures: [] };
}

/** A request that names sites covers only the consoles that hold one of them. */
export async function onNamedSites(
  context: Context,
  request: SweepRequest,
  readings: CameraReading[],
) {
  if (siteNamesOf(request).length === 0) return readings;
  const selector = new Selector(await context.fleet(), request);
  return readings.filter(({ console }) => selector.sites(console).length > 0);
}
