import { isDeepStrictEqual } from 'node:util';
import { redisService } from '../platform/redis/service.ts';
import type { Runtime, Service } from '../platform/runtime.ts';
import { storeService } from '../platform/store/service.ts';
import type { Store, Writer } from '../platform/store/store.ts';
import { type Vault, vaultService } from '../platform/store/vault.ts';
import type { Capabilities } from '../unifi/api.ts';
import type { Host, SiteIdentity } from '../unifi/model.ts';
import { GatewaySightings, type GatewayStates } from './gateway-sightings.ts';
import { NO_EVIDENCE } from './machine-evidence.ts';
import {
  type Console,
  type Controller,
  type MachineEvidence,
  newConsole,
  type Site,
} from './model.ts';
import { RegistryCache } from './registry-cache.ts';
import { recordChanges, startEpoch } from './registry-changes.ts';
import type { RegistrySnapshot } from './registry-snapshot.ts';
import { saveConsole, saveSite } from './rows.ts';

/**
 * The Redis channel that tells workers, which cache the registry, of an edit. Calls check the
 * version instead.
 */
export const REGISTRY_CHANGED = 'unifi:registry:v1:changed';

/**
 * The whole registry, unfiltered. Tools see it through `Fleet`, which applies the caller's scope.
 */
export class Registry {
  readonly #store: Store;
  readonly #runtime: Runtime;
  readonly #cache: RegistryCache;
  readonly #sightings = new GatewaySightings();

  constructor(store: Store, vault: Vault, runtime: Runtime) {
    this.#store = store;
    this.#runtime = runtime;
    this.#cache = new RegistryCache(store, { vault, settings: runtime.settings });
  }

  /** The current registry or, while the store is unreachable, the last one loaded. */
  current(): Promise<RegistrySnapshot> {
    return this.#cache.current();
  }

  /**
   * One transaction that adds, changes or removes these controllers, or their consoles or sites.
   * Every process then reloads them, and them alone.
   */
  editControllers<T>(
    controllers: { id: string }[],
    work: (writer: Writer) => Promise<T>,
  ): Promise<T> {
    const ids = controllers.map(({ id }) => id);
    return this.#commit(work, (writer) => recordChanges(writer, ids));
  }

  /** One transaction that may change anything. Every process then reloads the whole registry. */
  edit<T>(work: (writer: Writer) => Promise<T>): Promise<T> {
    return this.#commit(work, startEpoch);
  }

