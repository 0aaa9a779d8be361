// Whether the sites that a rollout has changed are as healthy as it found them.
import pLimit from 'p-limit';
import type { Console } from '../../fleet/model.ts';
import { SiteMemories } from '../../fleet/site-memories.ts';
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
import type { SiteWork } from './model.ts';

export interface HealthCheck {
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
  const checkups = new Map<SiteWork, HealthCheck>();
  const silent = (wanted: Map<string, SiteWork>, failure: { code: string; message: string }) => {
    const finding = judgeFailure(failure, null);
    for (const site of wanted.values()) checkups.set(site, { finding, answered: false });
  };
  await pLimit(context.settings.get(SWEEP_CONCURRENCY)).map(
    byConsole,
    async ([console, wanted]) => {
      try {
        const api = await fleet.api(console);
        const { statuses } = await memories.status(api, console, ({ shortName }) =>
          wanted.has(shortName),
        );
        silent(wanted, NOT_LISTED);
        for (const status of statuses) {
          const site = wanted.get(status.site.shortName);
          const checkup = { finding: judgeStatus(status, null), answered: !status.failure };
          if (site) checkups.set(site, checkup);
        }
      } catch (error) {
        silent(wanted, toUnifiError(error));
      }
    },
  );
  context.signal.throwIfAborted();
  return checkups;
}

const WAN_STATES: HealthFinding['wan'][] = ['down', 'backup', 'up'];

/** What is wrong now that was not before. A site that was degraded already can still get worse. */
export function regressionOf(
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
