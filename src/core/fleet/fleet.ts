import type { Runtime } from '../platform/runtime.ts';
import type { CallScope, CloudApi, CloudSite, ConsoleApi } from '../unifi/api.ts';
import { UnifiError } from '../util/errors.ts';
import { nameKey, nearest } from '../util/nearest.ts';
import { noteSharedNames } from '../util/seen-names.ts';
import type { Labels } from '../util/values.ts';
import { cacheService } from './cache/service.ts';
import { clientsService, connectionOf } from './connect.ts';
import { gatewayStates } from './gateway-sightings.ts';
import { carries, consoleLabels, siteLabels } from './labels.ts';
import { includedSites, includesConsole, type Inclusion } from './missing.ts';
import {
  type Console,
  type Controller,
  LOCAL_CONSOLE,
  presentConsoles,
  presentSites,
  type Site,
  type Target,
  targetOfConsole,
  titleOf,
} from './model.ts';
import { matchConsoles, sameSpelling } from './names.ts';
import type { RegistrySnapshot } from './registry-snapshot.ts';
import { type Registry, registryService } from './registry.ts';

interface FleetParts {
  runtime: Runtime;
  registry: Registry;
  snapshot: RegistrySnapshot;
  /** The labels that the caller is limited to. */
  scope: Labels;
  bounds: CallScope;
  inclusion: Inclusion;
}

/**
 * The fleet as one caller sees it. Anything outside the caller's labels is treated as absent rather
 * than forbidden, so that no count, suggestion or error reveals it.
 */
export class Fleet {
  readonly #parts: FleetParts;

  private constructor(parts: FleetParts) {
    this.#parts = parts;
  }

  static async open(runtime: Runtime, scope: Labels, bounds: CallScope): Promise<Fleet> {
    const registry = await runtime.use(registryService);
    const snapshot = await registry.current();
    noteSharedNames(snapshot.names);
    return new Fleet({ runtime, registry, snapshot, scope, bounds, inclusion: 'listed' });
  }

