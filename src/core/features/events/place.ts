// Which site an event is about. Few of the vendor's bodies say, so the webhook's address may.
import type { Fleet } from '../../fleet/fleet.ts';
import { type Site, type Target, targetOfSite } from '../../fleet/model.ts';
import { matchesSite } from '../../fleet/names.ts';
import { UnifiError } from '../../util/errors.ts';

/** From the query of the webhook's address. */
export interface Address {
  controller?: string | undefined;
  site?: string | undefined;
}

export interface Placement {
  /** As far as it is certain. */
  target: Target | undefined;
  /** Every controller that it may concern. */
  controllerIds: string[];
  /** Several known sites fit, as when each calls itself `default`. */
  ambiguous: boolean;
}

export function placeEvent(fleet: Fleet, address: Address, siteId: string | null): Placement {
  const named = address.controller === undefined ? undefined : fleet.named(address.controller);
  const query = address.site ?? siteId;
  const within = sitesWithin(fleet, named);
  const matching = query === null ? [] : within.filter((site) => matchesSite(site, query));
  if (address.site !== undefined && matching.length !== 1) throw noOneSite(matching.length);

  const [site, rival] = named && matching.length === 0 && query === null ? within : matching;
  const target = site && !rival ? targetOfSite(site) : named;
  const controllers = target ? [target.controller] : matching.map((one) => one.console.controller);
  const controllerIds = [...new Set(controllers.map(({ id }) => id))];
  return { target, controllerIds, ambiguous: rival !== undefined };
}

function sitesWithin(fleet: Fleet, named: Target | undefined): Site[] {
  const controllers = named ? [named.controller] : fleet.controllers();
  const consoles = named?.console
    ? [named.console]
    : controllers.flatMap((controller) => fleet.consoles(controller));
  return consoles.flatMap((console) => fleet.sites(console));
}

function noOneSite(matches: number): UnifiError {
  return new UnifiError(
    matches === 0 ? 'not_found' : 'ambiguous',
    `The site in the address matches ${matches} known sites.`,
    { hint: 'Give ?controller=NAME&site=NAME as `unifi site list` shows them.' },
  );
}
