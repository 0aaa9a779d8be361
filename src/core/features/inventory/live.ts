// Reads parts of every selected site in one sweep, and stores what it read.
import { completeCloudStatuses } from '../../fleet/cloud-status.ts';
import { Hardware } from '../../fleet/hardware.ts';
import { type Console, type Site, targetOfSite } from '../../fleet/model.ts';
import { siteFrom } from '../../fleet/registry.ts';
import { eachSite, runSweepTask, type SweepTask, withoutSpareRoutes } from '../../fleet/routes.ts';
import type { SweepRequest } from '../../fleet/selection.ts';
import { SiteMemories } from '../../fleet/site-memories.ts';
import { failureRows, Sweep, type SweepSlot } from '../../fleet/sweep.ts';
import type { Context } from '../../tool/context.ts';
import {
  clientsWithPorts,
  consoleVersions,
  deviceStats,
  departedSince,
  devicesWithFirmware,
  devicesWithPorts,
} from '../../unifi/extras.ts';
import type { Device } from '../../unifi/model.ts';
import { type ErrorCode, UnifiError } from '../../util/errors.ts';
import { DAY_MS } from '../../util/time.ts';
import { arrange } from './arrange.ts';
import { type Keep, readAccount } from './from-account.ts';
import type { Part, Parts, Readings } from './parts.ts';
import { clientRecords, deviceRecords, statusRecord, withAttachments } from './parts.ts';
import { saveSnapshots } from './snapshots.ts';

/** A busy guest network sees thousands of clients a month, and each snapshot holds them all. */
const DEPARTED_KEPT_MS = 30 * DAY_MS;

/** `countsOnly` is for a caller that shows no uplinks, and so need not ask cloud consoles for priorities. */
export async function readLive<P extends Part>(
  context: Context,
  request: SweepRequest,
  parts: P[],
  { countsOnly = false } = {},
): Promise<Readings<P>> {
  const startedAt = Date.now();
  const sweep = await Sweep.of(context, request);
  const { selector } = sweep;
  const remembered = parts.some((part) => part === 'status') ? selector.controllers : [];
  const survey = new Survey(sweep, parts, await SiteMemories.load(context, remembered), countsOnly);
  await runSweepTask(sweep, survey);
  const { found } = survey;
  saveSnapshots(await context.store(), { sweep, parts, found, startedAt });

  const errors = failureRows(withoutSpareRoutes(sweep.failures, selector, survey));
  if (found.size === 0 && errors.length === 0 && selector.narrowed)
    throw selector.nothingSelected();
  const arranged = arrange(selector, parts, (site, part) => {
    const content = found.get(site)?.[part];
    return content && { site, content, age_seconds: 0, stale: false };
  });
  return { ...arranged, errors };
}

class Survey implements SweepTask {
  readonly per = 'site';
  readonly found = new Map<Site, Partial<Parts>>();
  readonly #hardware: Hardware;
  readonly #sweep: Sweep;
  readonly #parts: Part[];
  readonly #memories: SiteMemories;
  readonly #countsOnly: boolean;

  constructor(sweep: Sweep, parts: Part[], memories: SiteMemories, countsOnly: boolean) {
    this.#hardware = new Hardware(sweep);
    this.#sweep = sweep;
    this.#parts = parts;
    this.#memories = memories;
    this.#countsOnly = countsOnly;
  }

  answered(place: Console | Site): boolean {
    return 'shortName' in place && !this.#parts.some((part) => this.#lacks(place, part));
  }

  onAccount: SweepTask['onAccount'] = (slot, controller, listed) => {
    const { selector } = this.#sweep;
    const consoles = new Set(selector.consoles(controller));
    // The cloud's data for a disconnected console dates from the disconnection.
    const sites = [...listed].filter(
      ([site]) =>
        consoles.has(site.console) &&
        selector.selects(site) &&
        site.console.facts?.online !== false,
    );
    const completeStatuses = () =>
      completeCloudStatuses(this.#countsOnly ? undefined : slot, this.#memories, sites);
    return readAccount(slot, controller, sites, this.#parts, this.#keep, completeStatuses);
  };

  async onConsole(
    slot: SweepSlot,
    console: Console,
    wanted: (site: Site) => boolean,
  ): Promise<void> {
    if (console.controller.type === 'local') {
      await (this.#parts.includes('status')
        ? this.#readStatuses(slot, console)
        : slot.fleet.refreshSites(console));
      slot.extend();
    }
    // A site without its status has been named as a failure already.
    const sites = this.#sweep.selector
      .sites(console)
      .filter((site) => wanted(site) && !this.#lacks(site, 'status'));
    let versions: Promise<Parts['versions']> | undefined;
    await eachSite(this.#sweep, slot, sites, async (site) => {
      const api = await slot.fleet.api(console);
      let devices: Device[] | undefined;
      if (this.#lacks(site, 'devices')) {
        devices = await devicesWithFirmware(api, site);
        this.#hardware.noteDevices(site, devices);
        this.#keep(site, 'devices', deviceRecords(devices));
      }
      if (this.#lacks(site, 'clients')) {
        const clients = await clientsWithPorts(api, site);
        const [departed, wired] = await Promise.all([
          departedSince(api, site, clients, new Date(Date.now() - DEPARTED_KEPT_MS)),
          devicesWithPorts(api, site),
        ]);
        // Official clients refer to devices by ids that only the console's official list has.
        const byId = clients.some(({ uplinkDeviceId }) => uplinkDeviceId !== null);
        devices ??= wired && !byId ? wired : (await api.devices(site)).data;
        this.#keep(site, 'clients', clientRecords(clients, departed, devices));
        const records = this.found.get(site)?.devices;
        if (wired && records) this.#keep(site, 'devices', withAttachments(records, wired));
      }
      if (this.#lacks(site, 'versions')) {
        this.#keep(site, 'versions', await (versions ??= consoleVersions(api, site)));
      }
      if (this.#lacks(site, 'stats')) this.#keep(site, 'stats', await deviceStats(api, site));
    });
    await this.#hardware.identify(slot, console);
  }

  /** Lists the console's sites as well. */
  async #readStatuses({ fleet }: SweepSlot, console: Console): Promise<void> {
    const { selector, failures } = this.#sweep;
    const api = await fleet.api(console);
    const { sites, statuses } = await this.#memories.status(api, console, (one) =>
      selector.selects(siteFrom(console, one)),
    );
    const withGateway = new Map(statuses.map(({ site }) => [site.shortName, site]));
    const identities = sites.map((site) => withGateway.get(site.shortName) ?? site);
    fleet.registry.learnSites(console, identities);
    this.#hardware.noteStatuses(console, statuses);
    for (const status of statuses) {
      const site = console.sites.get(status.site.shortName);
      if (site && status.failure) {
        const error = new UnifiError(status.failure.code as ErrorCode, status.failure.message);
        failures.push({ target: targetOfSite(site), error });
      } else if (site) this.#keep(site, 'status', statusRecord(status));
    }
  }

  #lacks(site: Site, part: Part): boolean {
    return this.#parts.includes(part) && this.found.get(site)?.[part] === undefined;
  }

  readonly #keep: Keep = (site, part, content) => {
    this.found.set(site, { ...this.found.get(site), [part]: content });
  };
}
