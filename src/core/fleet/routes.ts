// Runs a sweep on every selected console, using the cloud only for what no direct route returned.
import pLimit from 'p-limit';
import type { CloudSite } from '../unifi/api.ts';
import { hasCode, toUnifiError, UnifiError } from '../util/errors.ts';
import { DuplicateRoutes } from './duplicate-routes.ts';
import {
  type Console,
  type Controller,
  LOCAL_CONSOLE,
  mayRun,
  runsNetwork,
  type Site,
  type Target,
  targetOfConsole,
  targetOfSite,
  titleOf,
} from './model.ts';
import type { Selector } from './selection.ts';
import type { Failure, Sweep, SweepSlot } from './sweep.ts';

const SITES_AT_ONCE = 4;

/** The work to do on each console, or on each of its sites. The task collects its own results. */
export interface SweepTask {
  per: 'console' | 'site';
  cloudOnly?: boolean | undefined;
  /** Consoles that are known not to run this application are skipped. */
  application?: string | undefined;
  /** Reads an account's own lists, which can save asking each of its consoles. */
  onAccount?(slot: SweepSlot, controller: Controller, listed: Map<Site, CloudSite>): Promise<void>;
  /** `wanted` is false for the sites that another route has answered for. */
  onConsole(slot: SweepSlot, console: Console, wanted: (site: Site) => boolean): Promise<void>;
  answered(place: Console | Site): boolean;
}

export async function runSweepTask(sweep: Sweep, task: SweepTask): Promise<void> {
  const { selector } = sweep;
  const direct = task.cloudOnly
    ? []
    : selector.controllers.flatMap((controller) => controller.consoles.get(LOCAL_CONSOLE) ?? []);
  const known = new DuplicateRoutes(direct);
  const visits = new Map<Console, Promise<void>>();

  const askDirectly = (console: Console) => {
    const visit =
      visits.get(console) ??
      sweep.ask(targetOfConsole(console), (own) => task.onConsole(own, console, () => true));
    visits.set(console, visit);
    return visit;
  };

  const askThroughCloud = async (console: Console) => {
    await Promise.all(known.of(console).map(askDirectly));
    // Asking may have shown that a direct route now leads to another machine.
    const duplicates = new DuplicateRoutes(known.of(console)).of(console);
    const wanted = (place: Console | Site) => !answeredBy([console, ...duplicates], place, task);
    if (!placesOn(console, selector, task).some(wanted)) return;
    await sweep.ask(targetOfConsole(console), (slot) => {
      requireOnline(console);
      return task.onConsole(slot, console, wanted);
    });
  };

  await sweep.run(async (controller) => {
    const local = controller.consoles.get(LOCAL_CONSOLE);
    if (local) return task.cloudOnly ? undefined : askDirectly(local);
    const consoles = await sweep.ask({ controller }, async (slot) => {
      const listed = await slot.fleet.refreshAccount(controller);
      slot.extend();
      await task.onAccount?.(slot, controller, listed);
      return selector.consoles(controller);
    });
    await Promise.all((consoles ?? []).map(askThroughCloud));
  });
}

/** Drops the failures of routes that would have been skipped if their duplicates had been known. */
export function withoutSpareRoutes(
  failures: Failure[],
  selector: Selector,
  task: Pick<SweepTask, 'per' | 'application' | 'answered'>,
): Failure[] {
  if (failures.length === 0) return failures;
  const duplicates = new DuplicateRoutes(
    selector.controllers.flatMap((one) => selector.consoles(one)),
  );
  return failures.filter(({ target: { console, site } }) => {
    // Always report a registered controller that does not answer: its owner needs to know.
    if (!console || console.id === LOCAL_CONSOLE) return true;
    const others = duplicates.of(console).filter((route) => route !== console);
    const places = site ? [site] : placesOn(console, selector, task);
    return !places.every((place) => answeredBy(others, place, task));
  });
}

function placesOn(
  console: Console,
  selector: Selector,
  { per, application }: Pick<SweepTask, 'per' | 'application'>,
) {
  if (application && !mayRun(console, application)) return [];
  if (per === 'console') return [console];
  return runsNetwork(console) ? selector.sites(console) : [];
}

function answeredBy(routes: Console[], place: Console | Site, task: Pick<SweepTask, 'answered'>) {
  return routes.some((route) => {
    const same = 'shortName' in place ? route.sites.get(place.shortName) : route;
    return same !== undefined && task.answered(same);
  });
}

export function requireOnline(console: Console): void {
  if (console.facts?.online !== false) return;
  const title = titleOf(targetOfConsole(console));
  throw new UnifiError('console_offline', `${title} is not connected to the cloud.`, {
    hint: 'Check its power and its internet connection.',
  });
}

export const isConsoleWide = (error: unknown): boolean =>
  hasCode(error, 'unreachable', 'console_offline', 'auth', 'certificate');

/**
 * A console-level failure ends the console's slot. A failure of one site affects only that site.
 */
export async function eachSite(
  sweep: Sweep,
  slot: SweepSlot,
  sites: Site[],
  work: (site: Site, target: Target) => Promise<void>,
): Promise<void> {
  await pLimit(SITES_AT_ONCE).map(sites, async (site) => {
    slot.signal.throwIfAborted();
    const target = targetOfSite(site);
    try {
      await work(site, target);
    } catch (error) {
      if (slot.signal.aborted || isConsoleWide(error)) throw error;
      sweep.failures.push({ target, error: toUnifiError(error) });
    } finally {
      if (!slot.signal.aborted) slot.extend();
    }
  });
}
