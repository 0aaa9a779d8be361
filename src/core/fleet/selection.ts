import { UnifiError } from '../util/errors.ts';
import { nearest } from '../util/nearest.ts';
import type { Labels } from '../util/values.ts';
import type { Fleet } from './fleet.ts';
import {
  excludesSite,
  namesConsole,
  namesController,
  passesLabels,
  selectsByLabel,
  type SiteFilter,
} from './site-filter.ts';
import { consoleLabels, siteLabels } from './labels.ts';
import { type Console, consoleName, type Controller, type Site } from './model.ts';
import { knownAs, matchConsoles, matchesSite } from './names.ts';
import { likelyHas, noControllers } from './resolve-controller.ts';

/** A part of the fleet, and how long to wait for it. With nothing set, all of it. */
export interface SweepRequest extends SiteFilter {
  controllers?: string[] | undefined;
  console?: string | undefined;
  site?: string | undefined;
  /** In place of `site`: those that have any of these names. */
  sites?: string[] | undefined;
  /** A further test that a site must pass. A cloud console with no such site is not asked. */
  only?: ((site: Site) => boolean) | undefined;
  timeoutSeconds?: number | undefined;
  deadlineSeconds?: number | undefined;
}

export function siteNamesOf({ site, sites = [] }: SweepRequest): string[] {
  return site === undefined ? sites : [site, ...sites];
}

/** Whether anything narrows the request below whole controllers. */
export function isNarrowed(request: SweepRequest): boolean {
  const { console, exclude = [] } = request;
  return (
    console !== undefined ||
    siteNamesOf(request).length + exclude.length > 0 ||
    selectsByLabel(request)
  );
}

/** Decides what a request covers, within the caller's scope. Labels select sites. */
export class Selector {
  /** Every controller that the request allows, before narrowing to the named site. */
  readonly #allowed: Controller[];
  #controllers: Controller[];
  readonly #fleet: Fleet;
  readonly #request: SweepRequest;
  readonly #siteNames: string[];
  /** Whole controllers, and consoles that were named in a controller's place. */
  readonly #named: Set<Controller | Console> | undefined;

  /** `withDisabled` gives what the request would cover if every controller were enabled. */
  constructor(fleet: Fleet, request: SweepRequest, { withDisabled = false } = {}) {
    this.#fleet = fleet;
    this.#request = request;
    this.#siteNames = siteNamesOf(request);
    const targets = request.controllers?.map((name) => fleet.named(name));
    this.#named = targets && new Set(targets.map((one) => one.console ?? one.controller));

    const asked = targets
      ? [...new Set(targets.map((target) => target.controller))]
      : fleet.controllers().filter((controller) => withDisabled || controller.enabled);
    if (asked.length === 0) throw noControllers(fleet);
    const { exclude = [] } = request;
    const kept = asked.filter((one) => !exclude.some((name) => namesController(one, name)));
    this.#allowed = kept.filter(
      (controller) =>
        // An account's consoles are not known until it is asked, and they inherit its labels.
        (controller.type === 'cloud' && passesLabels(controller.labels, request)) ||
        this.consoles(controller).length > 0,
    );
    if (this.#allowed.length === 0) throw this.nothingSelected();
    this.#controllers = this.#allowed;
    this.narrowToSite();
  }

  /** The controllers that may have a selected site. */
  get controllers(): Controller[] {
    return this.#controllers;
  }

