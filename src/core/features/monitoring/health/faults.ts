// Takes a finding apart into single faults, so that a new one is seen beside those that are known.
import type { HealthFinding } from './judge.ts';
import { healthExcusing, type Mute } from './mutes.ts';

/** Any other fault is an offline device: its MAC, or `#1`, `#2` and so on if it is only counted. */
const SITE_FAULTS = ['down', 'wan_down', 'no_internet', 'vpn_down'];

/** An alert's subject lists its faults, and must fit in an index. */
const MOST_DEVICES = 100;

/** `known` has the faults of the site's open alerts, oldest first. */
export function faultsIn(finding: HealthFinding, known: string[]): string[] {
  const { health, reason, wan, tunnels_down } = finding;
  if (health === 'down') return ['down'];
  if (health !== 'degraded') return [];
  const ofSite = [
    reason === 'wan_down' && 'wan_down',
    wan === 'down' && 'no_internet',
    (reason === 'vpn_down' || tunnels_down === true) && 'vpn_down',
  ];
  return [...ofSite.filter((fault) => fault !== false), ...offlineDevices(finding, known)];
}

/** Those that no mute covers. A site whose gateway is muted is judged by its other devices. */
export function audibleFaults(finding: HealthFinding, known: string[], mutes: Mute[]): string[] {
  const muted = new Set(mutes.map(({ device }) => device));
  const health = healthExcusing(finding, muted);
  if (muted.has('') || health === 'ok') return [];
  const faults =
    health === finding.health ? faultsIn(finding, known) : offlineDevices(finding, known);
  return faults.filter((fault) => !muted.has(fault));
}

/** Whether the finding would show this fault, if the site had it. */
export function wouldShow({ health, reason, wan }: HealthFinding, fault: string): boolean {
  // A site that reports an odd device is up, but one that could not be read may not be.
  if (health === 'unknown') return reason === 'device_state_unknown';
  if (health === 'down') return fault === 'down';
  return fault !== 'vpn_down' || wan !== 'down';
}

export function offlineCount(finding: HealthFinding): number {
  const { reason, offline, devices_total, devices_online, devices_unknown = 0 } = finding;
  const counted = (devices_total ?? 0) - (devices_online ?? 0) - devices_unknown;
  return Math.max(counted, offline.length, Number(reason === 'device_offline'));
}

/** Devices that are only counted are taken to be those that were offline before. */
function offlineDevices(finding: HealthFinding, known: string[]): string[] {
  const count = Math.min(offlineCount(finding), MOST_DEVICES);
  const before = known.filter((fault) => !SITE_FAULTS.includes(fault));
  const named = finding.offline
    .flatMap(({ mac }) => mac ?? [])
    .sort((one, other) => Number(before.includes(other)) - Number(before.includes(one)));
  const numbered = Array.from({ length: count }, (_, index) => `#${index + 1}`);
  return [...new Set([...named, ...before, ...numbered])].slice(0, count);
}
