import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { redisService } from '../platform/redis/service.ts';
import type { Runtime, Service } from '../platform/runtime.ts';
import { StoreOutage } from '../platform/store/outage.ts';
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
import { loadSnapshot, readProperty, type RegistrySnapshot } from './registry-snapshot.ts';
import { saveAnchor, saveConsole, saveProperty, saveSite } from './rows.ts';

/** Changes with every edit, which tells other processes to reload the registry. */
const REVISION = 'registry_revision';
/**
 * The Redis channel that tells workers, which cache the registry, of an edit. Calls check the
 * revision instead.
 */
export const REGISTRY_CHANGED = 'unifi:registry:v1:changed';

/**
 * The whole registry, unfiltered. Tools see it through `Fleet`, which applies the caller's scope.
 */
export class Registry {
  readonly #store: Store;
  readonly #vault: Vault;
  readonly #runtime: Runtime;
  readonly #sightings = new GatewaySightings();
  #loaded: { revision: string | undefined; snapshot: Promise<RegistrySnapshot> } | undefined;
  #last: RegistrySnapshot | undefined;

  constructor(store: Store, vault: Vault, runtime: Runtime) {
    this.#store = store;
    this.#vault = vault;
    this.#runtime = runtime;
  }

  /** The current registry or, while the store is unreachable, the last one loaded. */
  async current(): Promise<RegistrySnapshot> {
    try {
      return (this.#last = await this.#stored());
    } catch (error) {
      if (error instanceof StoreOutage && this.#last) return this.#last;
      throw error;
    }
  }

  /** One transaction that changes controllers, consoles or sites. */
  async edit<T>(work: (writer: Writer) => Promise<T>): Promise<T> {
    // Flush pending writes first, since the edit may depend on them.
    await this.#store.flush();
    const result = await this.#store.writeExclusive(async (writer) => {
      await saveProperty(writer, REVISION, randomUUID());
      return work(writer);
    });
    await (await this.#runtime.use(redisService))?.publish(REGISTRY_CHANGED);
    return result;
  }

  learnCapabilities(console: Console, capabilities: Capabilities): void {
    console.capabilities = capabilities;
    // The revision is not bumped: another process can probe for itself, and need not reload the
    // registry.
    this.#store.writeLaterFor([console.controller.id], (writer) =>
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
    const save = (writer: Writer) =>
      saveConsole(writer, console, { machine: JSON.stringify(machine) });
    // Make other processes reload the registry only if something changed.
    if (changed) this.#saveLater(console.controller, [console], save);
    else this.#store.writeLaterFor([console.controller.id], save);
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
      if (known && sameSite(known, site)) continue;
      console.sites.set(site.shortName, Object.assign(known ?? site, site));
      changed.push(site);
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

  #saveLater<Item>(
    { id }: Controller,
    items: Item[],
    save: (writer: Writer, item: Item) => Promise<unknown>,
  ): void {
    if (items.length === 0) return;
    this.#store.writeLaterFor([id], async (writer) => {
      for (const item of items) await save(writer, item);
      await saveProperty(writer, REVISION, randomUUID());
    });
  }

  async #stored(): Promise<RegistrySnapshot> {
    const revision = await readProperty(this.#store.read, REVISION);
    if (!this.#loaded || this.#loaded.revision !== revision) {
      const snapshot = this.#load();
      this.#loaded = { revision, snapshot };
      snapshot.catch(() => (this.#loaded = undefined));
    }
    return this.#loaded.snapshot;
  }

  async #load(): Promise<RegistrySnapshot> {
    await this.#store.flush();
    const snapshot = await loadSnapshot(this.#store.read, this.#vault, this.#runtime.settings);
    const unregistered = snapshot.controllers.get('default');
    if (unregistered?.registered === false) {
      this.#store.writeLater((writer) => saveAnchor(writer, unregistered));
    }
    return snapshot;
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
