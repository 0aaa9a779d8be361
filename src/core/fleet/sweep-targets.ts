// Runs one piece of work on every selected target of a kind: controller, account, console or site.
import pLimit from 'p-limit';
import { hasCode, toUnifiError, UnifiError } from '../errors.ts';
import type { Context, TargetKind } from '../pipeline/context.ts';
import {
  type Console,
  type Controller,
  runsNetwork,
  type Target,
  targetOfConsole,
  targetOfSite,
  titleOf,
} from './model.ts';
import { notCovered } from './resolve.ts';
import { noControllers } from './resolve-controller.ts';
import type { SweepRequest } from './selection.ts';
import { type FailureRow, Sweep, type Turn } from './sweep.ts';

const SITES_AT_ONCE = 4;

type Work<T> = (target: Target, signal: AbortSignal) => Promise<T>;

export async function sweepTargets<T>(
  context: Context,
  request: SweepRequest,
  { target: kind, cloudOnly }: { target: TargetKind; cloudOnly?: boolean },
  work: Work<T>,
): Promise<{ answers: T[]; errors: FailureRow[] }> {
  const sweep = await Sweep.of(context, request);
  const onlyCloud = cloudOnly === true || kind === 'account';

  const answers = await sweep.run(async (controller): Promise<(T[] | undefined)[]> => {
    if (onlyCloud && controller.type !== 'cloud') return [];
    if (kind === 'controller' || kind === 'account') {
      const ask = (turn: Turn) => onController(turn, controller, kind, work);
      return [await sweep.ask({ controller }, ask)];
    }
    const consoles = await consolesOf(sweep, controller);
    return Promise.all(
      consoles
        .filter((console) => kind === 'console' || hasSelectedSites(sweep, console))
        .map((console) =>
          sweep.ask(targetOfConsole(console), (turn) => {
            requireOnline(console);
            return kind === 'site'
              ? onSites(sweep, turn, console, work)
              : onConsole(turn, console, work);
          }),
        ),
    );
  });

  const found = answers.flat().flatMap((list) => list ?? []);
  if (found.length === 0 && sweep.failures.length === 0) {
    if (sweep.selector.narrowed) throw sweep.selector.nothingSelected();
    if (onlyCloud) throw noControllers(true);
  }
  return { answers: found, errors: sweep.errors };
}

/** A controller's selected consoles. An account is asked which it has now. */
export async function consolesOf(sweep: Sweep, controller: Controller): Promise<Console[]> {
  if (controller.type === 'cloud') {
    const listed = await sweep.ask({ controller }, ({ fleet }) => fleet.refreshAccount(controller));
    if (!listed) return [];
  }
  return sweep.selector.consoles(controller);
}

/** A local console lists its sites in its own turn, so it may always have some. */
function hasSelectedSites({ selector }: Sweep, console: Console): boolean {
  if (console.controller.type === 'local') return true;
  return runsNetwork(console) && selector.sites(console).length > 0;
}

export function requireOnline(console: Console): void {
  if (console.facts?.online !== false) return;
  const title = titleOf(targetOfConsole(console));
  throw new UnifiError('console_offline', `${title} is not connected to the cloud.`, {
    hint: 'Check its power and its internet connection.',
  });
}

async function onController<T>(
  { fleet, signal }: Turn,
  controller: Controller,
  kind: 'controller' | 'account',
  work: Work<T>,
): Promise<T[]> {
  if (kind === 'account' && fleet.limited) {
    await fleet.refresh(controller);
    if (!fleet.coversController(controller)) throw notCovered({ controller });
  }
  return [await work({ controller }, signal)];
}

async function onConsole<T>(
  { fleet, signal }: Turn,
  console: Console,
  work: Work<T>,
): Promise<T[]> {
  if (fleet.limited && console.controller.type === 'local') await fleet.refreshSites(console);
  if (!fleet.coversConsole(console)) throw notCovered(targetOfConsole(console));
  return [await work(targetOfConsole(console), signal)];
}

async function onSites<T>(sweep: Sweep, turn: Turn, console: Console, work: Work<T>): Promise<T[]> {
  if (console.controller.type === 'local') await turn.fleet.refreshSites(console);
  const answers = await pLimit(SITES_AT_ONCE).map(sweep.selector.sites(console), async (site) => {
    turn.signal.throwIfAborted();
    try {
      return [await work(targetOfSite(site), turn.signal)];
    } catch (error) {
      // Trouble with the console ends its turn; trouble with one site costs that site alone.
      if (turn.signal.aborted || hasCode(error, 'unreachable', 'auth', 'certificate')) throw error;
      sweep.failures.push({ target: targetOfSite(site), error: toUnifiError(error) });
      return [];
    } finally {
      if (!turn.signal.aborted) turn.extend();
    }
  });
  return answers.flat();
}
