// How what people type is matched to consoles and sites.
import { normaliseMac } from '../util/identifiers.ts';
import { nameKey } from '../util/nearest.ts';
import {
  type Console,
  consoleName,
  LOCAL_CONSOLE,
  presentSites,
  type Site,
  targetOfSite,
  titleOf,
} from './model.ts';

export function matchConsoles(consoles: Console[], query: string): Console[] {
  const byId = consoles.filter((console) => nameKey(console.id) === nameKey(query));
  if (byId.length > 0) return byId;
  const [wanted, mac] = [nameKey(query), normaliseMac(query)];
  return consoles.filter(
    (console) =>
      namesOf(console).some((name) => nameKey(name) === wanted) ||
      (mac !== null && console.facts?.mac === mac),
  );
}

export function matchesSite(site: Site, query: string): boolean {
  const wanted = nameKey(query);
  const own = [site.name, site.shortName, site.uuid, site.legacyId];
  if (own.some((name) => name !== null && nameKey(name) === wanted)) return true;
  if (query.includes('/') && nameKey(titleOf(targetOfSite(site))) === wanted) return true;
  // Every gateway calls its one site "Default", so people know that site by the console's name.
  const borrowed = namesOf(site.console).some((name) => sameWords(name, query));
  return borrowed && presentSites(site.console).length <= 1;
}

/** The name to suggest for a site: its own, unless that is the one that every console uses. */
export function knownAs(site: Site): string {
  const { console } = site;
  const generic = nameKey(site.name) === 'default' && presentSites(console).length === 1;
  return generic ? (consoleName(console) ?? console.controller.name) : site.name;
}

function namesOf({ id, controller, alias, facts }: Console): string[] {
  if (id === LOCAL_CONSOLE) return [controller.name, controller.displayName];
  return [alias, facts?.name].filter((name) => typeof name === 'string');
}

/** A host id is opaque, but a name that looks like one is worth trying as one. */
export function looksLikeHostId(text: string): boolean {
  return /^([0-9a-f]{12,200}:\d{1,20}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})$/i.test(text);
}

/** `Harbour Dental` and `harbour-dental` are one name. */
export function sameWords(one: string, other: string): boolean {
  const words = (name: string) => nameKey(name).replace(/[\s_-]+/g, ' ');
  return words(one) === words(other);
}

/** Like `sameWords`, but an accent makes another name: `Bảo An` is not `Báo An`. */
export function sameSpelling(one: string, other: string): boolean {
  return spellingOf(one) === spellingOf(other);
}

export function spellingOf(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_-]+/g, ' ');
}
