// Whether the sites that a rollout has changed are as healthy as it found them.
import pLimit from 'p-limit';
import { clientsService, connectionOf } from '../../fleet/connect.ts';
import type { Console } from '../../fleet/model.ts';
import { SiteMemories } from '../../fleet/site-memories.ts';
import { pause } from '../../platform/heartbeat.ts';
import { WAIT_INTERVAL } from '../../platform/settings/wait.ts';
import { timerMs } from '../../util/values.ts';
import { restoreByHand } from './failures.ts';
import type { StepParts } from './steps.ts';
import { SWEEP_CONCURRENCY } from '../../platform/settings/fleet.ts';
import type { Context } from '../../tool/context.ts';
import { toUnifiError } from '../../util/errors.ts';
import {
  HEALTH_STATES,
  type HealthFinding,
  judgeFailure,
  judgeStatus,
} from '../monitoring/health/judge.ts';
import { siteFinder } from './caller.ts';
import { mayBeApplied, type RolloutKind, type SiteWork, storable } from './model.ts';

interface HealthCheck {
  finding: HealthFinding;
  answered: boolean;
}

const NOT_LISTED = { code: 'no_data', message: 'Its console no longer lists it' };

/** Asks each console once, and never the cloud's summary, which lags by minutes. */
export async function examine(context: Context, sites: SiteWork[]) {
  const fleet = await context.fleet();
  const find = siteFinder(fleet);
  const byConsole = new Map<Console, Map<string, SiteWork>>();
  for (const site of sites) {
    const console = find(site)?.console;
    if (!console) continue;
    const wanted = byConsole.get(console) ?? new Map<string, SiteWork>();
    byConsole.set(console, wanted.set(site.site, site));
  }

  const memories = await SiteMemories.load(
    context,
    [...byConsole.keys()].map(({ controller }) => controller),
  );
  const clients = await context.runtime.use(clientsService);
  const checks = new Map<SiteWork, HealthCheck>();
  const silent = (wanted: Map<string, SiteWork>, failure: { code: string; message: string }) => {
    const finding = judgeFailure(failure, null);
    for (const site of wanted.values()) checks.set(site, { finding, answered: false });
  };
  await pLimit(context.settings.get(SWEEP_CONCURRENCY)).map(
    byConsole,
    async ([console, wanted]) => {
      try {
        const api = await fleet.api(console);
        const { statuses } = await memories.status(api, console, ({ shortName }) =>
          wanted.has(shortName),
        );
        // It is asked again after every wave.
        clients.keep(connectionOf(console.controller), context.signal);
        silent(wanted, NOT_LISTED);
        for (const status of statuses) {
          const site = wanted.get(status.site.shortName);
          const check = { finding: judgeStatus(status, null), answered: !status.failure };
          if (site) checks.set(site, check);
        }
      } catch (error) {
        silent(wanted, toUnifiError(error));
      }
    },
  );
  context.signal.throwIfAborted();
  return checks;
}

/** One bad reading may be a lost packet, or a device that is slow to report after a restart. */
const READINGS = 3;
const FEWEST_CLIENTS_JUDGED = 10;

interface Regression {
  detail: string;
  /** False for a loss of clients alone, who may simply have gone home. */
  reverts: boolean;
}

/** Null for a site that is no worse than its baseline. Clients count only at `countingClients`. */
export async function findRegressions(
  { caller, runtime, rollout, signal }: Omit<StepParts, 'mayStart'>,
  sites: SiteWork[],
  countingClients: Set<SiteWork>,
): Promise<Map<SiteWork, Regression | null>> {
  const verdicts = new Map<SiteWork, Regression | null>();
  let doubtful = sites;
  for (let reading = 0; reading < READINGS && doubtful.length > 0; reading++) {
    if (reading > 0) await pause(timerMs(runtime.settings.get(WAIT_INTERVAL)), signal);
    for (const [site, check] of await examine(await caller.context(), doubtful)) {
      const counts = countingClients.has(site) && !expectsClientsToDrop(rollout.kind, site);
      const lost = counts ? lostClients(site.baseline, check.finding) : null;
      // A count that is no longer judged cannot clear what it found earlier.
      if (!countingClients.has(site) && site.regression?.startsWith(LOST_CLIENTS)) continue;
      verdicts.set(site, faultAt(site, check) ?? lost);
    }
    doubtful = doubtful.filter((site) => verdicts.get(site));
  }
  return verdicts;
}

function faultAt(site: SiteWork, check: HealthCheck): Regression | null {
  const fault = site.baseline && regressionOf(site.baseline, check);
  if (!fault) return null;
  const byHand = check.answered ? '' : restoreByHand(site.steps.filter(mayBeApplied));
  const detail = byHand ? `It can no longer be reached (${fault.slice(0, 200)}). ${byHand}` : fault;
  return { detail: storable(detail), reverts: true };
}

function expectsClientsToDrop(kind: RolloutKind, { steps }: SiteWork): boolean {
  return (
    kind === 'rotate-wifi' ||
    steps.some(({ change: { call, summary } }) =>
      call ? call.dropsClients : kind === 'undo' && summary !== '',
    )
  );
}

const LOST_CLIENTS = 'It has lost most of its clients';

function lostClients(before: HealthFinding | null, now: HealthFinding): Regression | null {
  const [had, has] = [before?.clients ?? 0, now.clients];
  if (had < FEWEST_CLIENTS_JUDGED || has === null || has * 2 >= had) return null;
  return { detail: `${LOST_CLIENTS}: ${has} of ${had} are left`, reverts: false };
}

const WAN_STATES: HealthFinding['wan'][] = ['down', 'backup', 'up'];

/** What is wrong now that was not before. A site that was degraded already can still get worse. */
function regressionOf(
  before: HealthFinding,
  { finding: now, answered }: HealthCheck,
): string | null {
  const offline = ({ devices_total, devices_online }: HealthFinding) =>
    (devices_total ?? 0) - (devices_online ?? 0);
  const allNamed = before.offline.length >= offline(before);
  const known = new Set(before.offline.map(({ mac }) => mac));
  const worse =
    !answered ||
    HEALTH_STATES.indexOf(now.health) < HEALTH_STATES.indexOf(before.health) ||
    (now.wan !== null && WAN_STATES.indexOf(now.wan) < WAN_STATES.indexOf(before.wan)) ||
    (now.reason === 'vpn_down' && before.reason === 'device_offline') ||
    offline(now) > offline(before) ||
    (allNamed && now.offline.some(({ mac }) => !known.has(mac)));
  return worse ? (now.detail ?? `It is ${now.health}`) : null;
}
