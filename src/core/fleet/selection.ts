import { UnifiError } from '../util/errors.ts';
import { nearest } from '../util/nearest.ts';
import type { Labels } from '../util/values.ts';
import type { Fleet } from './fleet.ts';
import { carries, consoleLabels, siteLabels } from './labels.ts';
import { type Console, consoleName, type Controller, type Site } from './model.ts';
import { knownAs, matchConsoles, matchesSite } from './names.ts';
import { likelyHas, noControllers } from './resolve-controller.ts';

/** A part of the fleet, and how long to wait for it. With nothing set, all of it. */
export interface SweepRequest {
  controllers?: string[] | undefined;
  console?: string | undefined;
  site?: string | undefined;
  labels?: Labels | undefined;
  timeoutSeconds?: number | undefined;
  deadlineSeconds?: number | undefined;
}

/** Decides what a request covers, within the caller's scope. Labels select sites. */
export class Selector {
  /** Every controller that the request allows, whichever has the named site. */
  readonly #allowed: Controller[];
  #controllers: Controller[];
  readonly #fleet: Fleet;
  readonly #request: SweepRequest;
  readonly #labels: Labels;
  /** Whole controllers, and consoles that were named in a controller's place. */
  readonly #named: Set<Controller | Console> | undefined;

  constructor(fleet: Fleet, request: SweepRequest) {
    this.#fleet = fleet;
    this.#request = request;
    this.#labels = request.labels ?? {};
    const targets = request.controllers?.map((name) => fleet.named(name));
    this.#named = targets && new Set(targets.map((one) => one.console ?? one.controller));

    const asked = targets
      ? [...new Set(targets.map((target) => target.controller))]
      : fleet.controllers().filter((controller) => controller.enabled);
    if (asked.length === 0) throw noControllers();
    this.#allowed = asked.filter(
      (controller) =>
        // An account's consoles are not known until it is asked, and they inherit its labels.
        (controller.type === 'cloud' && carries(controller.labels, this.#labels)) ||
        this.consoles(controller).length > 0,
    );
    if (this.#allowed.length === 0) throw this.nothingSelected();
    this.#controllers = this.#allowed;
    this.narrowToSite();
  }

  /** Those that may have a selected site. */
  get controllers(): Controller[] {
    return this.#controllers;
  }

  /** Keeps only the controllers that have the named site, where any is known to. */
  narrowToSite(): void {
    const holders = this.#allowed.filter((controller) => this.#holdsSite(controller));
    if (holders.length > 0) this.#controllers = holders;
  }

  /** Adds and returns the other controllers, if the named site is not where it was thought to be. */
  widenIfSiteMoved(): Controller[] {
    const listed = (site: Site) => site.present && site.console.present;
    if (this.#controllers.some((controller) => this.#holdsSite(controller, listed))) return [];
    const asked = new Set(this.#controllers);
    this.#controllers = this.#allowed;
    return this.#allowed.filter((controller) => !asked.has(controller));
  }

  /** Those that may have a selected site, by what is stored. */
  consoles(controller: Controller): Console[] {
    const visible = this.#fleet.consoles(controller);
    const { console: query, site } = this.#request;
    const allowed = (query === undefined ? visible : matchConsoles(visible, query)).filter(
      (console) =>
        (this.#named?.has(controller) !== false || this.#named.has(console)) &&
        (carries(consoleLabels(console), this.#labels) || this.sites(console).length > 0),
    );
    const holders = site === undefined ? [] : allowed.filter((one) => this.sites(one).length > 0);
    return holders.length > 0 ? holders : allowed;
  }

  sites(console: Console): Site[] {
    return this.#fleet.sites(console).filter((site) => this.selects(site));
  }

  selects(site: Site): boolean {
    const { site: query } = this.#request;
    return (
      this.#fleet.sees(site) &&
      carries(siteLabels(site), this.#labels) &&
      (query === undefined || matchesSite(site, query))
    );
  }

  /** Whether anything narrows the request below whole controllers. */
  get narrowed(): boolean {
    const { site, console } = this.#request;
    return site !== undefined || console !== undefined || Object.keys(this.#labels).length > 0;
  }

  nothingSelected(): UnifiError {
    const { site, console } = this.#request;
    const terms = [
      ...Object.entries(this.#labels).map(([name, value]) => `the label ${name}=${value}`),
      ...(console === undefined ? [] : [`the console "${console}"`]),
      ...(site === undefined ? [] : [`the name "${site}"`]),
    ];
    const similar = this.#similar();
    return new UnifiError('not_found', `No site matches ${terms.join(' and ')}.`, {
      hint:
        similar.length > 0
          ? `Did you mean ${similar.join(', ')}?`
          : 'See the sites and their labels with `unifi fleet sites`.',
    });
  }

  #holdsSite(controller: Controller, counts: (site: Site) => boolean = () => true): boolean {
    const { site } = this.#request;
    if (site === undefined) return false;
    const consoles = this.consoles(controller);
    return consoles.some((console) => console.sites.size > 0)
      ? consoles.some((console) => this.sites(console).some(counts))
      : likelyHas(controller, site);
  }

  /** Known names near those that were asked for and that no site has. */
  #similar(): string[] {
    const fleet = this.#fleet;
    const consoles = fleet.controllers().flatMap((controller) => fleet.consoles(controller));
    const sites = consoles.flatMap((console) => fleet.sites(console));
    const pairsOf = (labels: Labels) => Object.entries(labels).map((pair) => pair.join('='));
    const near = (wanted: string | undefined, known: string[]) =>
      wanted === undefined || known.includes(wanted) ? [] : nearest(wanted, known, 2);
    const labels = sites.flatMap((site) => pairsOf(siteLabels(site)));
    return [
      ...pairsOf(this.#labels).flatMap((pair) => near(pair, labels)),
      ...near(
        this.#request.console,
        consoles.flatMap((console) => consoleName(console) ?? []),
      ),
      ...near(this.#request.site, sites.map(knownAs)),
    ];
  }
}
