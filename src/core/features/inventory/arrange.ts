import { withoutDuplicateRoutes } from '../../fleet/duplicate-routes.ts';
import { type Site, targetOfSite } from '../../fleet/model.ts';
import type { Selector } from '../../fleet/selection.ts';
import type { InventoryReading, Part, Readings } from './parts.ts';

function selectedSites(selector: Selector): Site[] {
  return selector.controllers
    .flatMap((controller) => selector.consoles(controller))
    .flatMap((console) => selector.sites(console));
}

/** Takes each part of each selected site from its best route: a current one, then a direct one. */
export function arrange<P extends Part>(
  selector: Selector,
  parts: P[],
  readingOf: (site: Site, part: P) => InventoryReading<P> | undefined,
): Omit<Readings<P>, 'errors'> {
  const sites = selectedSites(selector);
  const best = (part: P) =>
    withoutDuplicateRoutes(
      sites.flatMap((site) => readingOf(site, part) ?? []),
      ({ site }) => targetOfSite(site),
      ({ stale }) => stale,
    );
  const of = Object.fromEntries(parts.map((part) => [part, best(part)]));
  const gaveNothing = (site: Site) => parts.every((part) => !readingOf(site, part));
  const silent = sites.some(gaveNothing)
    ? withoutDuplicateRoutes(sites, targetOfSite, gaveNothing).filter(gaveNothing)
    : [];
  return { of: of as Readings<P>['of'], silent };
}
