// Checks the health of the selected sites. A controller that does not answer also gives a finding.
import { completeCloudStatuses } from '../../../fleet/cloud-status.ts';
import { DuplicateRoutes } from '../../../fleet/duplicate-routes.ts';
import { Hardware } from '../../../fleet/hardware.ts';
import { isListed } from '../../../fleet/missing.ts';
import {
  type Console,
  type Controller,
  isDirect,
  LOCAL_CONSOLE,
  presentSites,
  type Target,
  targetOfConsole,
  targetOfSite,
} from '../../../fleet/model.ts';
import { knownOn, knownPlaces } from '../../../fleet/place-key.ts';
import { siteFrom } from '../../../fleet/registry.ts';
import type { Selector, SweepRequest } from '../../../fleet/selection.ts';
import { SiteMemories } from '../../../fleet/site-memories.ts';
import { type Failure, Sweep, type SweepSlot } from '../../../fleet/sweep.ts';
import type { Context } from '../../../tool/context.ts';
import { including } from '../../../tool/context.ts';
import type { CloudSite } from '../../../unifi/api.ts';
import type { SiteStatus } from '../../../unifi/model.ts';
import { UnreadableRows } from '../../../unifi/rows.ts';
import { hasCode } from '../../../util/errors.ts';
import { groupBy } from '../../../util/lists.ts';
import { type HealthFinding, judgeFailure, judgeStatus, NOT_CHECKED, NOT_LISTED } from './judge.ts';

/** More host ids than this would make too long a URL, so every device is listed instead. */
const HOSTS_IN_A_QUERY = 20;

export interface Observation {
  target: Target;
  finding: HealthFinding;
  /** When the state began, where the vendor says. */
  since?: number | undefined;
  /** The finding comes from getting no usable answer, which may be a passing glitch. */
  unanswered?: boolean;
  status?: SiteStatus;
}

export async function checkHealth(context: Context, request: SweepRequest): Promise<Observation[]> {
  const sweep = await Sweep.of(including('missing', context), request);
  const { selector } = sweep;
  const hardware = new Hardware(sweep);
  const memories = await SiteMemories.load(context, selector.controllers);
  const answers = await sweep.run((controller) => {
    const local = controller.consoles.get(LOCAL_CONSOLE);
    return local
      ? sweep.ask(targetOfConsole(local), (slot) =>
          checkConsole(slot, selector, hardware, memories, local),
        )
      : sweep.ask({ controller }, (slot) => checkAccount(slot, selector, memories, controller));
  });
  const answered = answers.flatMap((answer) => answer ?? []);
  await Promise.all(disagreeing(answered).map((route) => hardware.readMachine(sweep.fleet, route)));
  return [...answered, ...sweep.failures.flatMap((failure) => silent(selector, failure))];
}

/**
 * Direct routes that are assumed to be one machine, but disagree about a site. One may now lead
 * elsewhere.
 */
function disagreeing(observations: Observation[]): Console[] {
  const direct = observations.flatMap(({ target: { site }, finding }) =>
    site && isDirect(site.console) ? { site, health: finding.health } : [],
  );
  const duplicates = new DuplicateRoutes(direct.map(({ site }) => site.console));
  const byPlace = groupBy(direct, ({ site }) => duplicates.placeOf(site.console, site.shortName));
  const doubted = [...byPlace.values()].filter(
    (rows) => new Set(rows.map(({ health }) => health)).size > 1,
  );
  return [...new Set(doubted.flat().map(({ site }) => site.console))];
}

async function checkConsole(
  slot: SweepSlot,
  selector: Selector,
  hardware: Hardware,
  memories: SiteMemories,
  console: Console,
): Promise<Observation[]> {
  const { fleet } = slot;
  const api = await fleet.api(console);
  const { version, sites, statuses } = await memories.status(api, console, (identity) =>
    selector.selects(siteFrom(console, identity)),
  );
  const withGateway = new Map(statuses.map(({ site }) => [site.shortName, site]));
  const identities = sites.map((site) => withGateway.get(site.shortName) ?? site);
  fleet.registry.learnSites(console, identities);
  hardware.noteStatuses(console, statuses);
  await hardware.identifyHourly(slot, console);
  const missing = selector
    .sites(console)
    .filter((site) => !site.present)
    .map((site) => notListed(targetOfSite(site)));
  if (sites.length === 0 && missing.length === 0) {
    const failure = {
      code: 'no_sites',
      message: 'It answers, but lists no site for this credential',
    };
    return [{ target: targetOfConsole(console), finding: judgeFailure(failure, version) }];
  }
  const listed = statuses.map((status) => ({
    target: targetOfSite(siteFrom(console, status.site)),
    finding: judgeStatus(status, version),
    unanswered: status.failure !== undefined && !status.failure.unreadable,
    status,
  }));
  return [...listed, ...missing];
}