  learnCapabilities(console: Console, capabilities: Capabilities): void {
    const { probedAt } = capabilities;
    const changed = !isDeepStrictEqual({ ...console.capabilities, probedAt }, capabilities);
    console.capabilities = capabilities;
    this.#saveReading(console, changed, (writer) =>
      saveConsole(writer, console, { capabilities: JSON.stringify(capabilities) }),
    );
  }

  learnMachine(console: Console, machine: MachineEvidence): void {
    const essence = ({ mac, boots, host }: MachineEvidence) => [
      mac,
      host,
      boots.map(({ startedAt, addresses }) => [startedAt, addresses]),
    ];
    const changed = !isDeepStrictEqual(essence(console.machine ?? NO_EVIDENCE), essence(machine));
    console.machine = machine;
    this.#saveReading(console, changed, (writer) =>
      saveConsole(writer, console, { machine: JSON.stringify(machine) }),
    );
  }

  /** Records the gateway states that one route has just reported. */
  learnGateways(console: Console, states: GatewayStates): void {
    for (const [direct, host] of this.#sightings.add(console, states)) {
      this.learnMachine(direct, { ...(direct.machine ?? NO_EVIDENCE), host });
    }
  }

  /** Records an account's complete list of hosts. */
  learnHosts(controller: Controller, hosts: Host[]): void {
    const listed = new Set(hosts.map((host) => host.id));
    const changed = [...controller.consoles.values()].filter((c) => c.present && !listed.has(c.id));
    for (const console of changed) console.present = false;
    for (const { id, raw, ...facts } of hosts) {
      const console = controller.consoles.get(id) ?? newConsole(controller, id);
      if (console.present && isDeepStrictEqual(console.facts, facts)) continue;
      controller.consoles.set(
        id,
        Object.assign(console, { facts, present: true, forgotten: false }),
      );
      changed.push(console);
    }
    this.#saveLater(controller, changed, (writer, console) =>
      saveConsole(writer, console, {
        facts: JSON.stringify(console.facts),
        present: Number(console.present),
        forgotten: Number(console.forgotten),
      }),
    );
  }

  /** Records a console's complete list of sites. */
  learnSites(console: Console, identities: SiteIdentity[]): void {
    for (const identity of identities) this.#learnShortName(console, identity);
    const listed = new Set(identities.map((identity) => identity.shortName));
    const changed = [...console.sites.values()].filter(
      (s) => s.present && !listed.has(s.shortName),
    );
    for (const site of changed) site.present = false;
    for (const identity of identities) {
      const known = console.sites.get(identity.shortName);
      const site = siteFrom(console, identity);
      if (!known || !sameSite(known, site)) changed.push(Object.assign(known ?? site, site));
      // Added afresh, so that the sites are in the controller's own order.
      console.sites.delete(site.shortName);
      console.sites.set(site.shortName, known ?? site);
    }
    this.#saveLater(console.controller, changed, saveSite);
  }

  /** A site of Network 9.0 may be stored under its UUID. It keeps its labels, and is not missing. */
  #learnShortName(console: Console, identity: SiteIdentity): void {
    const former = console.sites.get(identity.uuid ?? '');
    if (!former || console.sites.has(identity.shortName)) return;
    const site = { ...siteFrom(console, identity), ownLabels: former.ownLabels };
    console.sites.set(site.shortName, site);
    Object.assign(former, { present: false, forgotten: true });
    this.#saveLater(console.controller, [former, site], (writer, one) =>
      saveSite(writer, one, { labels: JSON.stringify(one.ownLabels) }),
    );
  }

  /** If only the time of the reading is new, no process need reload the controller. */
  #saveReading(console: Console, changed: boolean, save: (writer: Writer) => Promise<unknown>) {
    if (changed) this.#saveLater(console.controller, [console], save);
    else this.#store.writeLaterFor([console.controller.id], save);
  }

  #saveLater<Item>(
    controller: Controller,
    items: Item[],
    save: (writer: Writer, item: Item) => Promise<unknown>,
  ): void {
    if (items.length === 0) return;
    this.#cache.noteModified(controller);
    this.#store.writeLaterFor([controller.id], async (writer) => {
      for (const item of items) await save(writer, item);
      await recordChanges(writer, [controller.id]);
    });
  }

  async #commit<T>(
    work: (writer: Writer) => Promise<T>,
    announce: (writer: Writer) => Promise<void>,
  ): Promise<T> {
    // Flush pending writes first, since the edit may depend on them.
    await this.#store.flush();
    const result = await this.#store.writeExclusive(async (writer) => {
      const value = await work(writer);
      await announce(writer);
      return value;
    });
    await (await this.#runtime.use(redisService))?.publish(REGISTRY_CHANGED);
    return result;
  }
}

/** A site as just listed, with its labels and the ids that other APIs have given it. */
export function siteFrom(console: Console, identity: SiteIdentity): Site {
  const known = console.sites.get(identity.shortName);
  return {
    console,
    shortName: identity.shortName,
    name: identity.name,
    uuid: identity.uuid ?? known?.uuid ?? null,
    legacyId: identity.legacyId ?? known?.legacyId ?? null,
    gatewayMac: identity.gatewayMac ?? known?.gatewayMac ?? null,
    ownLabels: known?.ownLabels ?? {},
    present: true,
    forgotten: false,
  };
}

function sameSite(one: Site, other: Site): boolean {
  const fields = ['name', 'uuid', 'legacyId', 'gatewayMac', 'present', 'forgotten'] as const;
  return fields.every((field) => one[field] === other[field]);
}

export const registryService: Service<Registry> = {
  open: async (runtime) =>
    new Registry(await runtime.use(storeService), await runtime.use(vaultService), runtime),
};
