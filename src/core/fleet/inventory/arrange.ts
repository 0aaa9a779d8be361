import { type Site, targetOfSite } from '../model.ts';
import type { Selector } from '../selection.ts';
import { withoutTwins } from '../twins.ts';
import type { Part, Reading, Readings } from './parts.ts';

function selectedSites(selector: Selector): Site[] {
  return selector.controllers
    .flatMap((controller) => selector.consoles(controller))
    .flatMap((console) => selector.sites(console));
}

/** Takes each part of each selected site from its best route: a current one, then a direct one. */
export function arrange<P extends Part>(
  selector: Selector,
  parts: P[],
  readingOf: (site: Site, part: P) => Reading<P> | undefined,
): Omit<Readings<P>, 'errors'> {
  const sites = selectedSites(selector);
  const best = (part: P) =>
    withoutTwins(
      sites.flatMap((site) => readingOf(site, part) ?? []),
      ({ site }) => targetOfSite(site),
      ({ stale }) => stale,
    );
  const of = Object.fromEntries(parts.map((part) => [part, best(part)]));
  const gaveNothing = (site: Site) => parts.every((part) => !readingOf(site, part));
  const silent = sites.some(gaveNothing)
    ? withoutTwins(sites, targetOfSite, gaveNothing).filter(gaveNothing)
    : [];
  return { of: of as Readings<P>['of'], silent };
}
