// Learns the hardware of sites that are reached directly, by which their twins are recognised.
import { hasCode } from '../errors.ts';
import { isAdopted, isGateway } from '../unifi/gateway.ts';
import type { Device } from '../unifi/model.ts';
import { type Console, LOCAL_CONSOLE, presentSites, type Site } from './model.ts';
import type { Sweep, Turn } from './sweep.ts';

/** One gateway identifies a whole console, so a console with none is not searched to its end. */
const SITES_TO_TRY = 3;

export class Hardware {
  readonly #sweep: Sweep;
  readonly #seen = new Map<Site, { gateway: string | null; all: (string | null)[] }>();

  constructor(sweep: Sweep) {
    this.#sweep = sweep;
  }

  note(site: Site, devices: Device[]): void {
    if (site.console.id !== LOCAL_CONSOLE) return;
    const adopted = devices.filter(isAdopted);
    const gateway = adopted.find(isGateway)?.macAddress ?? null;
    this.#seen.set(site, { gateway, all: adopted.map((device) => device.macAddress) });
  }

  /** Whether a console could have a twin in this sweep, and nothing known would show it. */
  unknown(console: Console): boolean {
    return (
      console.id === LOCAL_CONSOLE &&
      this.#sweep.selector.controllers.length > 1 &&
      presentSites(console).every((site) => site.gatewayMac === null)
    );
  }

  /** Reads the devices of a console that is still unknown. Failing to costs the sweep nothing. */
  async identify({ fleet }: Turn, console: Console): Promise<void> {
    if (!this.unknown(console)) return;
    const api = await fleet.api(console);
    try {
      if (console.sites.size === 0) await fleet.refreshSites(console);
      for (const site of this.#sweep.selector.sites(console).slice(0, SITES_TO_TRY)) {
        this.note(site, (await api.devices(site)).data);
        if (this.#seen.get(site)?.gateway) return;
      }
    } catch (error) {
      if (hasCode(error, 'internal')) throw error;
    }
  }

  /** Called when the sweep is over, since only then are the accounts' hosts known. */
  remember(): void {
    const { fleet, selector } = this.#sweep;
    const hosts = new Set(
      selector.controllers
        .flatMap((controller) => selector.consoles(controller))
        .flatMap((console) => console.facts?.mac ?? []),
    );
    const macOf = (site: Site) => {
      const seen = this.#seen.get(site);
      return seen?.all.find((mac) => mac !== null && hosts.has(mac)) ?? seen?.gateway ?? null;
    };
    for (const console of new Set([...this.#seen.keys()].map((site) => site.console))) {
      const sites = presentSites(console).map((site) => ({ ...site, gatewayMac: macOf(site) }));
      fleet.registry.learnSites(console, sites);
    }
  }
}
