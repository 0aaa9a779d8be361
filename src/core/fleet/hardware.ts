// Asks direct routes which machine they lead to, so that two routes to one can be recognised.
import { isAdopted, isGateway } from '../unifi/gateway.ts';
import type { Device, SiteStatus } from '../unifi/model.ts';
import { FRESH_FOR_MS } from '../unifi/probe.ts';
import { hasCode } from '../util/errors.ts';
import { DuplicateRoutes } from './duplicate-routes.ts';
import type { Fleet } from './fleet.ts';
import { type GatewayStates, gatewayStates, needsGatewayEvidence } from './gateway-sightings.ts';
import { NO_EVIDENCE, withBoot } from './machine-evidence.ts';
import { type Console, type Controller, isDirect, presentSites, type Site } from './model.ts';
import type { Sweep, SweepSlot } from './sweep.ts';

/** One gateway identifies a whole console, so stop looking for one after this many sites. */
const SITES_TO_TRY = 3;

/** Never fails a sweep: a route that cannot be identified keeps its stored identity. */
export class Hardware {
  readonly #sweep: Sweep;
  /** The duplicate routes that were known when the sweep began. */
  readonly #duplicates: DuplicateRoutes;
  readonly #accounts: Controller[];
  readonly #identified = new Set<Console>();
  /** Gateway states that the sweep has already read for other purposes. */
  readonly #gateways = new Map<Console, GatewayStates>();

  constructor(sweep: Sweep) {
    const { selector } = sweep;
    this.#sweep = sweep;
    this.#accounts = selector.controllers.filter(({ type }) => type === 'cloud');
    this.#duplicates = new DuplicateRoutes(
      selector.controllers.flatMap((one) => selector.consoles(one)),
    );
  }

  noteDevices(site: Site, devices: Device[]): void {
    const { console } = site;
    const gateway = devices.filter(isAdopted).find(isGateway);
    const gatewayMac = gateway?.macAddress;
    if (!isDirect(console) || !gatewayMac) return;
    this.#note(console, new Map([[gatewayMac, gateway.state === 'ONLINE']]));
    if (site.gatewayMac === gatewayMac) return;
    const sites = presentSites(console).map((one) => (one === site ? { ...one, gatewayMac } : one));
    this.#sweep.fleet.registry.learnSites(console, sites);
  }

  noteStatuses(console: Console, statuses: SiteStatus[]): void {
    this.#note(console, gatewayStates(statuses));
  }

  /** A match causes a route to be skipped, so it is verified again before it is relied on. */
  async identify({ fleet }: SweepSlot, console: Console): Promise<void> {
    if (!isDirect(console) || this.#identified.has(console)) return;
    this.#identified.add(console);
    if (this.#duplicates.of(console).length > 1 || isDue(fleet, console)) {
      await this.readMachine(fleet, console);
    }
    if (this.#mayHaveHost(console)) await ignoringFailure(this.#findGateway(fleet, console));
    this.#report(console);
  }

  /**
   * For health checks, which have already read the gateways and can afford one more request an
   * hour.
   */
  async identifyHourly({ fleet }: SweepSlot, console: Console): Promise<void> {
    if (isDue(fleet, console)) await this.readMachine(fleet, console);
    this.#report(console);
  }

  async readMachine(fleet: Fleet, console: Console): Promise<void> {
    const api = await fleet.api(console);
    const selfHosted = console.capabilities?.platform === 'self-hosted';
    const mac = selfHosted
      ? null
      : ((await ignoringFailure(api.consoleMac())) ?? console.machine?.mac ?? null);
    const [site] = mac ? [] : ((await ignoringFailure(this.#sites(fleet, console))) ?? []);
    const boot = site && (await ignoringFailure(api.boot(site)));
    const { boots, host } = console.machine ?? NO_EVIDENCE;
    const checkedAt = Date.now();
    fleet.registry.learnMachine(
      console,
      mac
        ? { ...NO_EVIDENCE, mac, checkedAt }
        : { mac, boots: boot ? withBoot(boots, boot) : boots, host, checkedAt },
    );
  }

  #note(console: Console, states: GatewayStates): void {
    const known = this.#gateways.get(console) ?? new Map<string, boolean>();
    for (const [mac, online] of states) known.set(mac, online);
    this.#gateways.set(console, known);
  }

  #report(console: Console): void {
    const states = this.#gateways.get(console);
    this.#gateways.delete(console);
    if (states && needsGatewayEvidence(console)) {
      this.#sweep.fleet.registry.learnGateways(console, states);
    }
  }

  /** An account that has never been listed may hold any host. */
  #mayHaveHost(console: Console): boolean {
    return (
      needsGatewayEvidence(console) &&
      this.#accounts.some(
        ({ consoles }) =>
          consoles.size === 0 ||
          [...consoles.values()].some((host) => needsGatewayEvidence(console, host)),
      )
    );
  }

  async #findGateway(fleet: Fleet, console: Console): Promise<void> {
    const api = await fleet.api(console);
    for (const site of (await this.#sites(fleet, console)).slice(0, SITES_TO_TRY)) {
      if ([...(this.#gateways.get(console)?.values() ?? [])].includes(true)) return;
      this.noteDevices(site, (await api.devices(site)).data);
    }
  }

  async #sites(fleet: Fleet, console: Console): Promise<Site[]> {
    if (console.sites.size === 0) await fleet.refreshSites(console);
    return this.#sweep.selector.sites(console).filter((site) => site.present);
  }
}

function isDue(fleet: Fleet, { machine }: Console): boolean {
  return Date.now() - (machine?.checkedAt ?? 0) >= FRESH_FOR_MS && fleet.controllers().length > 1;
}

function ignoringFailure<T>(attempt: Promise<T>): Promise<T | undefined> {
  return attempt.catch((error: unknown) => {
    if (hasCode(error, 'internal', 'interrupted', 'deadline')) throw error;
    return undefined;
  });
}
