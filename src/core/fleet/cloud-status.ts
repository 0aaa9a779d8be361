// Site Manager reports neither WAN priorities nor `disabled`. They are read from the console
// through the connector, but only when they could change the site's status.
import type { CloudSite, ConsoleApi } from '../unifi/api.ts';
import {
  dueForRefresh,
  isFresh,
  REFRESHES_PER_CHECK,
  refreshRoles,
  refreshWans,
  rememberedUplinks,
} from '../unifi/layout.ts';
import type { SiteStatus } from '../unifi/model.ts';
import { inParallel } from '../unifi/paging.ts';
import type { SiteMemory } from '../unifi/site-memory.ts';
import { isWanUnwell } from '../unifi/wan.ts';
import { timerMs } from '../util/values.ts';
import type { Site } from './model.ts';
import type { SiteMemories } from './site-memories.ts';
import type { SweepSlot } from './sweep.ts';

const CONNECTOR_TIMEOUT_SECONDS = 5;

type Asker = Pick<SweepSlot, 'fleet' | 'signal' | 'timeoutSeconds'>;

/**
 * Corrects the uplinks and offline devices in each site's status. Without `asker`, uses stored data
 * only.
 */
export async function completeCloudStatuses(
  asker: Asker | undefined,
  memories: SiteMemories,
  listed: [Site, CloudSite][],
): Promise<void> {
  const sites = listed
    // The cloud's data for a disconnected console dates from the disconnection.
    .filter(([site]) => site.console.facts?.online !== false)
    .map(([site, { status }]) => {
      const memory = memories.of(site);
      status.uplinks = rememberedUplinks(status, memory);
      return { site, status, memory, unwell: isWanUnwell(status) };
    });
  type Entry = (typeof sites)[number];
  const enabled = ({ status, memory }: Entry) =>
    status.offlineDevices?.filter(({ mac }) => !memory.layout.roles?.byMac[mac ?? '']?.disabled);

  // WAN order matters only if the site has several lines, or an earlier check found that it did.
  const wans = dueForRefresh(
    sites.filter(({ status, memory }) => status.uplinks.length > 1 || memory.layout.wans),
  );
  // The device list shows disabled devices as offline, while the counts exclude them.
  const overListed = sites.filter(({ status }) => exceedsCount(status.offlineDevices, status));
  const roles = overListed
    .filter(
      (entry) =>
        !isFresh(entry.memory.layout.roles) ||
        enabled(entry)?.length !== entry.status.devicesOffline,
    )
    .slice(0, REFRESHES_PER_CHECK);

  if (asker)
    await askBriefly(asker, [
      ...wans.map((entry) => [entry, refreshWans] as const),
      ...roles.map((entry) => [entry, refreshRoles] as const),
    ]);
  for (const { status, memory } of wans) status.uplinks = rememberedUplinks(status, memory);
  for (const entry of overListed) entry.status.offlineDevices = enabled(entry) ?? null;
  memories.save(sites.map(({ site, status }) => [site.console, status]));
}

function exceedsCount(named: SiteStatus['offlineDevices'], { devicesOffline }: SiteStatus) {
  return named !== null && devicesOffline !== null && named.length > devicesOffline;
}

type Refresh = (api: ConsoleApi, site: Site, memory: SiteMemory) => Promise<unknown>;

/** These reads are optional, so they time out before the console's slot does. */
async function askBriefly(
  { fleet, signal, timeoutSeconds }: Asker,
  questions: (readonly [{ site: Site; memory: SiteMemory }, Refresh])[],
): Promise<void> {
  if (questions.length === 0) return;
  const patience = timerMs(Math.min(CONNECTOR_TIMEOUT_SECONDS, timeoutSeconds / 4));
  const brief = AbortSignal.any([signal, AbortSignal.timeout(Math.ceil(patience))]);
  const impatient = fleet.within({ signal: brief });
  await inParallel(questions, async ([{ site, memory }, refresh]) => {
    try {
      await refresh(await impatient.api(site.console), site, memory);
    } catch (error) {
      if (!brief.aborted) throw error;
    }
  });
  signal.throwIfAborted();
}
