// Finds the target of a mute or `site forget`. It is usually down, so this does not need it to
// answer.
import { withoutDuplicateRoutes } from '../../../fleet/duplicate-routes.ts';
import { isForgotten, isListed } from '../../../fleet/missing.ts';
import { type Target, titleOf } from '../../../fleet/model.ts';
import { matchesSite, sameWords } from '../../../fleet/names.ts';
import { placeName, selectedPlaces } from '../../../fleet/place-key.ts';
import { Selector } from '../../../fleet/selection.ts';
import { SWEEP_TIMEOUT } from '../../../platform/settings/fleet.ts';
import type { Context, FleetContext } from '../../../tool/context.ts';
import { ambiguous, choose, noSuch } from '../../../util/choose.ts';
import { hasCode, invalid } from '../../../util/errors.ts';
import { timerMs } from '../../../util/values.ts';
import { checkHealth } from './check.ts';
import { readSnapshots } from './snapshots.ts';

/** The one row of `fleet health` with this name, even that of a controller that never answered. */
export async function findPlace(context: FleetContext, query: string): Promise<Target> {
  const fleet = (await context.fleet()).including('missing');
  const request = { ...context.selection, site: undefined };
  const known = () =>
    withoutDuplicateRoutes(selectedPlaces(new Selector(fleet, request)), (place) => place);
  const matching = () => known().filter((place) => isNamed(place, query));

  const stored = matching();
  if (!stored.some((place) => place.site)) {
    // Its sites may only be unlisted so far.
    const controllers = stored.map(({ controller }) => controller.name);
    await checkHealth(context, stored.length > 0 ? { ...request, controllers } : request);
  }
  return onlyPlace(matching(), query, known());
}

/** The missing place with this name, and those of its routes that are yet to be forgotten. */
export async function findMissingPlace(context: FleetContext, query: string) {
  const fleet = (await context.fleet()).including('forgotten');
  const request = { ...context.selection, site: undefined };
  const known = () => selectedPlaces(new Selector(fleet, request));
  const matching = () => known().filter((place) => isNamed(place, query));

  // It may have gone, or come back, since its controller was last asked.
  const watched = matching().filter((place) => !isForgotten(place));
  const controllers = watched.map(({ controller }) => controller.name);
  if (controllers.length > 0) await checkHealth(context, { ...request, controllers });

  const missing = matching().filter((place) => !isListed(place));
  if (missing.length === 0 && matching().length > 0) {
    throw invalid(
      `"${query}" is still listed by its controller, so it cannot be forgotten.`,
      'Use `unifi site mute` for a known fault, or `unifi controller remove` for a whole controller.',
    );
  }
  const routes = missing.filter((place) => !isForgotten(place));
  const candidates =
    routes.length > 0 ? withoutDuplicateRoutes(routes, (one) => one) : missing.slice(0, 1);
  return { place: onlyPlace(candidates, query, known()), routes };
}

function onlyPlace([found, ...others]: Target[], query: string, known: Target[]): Target {
  if (!found) throw noSuch('site', query, known.map(placeName));
  if (others.length === 0) return found;
  const candidates = [found, ...others].map(titleOf);
  throw ambiguous(
    'More than one site could be meant',
    candidates,
    'Choose with --controller or --console.',
  );
}

function isNamed(place: Target, query: string): boolean {
  if (place.site) return matchesSite(place.site, query);
  const ownsRow = place.controller.type === 'local' || !place.console;
  return sameWords(placeName(place), query) || (ownsRow && sameWords(place.controller.name, query));
}

export async function findDevice(context: Context, place: Target, query: string) {
  const devices = (await listDevices(context, place)).flatMap(({ macAddress, ...device }) =>
    macAddress === null ? [] : { ...device, macAddress },
  );
  const naming = { kind: 'device', where: placeName(place), mac: 'macAddress', ip: 'ipAddress' };
  const { macAddress, name } = choose(devices, query, naming);
  return { mac: macAddress, name };
}

/** All of a site's devices or, if it does not answer, those last seen offline. */
async function listDevices(
  context: Context,
  place: Target,
): Promise<{ name: string | null; macAddress: string | null }[]> {
  if (!place.site) {
    throw invalid(`No device of ${placeName(place)} is known.`, 'Mute it whole, without --device.');
  }
  const timeout = AbortSignal.timeout(timerMs(context.settings.get(SWEEP_TIMEOUT)));
  const fleet = (await context.fleet()).within({
    signal: AbortSignal.any([context.signal, timeout]),
  });
  try {
    return (await (await fleet.api(place.site.console)).devices(place.site)).data;
  } catch (error) {
    if (hasCode(error, 'interrupted')) throw error;
    const snapshotOf = await readSnapshots((await context.store()).read, [place]);
    const offline = snapshotOf(place)?.finding.offline ?? [];
    if (offline.length > 0) return offline.map(({ name, mac }) => ({ name, macAddress: mac }));
    if (!timeout.aborted) throw error;
    throw invalid(
      `${placeName(place)} did not list its devices in time.`,
      'Mute it whole, without --device.',
    );
  }
}
