// Acts for whoever is behind a rollout, with the role and labels that they have at each moment.
import { leastRoleFor, type Principal, roleAllows } from '../../auth/principal.ts';
import { currentRights } from '../../auth/stored-principal.ts';
import { Fleet } from '../../fleet/fleet.ts';
import { type Site, targetOfConsole, targetOfSite } from '../../fleet/model.ts';
import { applyPlan, findPlace, type PlannedCall } from '../../pipeline/index.ts';
import type { Tier } from '../../platform/roles.ts';
import type { Runtime } from '../../platform/runtime.ts';
import { storeService } from '../../platform/store/service.ts';
import type { PlaceKey } from '../../platform/store/tables/history.ts';
import { refusalOf } from '../../tool/authorise.ts';
import type { Caller, CallRequest } from '../../tool/caller.ts';
import type { ConsoleContext, Context } from '../../tool/context.ts';
import { loadTool } from '../../tool/sources.ts';
import { hasCode, UnifiError } from '../../util/errors.ts';
import type { JsonObject } from '../../util/values.ts';
import type { Initiator, Rollout } from './model.ts';

/** The caller may no longer make the rollout's changes. Nothing has failed, but it must halt. */
export class Unauthorised extends Error {}

export async function refusalOfTool(context: Context, name: string) {
  const { runtime, principal, settings, caller } = context;
  const { entry } = await loadTool(runtime, name);
  return refusalOf(entry, { principal, settings, channel: caller.channel });
}

/** Refuses a caller who may start a rollout, but not use a tool that it would call. */
export async function requireTool(context: Context, name: string): Promise<void> {
  const refusal = await refusalOfTool(context, name);
  if (refusal) throw refusal;
}

/** A site or, for a change to a whole console, that console. */
export type RolloutPlace = ReturnType<typeof targetOfConsole>;

/** Finds stored places among what the caller now sees. */
export function placeFinder(fleet: Fleet): (place: PlaceKey) => RolloutPlace | undefined {
  const controllers = new Map(fleet.controllers().map((one) => [one.id, one]));
  return ({ controller_id, console_id, site: shortName }) => {
    const console = controllers.get(controller_id)?.consoles.get(console_id);
    if (!console?.controller.enabled || !console.present) return undefined;
    if (!shortName) return fleet.coversConsole(console) ? targetOfConsole(console) : undefined;
    const site = console.sites.get(shortName);
    return site?.present && fleet.sees(site) ? targetOfSite(site) : undefined;
  };
}

export function siteFinder(fleet: Fleet): (place: PlaceKey) => Site | undefined {
  const find = placeFinder(fleet);
  return (place) => find(place)?.site;
}

export class RolloutCaller {
  readonly #runtime: Runtime;
  readonly #caller: Caller;
  readonly #rolloutId: string;
  readonly #tier: Tier;
  readonly #signal: AbortSignal;

  constructor(runtime: Runtime, caller: Caller, { id, terms }: Rollout, signal: AbortSignal) {
    const { channel, sessionId, remote } = caller;
    this.#runtime = runtime;
    // The whole was confirmed, so nobody is asked about its parts.
    this.#caller = { channel, sessionId, remote, identify: () => caller.identify() };
    this.#rolloutId = id;
    this.#tier = terms.tier ?? 'destructive';
    this.#signal = signal;
  }

  /** For reading, by a caller whose role still allows the rollout, and who may use `tool`. */
  async context(tool?: string): Promise<Context> {
    try {
      const context = this.#contextOf(await this.#caller.identify());
      if (tool) await requireTool(context, tool);
      const { role } = context.principal;
      if (roleAllows(role, this.#tier)) return context;
      throw new Unauthorised(
        `This rollout needs the ${leastRoleFor(this.#tier)} role, and its caller's role is now ${role}.`,
      );
    } catch (error) {
      if (hasCode(error, 'auth', 'forbidden', 'read_only')) throw new Unauthorised(error.message);
      throw error;
    }
  }

  /** Undefined where the site or console is gone, or has left the caller's labels. */
  async at(place: PlaceKey, tool: string): Promise<ConsoleContext | undefined> {
    const context = await this.context(tool);
    const fleet = await context.fleet();
    const { console, site } = findPlace(fleet, place) ?? {};
    if (!console?.present || !console.controller.enabled || site?.present === false)
      return undefined;
    return {
      ...context,
      ...targetOfConsole(console),
      ...(site && { site }),
      api: await fleet.api(console),
    };
  }

  /** Applies one call on the engine, journaled and audited as a part of the rollout. */
  async apply(
    call: PlannedCall,
    options?: Pick<CallRequest, 'callId' | 'beforeApply'>,
  ): Promise<JsonObject> {
    const origin = { runtime: this.#runtime, caller: this.#caller, signal: this.#signal };
    return (await applyPlan(origin, call, { ...options, parentId: this.#rolloutId })).result;
  }

  #contextOf(principal: Principal): Context {
    const [runtime, signal] = [this.#runtime, this.#signal];
    const refuse = () => Promise.reject(new UnifiError('internal', 'This context only reads.'));
    return {
      runtime,
      settings: runtime.settings,
      caller: this.#caller,
      principal,
      callId: this.#rolloutId,
      signal,
      store: () => runtime.use(storeService),
      fleet: () => Fleet.open(runtime, principal.scope.labels, { signal, mayWrite: false }),
      progress: () => undefined,
      emit: undefined,
      deliver: refuse,
      reveal: refuse,
      call: refuse,
    };
  }
}

/** The initiator, for a process that lacks their token. An issued token is looked up on every call. */
export function callerFor({ principal, door }: Initiator, runtime: Runtime): Caller {
  return { channel: door, identify: () => currentRights(runtime, principal) };
}
