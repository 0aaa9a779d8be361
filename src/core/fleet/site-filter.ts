// The labels and exclusions of a selection, which decide about a site without asking anyone.
import { noSuch } from '../util/choose.ts';
import { UnifiError } from '../util/errors.ts';
import { nearest } from '../util/nearest.ts';
import type { Labels } from '../util/values.ts';
import type { Fleet } from './fleet.ts';
import { carries, consoleLabels, siteLabels } from './labels.ts';
import type { Console, Controller, Site } from './model.ts';
import { knownAs, matchConsoles, matchesSite, sameWords } from './names.ts';

/** A label's name, and some of its values. */
export type LabelValues = [name: string, values: string[]];

export interface SiteFilter {
  /** A site must have all of these. */
  labels?: Labels | undefined;
  /** It must have one of the values of each. */
  labelsIn?: LabelValues[] | undefined;
  /** It must have none of these. */
  labelsNot?: LabelValues[] | undefined;
  /** Names of sites, consoles or controllers. */
  exclude?: string[] | undefined;
}

const hasOneOf = (labels: Labels, [name, values]: LabelValues) =>
  values.some((value) => labels[name] === value);

export function passesLabels(labels: Labels, filter: SiteFilter): boolean {
  const { labels: wanted = {}, labelsIn = [], labelsNot = [] } = filter;
  return (
    carries(labels, wanted) &&
    labelsIn.every((one) => hasOneOf(labels, one)) &&
    !labelsNot.some((one) => hasOneOf(labels, one))
  );
}

export function selectsByLabel({ labels = {}, labelsIn = [], labelsNot = [] }: SiteFilter) {
  return Object.keys(labels).length + labelsIn.length + labelsNot.length > 0;
}

export const namesController = ({ name, displayName }: Controller, query: string) =>
  sameWords(name, query) || sameWords(displayName, query);

export function namesConsole(console: Console, query: string): boolean {
  const { controller } = console;
  const own = query.startsWith(`${controller.name}/`)
    ? query.slice(controller.name.length + 1)
    : query;
  const isCloudConsole = controller.type === 'cloud' && matchConsoles([console], own).length > 0;
  return isCloudConsole || namesController(controller, query);
}

export const excludesSite = (site: Site, { exclude = [] }: SiteFilter) =>
  exclude.some((name) => matchesSite(site, name) || namesConsole(site.console, name));

/**
 * Refuses a name or a label value that matches nothing, since a mistyped `--exclude` would
 * otherwise change the very site that it was to spare. Call it once the sites have been listed.
 */
export function requireEachToMatch(
  fleet: Fleet,
  request: SiteFilter & { sites?: string[] | undefined },
): void {
  const { sites: named = [], exclude = [], labelsIn = [], labelsNot = [] } = request;
  if (named.length + exclude.length + labelsIn.length + labelsNot.length === 0) return;
  const known = fleet.including('forgotten');
  const controllers = known.controllers();
  const consoles = controllers.flatMap((controller) => known.consoles(controller));
  const sites = consoles.flatMap((console) => known.sites(console));

  const isSite = (name: string) => sites.some((site) => matchesSite(site, name));
  const isHost = (name: string) =>
    controllers.some((one) => namesController(one, name)) ||
    consoles.some((one) => namesConsole(one, name));
  // A controller that has never answered has no known site, and is reported as not reached.
  const isUnlistedHost = (name: string) =>
    consoles.some((one) => one.sites.size === 0 && namesConsole(one, name));
  const unknown =
    named.find((name) => !isSite(name) && !isUnlistedHost(name)) ??
    exclude.find((name) => !isSite(name) && !isHost(name));
  if (unknown !== undefined) {
    throw noSuch(
      'site',
      unknown,
      sites.map(knownAs),
      '',
      controllers.map(({ name }) => name),
    );
  }

  const labelSets = [...consoles.map(consoleLabels), ...sites.map(siteLabels)];
  const pairs = new Set(
    labelSets.flatMap((labels) => Object.entries(labels).map((pair) => pair.join('='))),
  );
  const missing = [...labelsIn, ...labelsNot]
    .flatMap(([name, values]) => values.map((value) => `${name}=${value}`))
    .find((pair) => !pairs.has(pair));
  if (missing === undefined) return;
  const similar = nearest(missing, [...pairs], 2);
  throw new UnifiError('not_found', `No site has the label ${missing}.`, {
    hint: similar[0]
      ? `Did you mean ${similar.join(', ')}?`
      : 'See the labels with `unifi fleet sites`.',
  });
}
