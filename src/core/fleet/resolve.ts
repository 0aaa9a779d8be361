// Finds the one controller, console or site that a call means. A write never guesses.
import { DEFAULT_SITE } from '../platform/settings/registry.ts';
import { ambiguous, noSuch } from '../util/choose.ts';
import { hasCode, UnifiError } from '../util/errors.ts';
import type { Fleet } from './fleet.ts';
import {
  type Console,
  consoleName,
  type Controller,
  LOCAL_CONSOLE,
  newConsole,
  type Site,
  type Target,
  targetOfConsole,
  targetOfSite,
  titleOf,
} from './model.ts';
import { knownAs, looksLikeHostId, matchConsoles, matchesSite } from './names.ts';
import { chooseController } from './resolve-controller.ts';
import type { TargetRequest } from './target-request.ts';

export function resolveTarget(fleet: Fleet, wanted: TargetRequest): Promise<Target> {
  return new Resolver(fleet).resolve(wanted);
}

/** Asks each controller for its sites at most once, however many names it resolves. */
export class Resolver {
  readonly #fleet: Fleet;
  readonly #refreshed = new Map<Controller | Console, Promise<unknown>>();

  constructor(fleet: Fleet) {
    this.#fleet = fleet;
  }

  async resolve(wanted: TargetRequest): Promise<Target> {
    const { controller, console } = chooseController(this.#fleet, wanted);
    const within = { ...wanted, console: wanted.console ?? console?.id };
    switch (wanted.kind) {
      case 'controller':
        return { controller };
      case 'site':
        return targetOfSite(await this.#site(controller, within));
      case 'account':
        await this.#requireWhole(controller, () => this.#fleet.coversController(controller));
        return { controller };
      case 'console': {
        const found = await this.#console(controller, within);
        await this.#requireWhole(controller, () => this.#fleet.coversConsole(found));
        return targetOfConsole(found);
      }
    }
  }

  async #console(controller: Controller, wanted: TargetRequest): Promise<Console> {
    const { console: query, writing } = wanted;
    const local = controller.consoles.get(LOCAL_CONSOLE);
    if (local && query === undefined) return local;
    const known = () => this.#fleet.consoles(controller);
    const find = () => (query === undefined ? known() : matchConsoles(known(), query));

    const byIdAlone = query !== undefined && looksLikeHostId(query) && !this.#fleet.limited;
    if (!local && (find().length === 0 || (writing && query === undefined))) {
      await this.#refresh(controller, byIdAlone || find().length > 0);
    }
    const [found, ...others] = find();
    if (found && others.length === 0) return found;
    if (found) {
      const candidates = find().map((one) => `${consoleName(one) ?? ''} (${one.id})`);
      throw ambiguous('More than one console could be meant', candidates, 'Choose with --console.');
    }
    // An organisation's key may reach a host that it does not list.
    if (byIdAlone && !local) return newConsole(controller, query);
    const names = known().map((one) => consoleName(one) ?? controller.name);
    throw noSuch('console', query ?? '', names, controller.name);
  }

  async #site(controller: Controller, wanted: TargetRequest): Promise<Site> {
    const { site: query, writing } = wanted;
    const named =
      wanted.console === undefined ? undefined : await this.#console(controller, wanted);
    const consoles = () => (named ? [named] : this.#fleet.consoles(controller));
    const known = () => consoles().flatMap((console) => this.#fleet.sites(console));
    const find = () => known().filter((site) => query === undefined || matchesSite(site, query));

    // Before writing to "the only site", refresh the list to check that it still is.
    if (find().length === 0 || (writing && query === undefined)) {
      await this.#refresh(controller, find().length > 0);
    }
    const [only, another] = consoles();
    if (find().length === 0 && only && !another && controller.type === 'cloud') {
      // The cloud's list has no UUIDs; only the console's own does.
      await this.#once(only, () => this.#fleet.refreshSites(only));
    }

    let found = find();
    if (found.length > 1 && query === undefined && !writing) {
      const usual = controller.defaultSite ?? this.#fleet.runtime.settings.get(DEFAULT_SITE);
      const defaults = found.filter((site) => matchesSite(site, usual));
      if (defaults.length === 1) found = defaults;
    }
    if (found.length > 1) throw siteTie(found, wanted);
    if (found[0]) return found[0];
    if (query !== undefined) throw noSuch('site', query, known().map(knownAs), controller.name);
    throw new UnifiError('not_found', `${titleOf({ controller, console: named })} has no site.`, {
      hint: `Check that it runs UniFi Network, with \`unifi doctor ${controller.name}\`.`,
    });
  }

  /** Check a scoped caller's coverage against a fresh list, since a site may have been added. */
  async #requireWhole(controller: Controller, covered: () => boolean): Promise<void> {
    if (!this.#fleet.limited) return;
    if (covered()) await this.#refresh(controller, false);
    if (!covered()) throw notCovered({ controller });
  }

  async #refresh(controller: Controller, storedWillDo: boolean): Promise<void> {
    try {
      await this.#once(controller, () => this.#fleet.refresh(controller));
    } catch (error) {
      if (!storedWillDo || hasCode(error, 'interrupted')) throw error;
    }
  }

  #once(subject: Controller | Console, ask: () => Promise<unknown>): Promise<unknown> {
    const asked = this.#refreshed.get(subject) ?? ask();
    this.#refreshed.set(subject, asked);
    return asked;
  }
}

export function notCovered(target: Target): UnifiError {
  return new UnifiError(
    'forbidden',
    `This concerns more of ${titleOf(target)} than this token covers.`,
    {
      hint: 'Use a command that works on one site, or a token whose labels cover all of its sites.',
    },
  );
}

function siteTie(sites: Site[], { canSweep }: TargetRequest): UnifiError {
  const candidates = sites.map(targetOfSite).map(titleOf);
  const all = canSweep ? ', or ask them all with --all-sites' : '';
  const hint = `Choose with --site, --console or --controller${all}.`;
  return ambiguous('More than one site could be meant', candidates, hint);
}
