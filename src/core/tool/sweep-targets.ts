// Runs one piece of work on every selected target of a kind: controller, account, console or site.
import { withoutDuplicateRoutes } from '../fleet/duplicate-routes.ts';
import { Hardware } from '../fleet/hardware.ts';
import {
  type Console,
  type Site,
  type Target,
  targetOfConsole,
  targetOfSite,
} from '../fleet/model.ts';
import { noControllers } from '../fleet/resolve-controller.ts';
import { notCovered } from '../fleet/resolve.ts';
import { eachSite, runSweepTask, type SweepTask, withoutSpareRoutes } from '../fleet/routes.ts';
import type { SweepRequest } from '../fleet/selection.ts';
import { type Failure, type FailureRow, failureRows, Sweep } from '../fleet/sweep.ts';
import { isAbsence } from '../unifi/failures.ts';
import { requireEachToMatch } from '../fleet/site-filter.ts';
import type { Context } from './context.ts';
import type { TargetKind } from './entry.ts';
import { applicationOf, type Needs } from './needs.ts';

/** `identify` learns a direct route's hardware, for work that goes on to list its sites. */
type Work<T> = (target: Target, signal: AbortSignal, identify: () => Promise<void>) => Promise<T>;

interface Aim {
  target: TargetKind;
  cloudOnly?: boolean | undefined;
  needs?: Needs;
}

interface Gathered<T> {
  answers: T[];
  failures: Failure[];
}

export async function sweepTargets<T>(
  context: Context,
  request: SweepRequest,
  { target: kind, cloudOnly, needs }: Aim,
  work: Work<T>,
): Promise<Gathered<T> & { errors: FailureRow[] }> {
  const sweep = await Sweep.of(context, request);
  const onlyCloud = cloudOnly === true || kind === 'account';
  const { answers, failures } =
    kind === 'controller' || kind === 'account'
      ? await onControllers(sweep, kind, onlyCloud, work)
      : await onConsoles(
          sweep,
          {
            per: kind === 'site' ? 'site' : 'console',
            cloudOnly: onlyCloud,
            application: needs && applicationOf(needs),
          },
          work,
        );

  if (!context.signal.aborted) requireEachToMatch(sweep.fleet, request);
  if (answers.length === 0 && failures.length === 0) {
    const { selector } = sweep;
    // The selection did match, if its consoles only lack the application.
    const werePassedOver =
      needs?.application !== undefined &&
      selector.controllers.some((one) => selector.consoles(one).length > 0);
    if (selector.narrowed && !werePassedOver) throw selector.nothingSelected();
    if (onlyCloud) throw noControllers(sweep.fleet, true);
  }
  return { answers, failures, errors: failureRows(failures) };
}

async function onControllers<T>(
  sweep: Sweep,
  kind: 'controller' | 'account',
  cloudOnly: boolean,
  work: Work<T>,
): Promise<Gathered<T>> {
  const hardware = new Hardware(sweep);
  const answers = await sweep.run(async (controller) => {
    if (cloudOnly && controller.type !== 'cloud') return [];
    return sweep.ask({ controller }, async (turn) => {
      const { fleet, signal } = turn;
      if (kind === 'account' && fleet.limited) {
        await fleet.refresh(controller);
        if (!fleet.coversController(controller)) throw notCovered({ controller });
      }
      const identify = async () => {
        for (const console of fleet.consoles(controller)) await hardware.identify(turn, console);
      };
      return [await work({ controller }, signal, identify)];
    });
  });
  return { answers: answers.flatMap((answer) => answer ?? []), failures: sweep.failures };
}

async function onConsoles<T>(
  sweep: Sweep,
  { per, cloudOnly, application }: Pick<SweepTask, 'per' | 'cloudOnly' | 'application'>,
  work: Work<T>,
): Promise<Gathered<T>> {
  const { selector } = sweep;
  const hardware = new Hardware(sweep);
  // Kept as they arrive, so that an interrupted console still gives the sites that it had read.
  const arrived = new Map<Console | Site, T>();

  const errand: SweepTask = {
    per,
    cloudOnly,
    application,
    answered: (place) => arrived.has(place),
    async onConsole(turn, console, wanted) {
      const { fleet, signal } = turn;
      const identify = () => hardware.identify(turn, console);
      const direct = console.controller.type === 'local';
      if (direct && (per === 'site' || fleet.limited)) await fleet.refreshSites(console);
      if (per === 'site') {
        await eachSite(
          sweep,
          turn,
          selector.sites(console).filter(wanted),
          async (site, target) => {
            arrived.set(site, await work(target, signal, identify));
          },
        );
      } else {
        if (!fleet.coversConsole(console)) throw notCovered(targetOfConsole(console));
        try {
          arrived.set(console, await work(targetOfConsole(console), signal, identify));
        } catch (error) {
          // Most consoles have no cameras, which is no failure of a question about them all.
          if (!isAbsence(error)) throw error;
        }
      }
      await identify();
    },
  };
  await runSweepTask(sweep, errand);

  const targets = selector.controllers
    .flatMap((controller) => [...controller.consoles.values()])
    .flatMap((console): (Target & { console: Console })[] =>
      per === 'site' ? [...console.sites.values()].map(targetOfSite) : [targetOfConsole(console)],
    )
    .filter(({ console, site }) => arrived.has(site ?? console));
  return {
    answers: withoutDuplicateRoutes(targets, (target) => target).map(
      ({ console, site }) => arrived.get(site ?? console) as T,
    ),
    failures: withoutSpareRoutes(sweep.failures, selector, errand),
  };
}
