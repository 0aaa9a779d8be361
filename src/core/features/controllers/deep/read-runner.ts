// Runs every read at a controller, and at one of its consoles and a few sites.
import type { Fleet } from '../../../fleet/fleet.ts';
import {
  type Console,
  type Controller,
  runsNetwork,
  type Site,
  type Target,
  targetOfConsole,
  titleOf,
} from '../../../fleet/model.ts';
import { matchesSite } from '../../../fleet/names.ts';
import type { Context } from '../../../tool/context.ts';
import type { TargetKind, ToolEntry } from '../../../tool/entry.ts';
import { objects } from '../../../unifi/decode/fields.ts';
import { applicationAbsent, isAbsence } from '../../../unifi/failures.ts';
import { hasCode, toUnifiError, type UnifiError } from '../../../util/errors.ts';
import type { JsonObject } from '../../../util/values.ts';
import { argumentsFor, readsAt } from './reads.ts';
import type { ReplyLog } from './reply-log.ts';

/** One controller's sites run the same software, so more of them would show little that is new. */
const MOST_SITES = 3;

/** These mean that the controller lacks the read, or that the caller may not make it. */
const NOT_OFFERED = ['unsupported', 'forbidden', 'ambiguous'];

export interface ReadOutcome {
  tool: string;
  place: string;
  status: 'ok' | 'failed' | 'skipped';
  code?: UnifiError['code'];
  reason?: string;
}

interface Stop {
  kind: TargetKind;
  target: Target;
  classicOnly?: boolean;
}

export class ReadRunner {
  readonly outcomes: ReadOutcome[] = [];
  readonly sites: Site[] = [];
  readonly #context: Context;
  readonly #fleet: Fleet;
  readonly #log: ReplyLog;

  constructor(context: Context, fleet: Fleet, log: ReplyLog) {
    this.#context = context;
    this.#fleet = fleet.within({ inspector: log });
    this.#log = log;
  }

  /** The site that `wanted` names, if any, is among those that are read. */
  async run(controller: Controller, wanted = ''): Promise<void> {
    const stops = await this.#plan(controller, (site) => matchesSite(site, wanted));
    for (const [done, stop] of stops.entries()) await this.#readAll(stop, done, stops.length);
  }

  async #plan(controller: Controller, isWanted: (site: Site) => boolean): Promise<Stop[]> {
    const fleet = this.#fleet;
    await this.#attempt('list_sites', { controller }, () => fleet.refresh(controller));
    const reachable = fleet.consoles(controller).filter(({ facts }) => facts?.online !== false);
    const holdsWanted = (console: Console) => fleet.sites(console).some(isWanted);
    // One console, since the connector's rate limit makes each take over a minute.
    const console = reachable.find(holdsWanted) ?? reachable.find(runsNetwork) ?? reachable[0];
    const stops: Stop[] = [{ kind: 'controller', target: { controller } }];
    if (controller.type === 'cloud') stops.push({ kind: 'account', target: { controller } });
    if (!console) return stops;
    const target = targetOfConsole(console);
    stops.push({ kind: 'console', target });
    if (!runsNetwork(console)) return stops;
    // Probed and listed afresh, since a replay will be asked for both.
    const apis = await this.#attempt('get_application_info', target, async () => {
      const api = await fleet.api(console);
      const capabilities = await api.probe();
      await api.sites();
      return capabilities;
    });
    if (!apis) return stops;
    for (const site of firstFew(
      fleet.sites(console),
      isWanted,
      controller.type === 'cloud' ? 1 : MOST_SITES,
    )) {
      this.sites.push(site);
      const stop = { kind: 'site', target: { controller, console, site } } as const;
      stops.push(stop);
      if (apis.integration && apis.classic) stops.push({ ...stop, classicOnly: true });
    }
    return stops;
  }

  async #readAll({ kind, target, classicOnly }: Stop, done: number, total: number): Promise<void> {
    const inspector = { aroundRead: this.#log.aroundRead, classicOnly };
    const firstRows = new Map<ToolEntry, JsonObject | undefined>();
    const absent = new Map<string | undefined, UnifiError>();
    for (const entry of readsAt(kind)) {
      this.#context.progress({ done, total, message: `${titleOf(target)}: ${entry.name}` });
      const input = argumentsFor(entry, firstRows);
      if (!input) {
        const reason = 'No listed row gives its arguments.';
        this.outcomes.push({ tool: entry.name, place: titleOf(target), status: 'skipped', reason });
        continue;
      }
      const application = entry.needs?.application;
      const result = await this.#attempt(entry.name, target, async () => {
        const absence = absent.get(application);
        if (absence) throw absence;
        return this.#context
          .call(entry.name, { ...input, ...aimAt(entry, target) }, { inspector })
          .catch((error: unknown) => {
            if (application && isAbsence(error)) absent.set(application, toUnifiError(error));
            // A console without InnerSpace answers as if only the path were missing.
            if (entry.name.includes('innerspace') && hasCode(error, 'not_found')) {
              throw applicationAbsent('innerspace', error.message);
            }
            throw error;
          });
      });
      firstRows.set(entry, objects(result?.data)[0]);
    }
  }

  async #attempt<Result>(tool: string, target: Target, read: () => Promise<Result>) {
    const place = titleOf(target);
    try {
      const result = await read();
      this.outcomes.push({ tool, place, status: 'ok' });
      return result;
    } catch (error) {
      this.#context.signal.throwIfAborted();
      const { code, message: reason } = toUnifiError(error);
      const status = NOT_OFFERED.includes(code) ? 'skipped' : 'failed';
      this.outcomes.push({ tool, place, status, code, reason });
      return undefined;
    }
  }
}

function firstFew<Item>(items: Item[], isWanted: (item: Item) => boolean, most: number): Item[] {
  return [...new Set([...items.filter(isWanted), ...items])].slice(0, most);
}

function aimAt({ controls }: ToolEntry, { controller, console, site }: Target): JsonObject {
  const aim = {
    controller: controller.name,
    console_id: controller.type === 'cloud' ? console?.id : undefined,
    site_id: site?.shortName,
  };
  return Object.fromEntries(
    Object.entries(aim).filter(([name, value]) => value !== undefined && name in controls),
  );
}