  /** The same fleet, with a different signal or write permission for its requests. */
  within(bounds: Partial<CallScope>): Fleet {
    return new Fleet({ ...this.#parts, bounds: { ...this.#parts.bounds, ...bounds } });
  }

  /** The same fleet, with the consoles and sites that have dropped out of their listings. */
  including(inclusion: Inclusion): Fleet {
    return new Fleet({ ...this.#parts, inclusion });
  }

  get runtime(): Runtime {
    return this.#parts.runtime;
  }

  get registry(): Registry {
    return this.#parts.registry;
  }

  get defaultController(): Controller | undefined {
    const controller = this.#parts.snapshot.defaultController;
    return controller && this.#seesController(controller) ? controller : undefined;
  }

  /** Disabled ones included. */
  controllers(): Controller[] {
    return [...this.#parts.snapshot.controllers.values()].filter((c) => this.#seesController(c));
  }

  consoles(controller: Controller): Console[] {
    return [...controller.consoles.values()].filter(
      (console) => includesConsole(console, this.#parts.inclusion) && this.#seesConsole(console),
    );
  }

  sites(console: Console): Site[] {
    return includedSites(console, this.#parts.inclusion).filter((site) => this.sees(site));
  }

  sees(site: Site): boolean {
    return carries(siteLabels(site), this.#parts.scope);
  }

  /** Whether the caller's scope includes every site on a console. */
  coversConsole(console: Console): boolean {
    return this.#seesConsole(console) && presentSites(console).every((site) => this.sees(site));
  }

  coversController(controller: Controller): boolean {
    const consoles = presentConsoles(controller);
    // An account also holds subscribers, workspaces and hosts not yet listed, so it needs the
    // labels itself.
    const labelled = controller.type === 'local' || carries(controller.labels, this.#parts.scope);
    return labelled && consoles.every((console) => this.coversConsole(console));
  }

  get limited(): boolean {
    return Object.keys(this.#parts.scope).length > 0;
  }

  /** Why the caller sees nothing, where its labels are the reason. */
  get unmatchedScope(): string | undefined {
    if (!this.limited || this.controllers().length > 0) return undefined;
    const labels = Object.entries(this.#parts.scope).map((pair) => pair.join('='));
    return `This token matches no site: it is limited to those labelled ${labels.join(', ')}.`;
  }

  /** By its exact name. */
  findController(name: string): Controller | undefined {
    const controller = this.#parts.snapshot.controllers.get(name);
    return controller && this.#seesController(controller) ? controller : undefined;
  }

  controllerWithId(id: string): Controller | undefined {
    const controller = this.#parts.snapshot.controllers.withId(id);
    return controller && this.#seesController(controller) ? controller : undefined;
  }

  /** By its name or display name. */
  controller(name: string): Controller {
    const controller = this.findController(name) ?? this.#byDisplayName(name);
    if (controller) return controller;
    const names = this.controllers().map((known) => known.name);
    const similar = nearest(name, names);
    throw new UnifiError('not_found', `There is no controller named "${name}".`, {
      hint:
        similar.length > 0 ? `Did you mean ${similar.join(', ')}?` : 'See `unifi controller list`.',
    });
  }

  /** What `--controller` accepts: a controller, a console's own name, or `controller/console`. */
  named(name: string): Target {
    const console = this.findController(name) ? undefined : this.#consoleNamed(name);
    const target = console ? targetOfConsole(console) : { controller: this.controller(name) };
    if (target.controller.enabled) return target;
    throw new UnifiError('not_found', `The controller ${target.controller.name} is disabled.`, {
      hint: `Enable it with \`unifi controller update ${target.controller.name} --enabled\`.`,
    });
  }

  async api(console: Console): Promise<ConsoleApi> {
    const { runtime, registry } = this.#parts;
    const clients = await runtime.use(clientsService);
    return clients.console(
      connectionOf(console.controller),
      {
        hostId: console.id === LOCAL_CONSOLE ? null : console.id,
        title: titleOf(targetOfConsole(console)),
        osVersion: console.facts?.osVersion,
        capabilities: console.capabilities,
        onProbed: (capabilities) => registry.learnCapabilities(console, capabilities),
      },
      await this.#boundsAt(targetOfConsole(console)),
    );
  }

  async cloud(controller: Controller): Promise<CloudApi> {
    const clients = await this.#parts.runtime.use(clientsService);
    return clients.cloud(connectionOf(controller), await this.#boundsAt({ controller }));
  }

  /** Asks a console for its sites, remembers them, and returns those that the caller sees. */
  async refreshSites(console: Console): Promise<Site[]> {
    this.registry.learnSites(console, await (await this.api(console)).sites());
    return this.sites(console);
  }

  /** Refreshes the sites of every console in a cloud account, with one request for each page. */
  async refreshAccount(controller: Controller): Promise<Map<Site, CloudSite>> {
    const cloud = await this.cloud(controller);
    const [hosts, cloudSites] = await Promise.all([cloud.hosts(), cloud.sites()]);
    this.registry.learnHosts(controller, hosts);

    const byHost = new Map<string, CloudSite[]>(hosts.map((host) => [host.id, []]));
    for (const cloudSite of cloudSites) byHost.get(cloudSite.hostId)?.push(cloudSite);
    const seen = new Map<Site, CloudSite>();
    for (const console of presentConsoles(controller)) {
      const listed = byHost.get(console.id) ?? [];
      const identities = listed.map(({ status }) => status.site);
      this.registry.learnSites(console, identities);
      // The cloud's data for a disconnected console dates from the disconnection.
      if (console.facts?.online) {
        this.registry.learnGateways(console, gatewayStates(listed.map(({ status }) => status)));
      }
      for (const cloudSite of listed) {
        const site = console.sites.get(cloudSite.status.site.shortName);
        if (site && this.sees(site)) seen.set(site, cloudSite);
      }
    }
    return seen;
  }

  async refresh(controller: Controller): Promise<void> {
    const local = controller.consoles.get(LOCAL_CONSOLE);
    await (local ? this.refreshSites(local) : this.refreshAccount(controller));
  }

  /** Every write goes through this scope, so no tool can forget to invalidate the cache. */
  async #boundsAt(target: Target): Promise<CallScope> {
    const { runtime, bounds } = this.#parts;
    const cache = bounds.mayWrite && (await runtime.use(cacheService));
    if (!cache) return bounds;
    const aroundWrite: CallScope['aroundWrite'] = bounds.aroundWrite ?? ((send) => send());
    return { ...bounds, aroundWrite: (send) => cache.aroundWrite(target, () => aroundWrite(send)) };
  }

  #seesConsole(console: Console): boolean {
    const sites = includedSites(console, this.#parts.inclusion);
    return sites.length > 0
      ? sites.some((site) => this.sees(site))
      : carries(consoleLabels(console), this.#parts.scope);
  }

  #seesController(controller: Controller): boolean {
    if (!this.limited) return true;
    const labelled = controller.type === 'cloud' && carries(controller.labels, this.#parts.scope);
    return labelled || this.consoles(controller).length > 0;
  }

  #byDisplayName(name: string): Controller | undefined {
    const wanted = nameKey(name);
    const spelled = this.controllers().filter(({ displayName, givenName = displayName }) =>
      [displayName, givenName].some((known) => sameSpelling(known, name)),
    );
    const found =
      spelled.length > 0
        ? spelled
        : this.controllers().filter(
            (one) => one.name === wanted || nameKey(one.displayName) === wanted,
          );
    return found.length === 1 ? found[0] : undefined;
  }

  #consoleNamed(name: string): Console | undefined {
    const [, account = '', rest = ''] = /^([^/]+)\/(.+)$/.exec(name) ?? [];
    const controller = this.findController(account);
    const found = controller
      ? matchConsoles(this.consoles(controller), rest)
      : this.controllers()
          .flatMap((known) => this.consoles(known))
          .filter((console) => console.alias === name);
    return found.length === 1 ? found[0] : undefined;
  }
}