  /** Keeps only the controllers that have the named sites, where each is known to be somewhere. */
  narrowToSite(): void {
    const holders = this.#siteNames.map((name) =>
      this.#allowed.filter((one) => this.#holdsSite(one, name)),
    );
    if (holders.length === 0 || holders.some((found) => found.length === 0)) return;
    const wanted = new Set(holders.flat());
    this.#controllers = this.#allowed.filter((controller) => wanted.has(controller));
  }

  /** Adds and returns the other controllers, if a named site is not where it was thought to be. */
  widenIfSiteMoved(): Controller[] {
    const listed = (site: Site) => site.present && site.console.present;
    const isFound = (name: string) =>
      this.#controllers.some((one) => this.#holdsSite(one, name, listed));
    if (this.#siteNames.every(isFound)) return [];
    const asked = new Set(this.#controllers);
    this.#controllers = this.#allowed;
    return this.#allowed.filter((controller) => !asked.has(controller));
  }

  /** The consoles that may have a selected site, according to the store. */
  consoles(controller: Controller): Console[] {
    const visible = this.#fleet.consoles(controller);
    const { console: query } = this.#request;
    const allowed = (query === undefined ? visible : matchConsoles(visible, query)).filter(
      (console) =>
        (this.#named?.has(controller) !== false || this.#named.has(console)) &&
        !this.#excludes(console) &&
        (passesLabels(consoleLabels(console), this.#request) || this.sites(console).length > 0),
    );
    if (this.#siteNames.length === 0) return allowed;
    // With several names, one may be on a console whose sites are not yet known.
    const mayHold = (one: Console) => this.#siteNames.length > 1 && one.sites.size === 0;
    const holders = allowed.filter((one) => this.sites(one).length > 0 || mayHold(one));
    return holders.length > 0 ? holders : allowed;
  }

  sites(console: Console): Site[] {
    return this.#fleet.sites(console).filter((site) => this.selects(site));
  }

  selects(site: Site): boolean {
    const names = this.#siteNames;
    return (
      this.#fleet.sees(site) &&
      passesLabels(siteLabels(site), this.#request) &&
      !excludesSite(site, this.#request) &&
      this.#request.only?.(site) !== false &&
      (names.length === 0 || names.some((name) => matchesSite(site, name)))
    );
  }

  get narrowed(): boolean {
    return isNarrowed(this.#request);
  }

  nothingSelected(): UnifiError {
    const { console, labels = {}, labelsIn = [], labelsNot = [], exclude = [] } = this.#request;
    const names = this.#siteNames.map((name) => `"${name}"`);
    const terms = [
      ...Object.entries(labels).map(([name, value]) => `the label ${name}=${value}`),
      ...labelsIn.map(([name, values]) => `the label ${name}=${values.join(' or ')}`),
      ...labelsNot.map(([name, values]) => `a ${name} other than ${values.join(' or ')}`),
      ...(console === undefined ? [] : [`the console "${console}"`]),
      ...(names.length === 0 ? [] : [`the name ${names.join(' or ')}`]),
      ...(exclude.length === 0 ? [] : ['what is not excluded']),
    ];
    const similar = this.#similar();
    return new UnifiError('not_found', `No site matches ${terms.join(' and ')}.`, {
      hint:
        similar.length > 0
          ? `Did you mean ${similar.join(', ')}?`
          : 'See the sites and their labels with `unifi fleet sites`.',
    });
  }

  /** By its own name, or because every site that it is known to have is left out. */
  #excludes(console: Console): boolean {
    const { exclude = [], labelsNot } = this.#request;
    if (exclude.length === 0 && !labelsNot) return false;
    const sites = this.#fleet.sites(console);
    const isLeftOut = (site: Site) =>
      excludesSite(site, this.#request) || !passesLabels(siteLabels(site), { labelsNot });
    return (
      exclude.some((name) => namesConsole(console, name)) ||
      (sites.length > 0 && sites.every(isLeftOut))
    );
  }

  #holdsSite(
    controller: Controller,
    name: string,
    counts: (site: Site) => boolean = () => true,
  ): boolean {
    const consoles = this.consoles(controller);
    const isNamed = (site: Site) => matchesSite(site, name) && counts(site);
    return consoles.some((console) => console.sites.size > 0)
      ? consoles.some((console) => this.sites(console).some(isNamed))
      : likelyHas(controller, name);
  }

  /** Known site names that resemble the requested names which matched nothing. */
  #similar(): string[] {
    const fleet = this.#fleet;
    const consoles = fleet.controllers().flatMap((controller) => fleet.consoles(controller));
    const sites = consoles.flatMap((console) => fleet.sites(console));
    const pairsOf = (labels: Labels) => Object.entries(labels).map((pair) => pair.join('='));
    const near = (wanted: string | undefined, known: string[]) =>
      wanted === undefined || known.includes(wanted) ? [] : nearest(wanted, known, 2);
    const labels = sites.flatMap((site) => pairsOf(siteLabels(site)));
    return [
      ...pairsOf(this.#request.labels ?? {}).flatMap((pair) => near(pair, labels)),
      ...near(
        this.#request.console,
        consoles.flatMap((console) => consoleName(console) ?? []),
      ),
      ...this.#siteNames.flatMap((name) => near(name, sites.map(knownAs))),
    ];
  }
}
