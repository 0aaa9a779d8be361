// A place is what has a health row: a site or, until one is known, its console or its account.
import type { PlaceKey } from '../platform/store/tables/history.ts';
import { batches, groupBy } from '../util/lists.ts';
import { DuplicateRoutes, withoutDuplicateRoutes } from './duplicate-routes.ts';
import { includedSites } from './missing.ts';
import {
  type Console,
  consoleName,
  type Controller,
  placeOf,
  presentSites,
  runsNetwork,
  siteIdOf,
  type Target,
  targetOfConsole,
  targetOfSite,
} from './model.ts';
import { type Selector, siteNamesOf, type SweepRequest } from './selection.ts';

export function keyOf({ controller, console, site }: Target): PlaceKey {
  return {
    controller_id: controller.id,
    console_id: console?.id ?? '',
    site: site?.shortName ?? '',
  };
}

export const idOfKey = (key: PlaceKey) => `${key.controller_id}\n${key.console_id}\n${key.site}`;
export const idOf = (target: Target) => idOfKey(keyOf(target));

interface Registered {
  controllers: { values(): Iterable<Controller> };
}

/** Gives a place's key by each route to its console, its own first. */
export function routeKeysAmong(registry: Registered) {
  const duplicates = new DuplicateRoutes(
    [...registry.controllers.values()].flatMap(({ consoles }) => [...consoles.values()]),
  );
  return (target: Target): PlaceKey[] => {
    const others = (target.console ? duplicates.of(target.console) : []).map((route) =>
      keyOf({ ...target, controller: route.controller, console: route }),
    );
    return [keyOf(target), ...others];
  };
}

/** Gives a place's id by each route to its console, for what is stored once and holds for them all. */
export function routeIdsAmong(registry: Registered) {
  const keysOf = routeKeysAmong(registry);
  return (target: Target): string[] => [...new Set(keysOf(target).map(idOfKey))];
}

export function knownOn(selector: Selector, console: Console): Target[] {
  const sites = selector.sites(console).map(targetOfSite);
  if (presentSites(console).length > 0) return sites;
  const offline = console.facts?.online === false;
  // A console whose sites are all missing is represented by those sites, unless it is known to be
  // down.
  if (includedSites(console, 'missing').length > 0 && !(offline && console.present)) return sites;
  // A recorder has no site, so it gets a row only while it is offline.
  return runsNetwork(console) || offline ? [...sites, targetOfConsole(console)] : sites;
}

/** A controller's selected places, according to the store. */
export function knownPlaces(selector: Selector, controller: Controller): Target[] {
  const consoles = selector.consoles(controller);
  const places = consoles.flatMap((console) => knownOn(selector, console));
  const narrowedAway = selector.narrowed && controller.consoles.size > 0;
  return places.length > 0 || narrowedAway ? places : [{ controller }];
}

export function selectedPlaces(selector: Selector): Target[] {
  return selector.controllers.flatMap((controller) => knownPlaces(selector, controller));
}

/**
 * Removes duplicate sites. A controller with no known site is kept for a named site only if no site
 * matched.
 */
export function distinct<Item extends { target: Target }>(items: Item[], request: SweepRequest) {
  const named = siteNamesOf(request).length === 0 ? [] : items.filter(({ target }) => target.site);
  return withoutDuplicateRoutes(named.length > 0 ? named : items, ({ target }) => target);
}

/** The fields that say which site a row is about. */
export function placeFields(target: Target) {
  const { site } = target;
  return { ...placeOf(target), site: site?.name ?? null, site_id: site ? siteIdOf(site) : null };
}

/**
 * The name that the owner would use. A gateway's only site is "Default", so use the console's name.
 */
export function placeName({ controller, console, site }: Target): string {
  const host = (console && consoleName(console)) ?? (controller.displayName || controller.name);
  if (!site) return host;
  if (site.name !== 'Default') return site.name;
  // By name, since a reload of the registry may have replaced the objects.
  const isOnly = presentSites(site.console).every(({ shortName }) => shortName === site.shortName);
  return isOnly ? host : `${host} (Default)`;
}

/** Reads rows for these places' controllers alone, so that the cost follows the selection. */
export async function rowsByPlace<Row extends PlaceKey>(
  targets: Target[],
  query: (controllerIds: string[]) => Promise<Row[]>,
): Promise<Map<string, Row[]>> {
  const rows: Row[][] = [];
  for (const ids of batches([...new Set(targets.map(({ controller }) => controller.id))])) {
    rows.push(await query(ids));
  }
  return groupBy(rows.flat(), idOfKey);
}