const notListed = (target: Target): Observation => ({ target, finding: NOT_LISTED });

/** Site Manager's own lists tell nearly all, so a console is seldom asked. */
async function checkAccount(
  slot: SweepSlot,
  selector: Selector,
  memories: SiteMemories,
  controller: Controller,
) {
  const reported = await slot.fleet.refreshAccount(controller);
  slot.extend();
  const consoles = selector.consoles(controller);
  const selected = [...reported].filter(([site]) => selector.selects(site));
  const offlineByHost = await offlineDevices(
    slot,
    controller,
    selected.map(([, site]) => site),
  );
  for (const [{ console }, { status }] of selected) {
    // The cloud lists devices by console, so on a shared one they may be another site's.
    const names = offlineByHost.get(console.id);
    if (names && presentSites(console).length === 1) status.offlineDevices = names;
  }
  await completeCloudStatuses(slot, memories, selected);

  const observations = consoles.flatMap((console): Observation[] => {
    const version = console.facts?.networkVersion ?? null;
    if (console.facts?.online === false) {
      const failure = { code: 'console_offline', message: 'Console is not connected to the cloud' };
      const since = Date.parse(console.facts.stateChangedAt ?? '') || undefined;
      const finding = judgeFailure(failure, version);
      return knownOn(selector, console).map((target) =>
        isListed(target) ? { target, finding, since } : notListed(target),
      );
    }
    return knownOn(selector, console).map((target) => {
      if (!isListed(target)) return notListed(target);
      const status = target.site && reported.get(target.site)?.status;
      if (!status) {
        const failure = { code: 'no_data', message: 'The cloud lists no site for it' };
        return { target, finding: judgeFailure(failure, version) };
      }
      return { target, finding: judgeStatus(status, version), status };
    });
  });
  if (observations.length > 0 || selector.narrowed) return observations;
  // An account may have no sites. Record that it answered, or its snapshot would say "not checked".
  const answered = { ...NOT_CHECKED, health: 'ok' as const, reason: null, detail: null };
  return [{ target: { controller }, finding: answered }];
}

async function offlineDevices(
  { fleet, timeoutSeconds }: SweepSlot,
  controller: Controller,
  sites: CloudSite[],
) {
  const troubled = sites.filter(({ status }) => status.devicesOffline);
  const hostIds = [...new Set(troubled.map((site) => site.hostId))];
  const byHost = new Map<string, NonNullable<SiteStatus['offlineDevices']>>();
  if (hostIds.length === 0) return byHost;
  const gateways = new Set(troubled.map(({ status }) => status.site.gatewayMac));
  const cloud = await fleet.cloud(controller);
  // The device names are optional, so this request times out before the slot does.
  const shortTimeout = { timeoutSeconds: timeoutSeconds / 2 };
  const devices = await cloud
    .devices(hostIds.length <= HOSTS_IN_A_QUERY ? hostIds : undefined, shortTimeout)
    .catch((error: unknown) => (hasCode(error, 'interrupted') ? Promise.reject(error) : []));
  for (const { hostId, device, raw } of devices) {
    if (device.state !== 'OFFLINE' || (raw.productLine ?? 'network') !== 'network') continue;
    if (device.adopted === false) continue;
    const offline = byHost.get(hostId) ?? [];
    offline.push({
      name: device.name ?? device.macAddress ?? 'unnamed',
      mac: device.macAddress,
      gateway: gateways.has(device.macAddress ?? ''),
    });
    byHost.set(hostId, offline);
  }
  return byHost;
}

function silent(selector: Selector, { target, error }: Failure): Observation[] {
  return knownPlaces(selector, target.controller).map((known) => {
    if (!isListed(known)) return notListed(known);
    const { facts, capabilities } = known.console ?? {};
    const version = capabilities?.networkVersion ?? facts?.networkVersion ?? null;
    const unanswered = !(error instanceof UnreadableRows);
    return { target: known, finding: judgeFailure(error, version), unanswered };
  });
}
