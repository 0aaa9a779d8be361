// Derives a site's health state and reason from what it reports, or from its failure to answer.
import type { SiteStatus, StatusFailure } from '../../../unifi/model.ts';
import { type WanState, wanStateOf } from '../../../unifi/wan.ts';
import { listed } from '../../../util/choose.ts';
import { redact } from '../../../util/redact.ts';

/** Worst first. */
export const HEALTH_STATES = ['down', 'degraded', 'unknown', 'ok'] as const;
export type Health = (typeof HEALTH_STATES)[number];

export interface HealthFinding {
  health: Health;
  /** A stable code; null when the site is healthy. */
  reason: string | null;
  detail: string | null;
  devices_online: number | null;
  devices_total: number | null;
  /** Neither online nor offline. Absent when there are none. */
  devices_unknown?: number;
  clients: number | null;
  wan: WanState | null;
  /** Every VPN tunnel is down, though `reason` is a worse fault. */
  tunnels_down?: true;
  version: string | null;
  /** Those of the offline devices that are known by name. */
  offline: NonNullable<SiteStatus['offlineDevices']>;
}

const NAMED_DEVICES = 5;
const LONGEST_DETAIL = 500;

export const NOT_CHECKED: HealthFinding = {
  health: 'unknown',
  reason: 'not_checked',
  detail: 'Not checked yet',
  devices_online: null,
  devices_total: null,
  clients: null,
  wan: null,
  version: null,
  offline: [],
};

export const NOT_LISTED: HealthFinding = {
  ...NOT_CHECKED,
  reason: 'not_listed',
  detail: 'No longer listed by its controller. If it is gone for good, run `unifi site forget`',
};

export function judgeStatus(status: SiteStatus, version: string | null): HealthFinding {
  if (status.failure) return judgeFailure(status.failure, version);
  const { devicesTotal, devicesOffline, clients } = status;
  const unknown = status.unknownDevices.length;
  const problems = problemsOf(status);
  const counted = devicesTotal !== null && devicesOffline !== null;
  const facts: Omit<HealthFinding, 'health' | 'reason' | 'detail'> = {
    devices_online: counted ? Math.max(0, devicesTotal - devicesOffline - unknown) : null,
    devices_total: devicesTotal,
    ...(unknown > 0 && { devices_unknown: unknown }),
    clients,
    wan: status.gatewayOffline ? 'down' : wanStateOf(status),
    ...(problems.slice(1).some(({ reason }) => reason === 'vpn_down') && { tunnels_down: true }),
    version,
    offline: status.offlineDevices ?? [],
  };
  const [worst] = problems;
  if (worst) {
    const detail = problems.map((problem) => problem.words).join('; ');
    return { health: worst.health, reason: worst.reason, detail, ...facts };
  }
  return counted
    ? { health: 'ok', reason: null, detail: null, ...facts }
    : { health: 'unknown', reason: 'no_data', detail: 'It reports no device counts', ...facts };
}

function problemsOf(status: SiteStatus): { health: Health; reason: string; words: string }[] {
  const { gatewayOffline, wanUp, uplinks, devicesOffline, devicesTotal, offlineDevices } = status;
  const { tunnels, unknownDevices } = status;
  const noun = devicesTotal === 1 ? 'device' : 'devices';
  const problems: ReturnType<typeof problemsOf> = [];
  const deadUplinks = uplinks.filter((uplink) => uplink.up === false).map((uplink) => uplink.name);

  if (gatewayOffline) {
    problems.push({ health: 'down', reason: 'gateway_offline', words: 'Gateway offline' });
  } else if (wanUp === false) {
    problems.push({ health: 'degraded', reason: 'wan_down', words: 'No internet connection' });
  } else if (deadUplinks.length > 0) {
    const backup = wanStateOf(status) === 'backup' ? ', on the backup line' : '';
    const words = `${deadUplinks.join(' and ')} down${backup}`;
    problems.push({ health: 'degraded', reason: 'wan_down', words });
  }
  // A site with no internet has no tunnels either, so that is not reported separately.
  if (tunnels?.up === 0 && tunnels.down > 0 && !gatewayOffline && wanUp !== false) {
    const which =
      tunnels.down === 1
        ? 'The site-to-site VPN tunnel is'
        : `All ${tunnels.down} site-to-site VPN tunnels are`;
    problems.push({ health: 'degraded', reason: 'vpn_down', words: `${which} down` });
  }
  if (devicesOffline) {
    const offline = offlineDevices ?? [];
    // An offline gateway has been named as the cause already.
    const names = gatewayOffline ? offline.map(({ name }) => name) : namesByCause(offline);
    const which = names.length > 0 ? `: ${listed(names, NAMED_DEVICES)}` : '';
    const words = `${devicesOffline} of ${devicesTotal ?? '?'} ${noun} offline${which}`;
    problems.push({ health: 'degraded', reason: 'device_offline', words });
  }
  if (unknownDevices.length > 0) {
    const which = listed(unknownDevices, NAMED_DEVICES);
    const words = `${unknownDevices.length} of ${devicesTotal ?? '?'} ${noun} in an unknown state: ${which}`;
    problems.push({ health: 'unknown', reason: 'device_state_unknown', words });
  }
  return problems;
}

/** A dead switch is named, and the devices behind it are only counted. */
function namesByCause(offline: HealthFinding['offline']): string[] {
  return offline
    .filter(({ behind }) => !behind)
    .map(({ name, mac }) => {
      const count = offline.filter(({ behind }) => behind === mac).length;
      return count > 0 ? `${name} (and ${count} behind it)` : name;
    });
}

/** A problem on our side says nothing about the site, so its state is unknown rather than down. */
const OUR_SIDE_ERRORS = new Set([
  'deadline',
  'interrupted',
  'rate_limited',
  'credential_key',
  'store_error',
  'invalid_setting',
  'no_data',
]);
const REASONS: Record<string, string> = { timeout: 'unreachable', forbidden: 'auth' };

export function judgeFailure(
  { code, message, unreadable }: StatusFailure,
  version: string | null,
): HealthFinding {
  const health = unreadable || OUR_SIDE_ERRORS.has(code) ? 'unknown' : 'down';
  // Redact here: the detail is stored and logged before the pipeline would redact it.
  const detail = redact({ message }).message.slice(0, LONGEST_DETAIL);
  return { ...NOT_CHECKED, health, reason: REASONS[code] ?? code, detail, version };
}
