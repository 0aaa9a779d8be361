// Matches a direct route that reports no MAC, such as a self-hosted controller, with its cloud
// host. A gateway reports to one controller at a time, so if it is online by both routes at once,
// they are one machine. Being listed by both proves nothing, since a restored backup lists it too.
import type { SiteStatus } from '../unifi/model.ts';
import { MINUTE_MS } from '../util/time.ts';
import { type Console, type HostMatch, isDirect } from './model.ts';

/** Observations this close together count as simultaneous. */
const FRESH_MS = 5 * MINUTE_MS;
/**
 * The cloud learns of an outage late. Routes that disagree for longer than this are two machines.
 */
const LONGEST_DISPUTE_MS = 15 * MINUTE_MS;

/** Whether each gateway is online, by MAC. */
export type GatewayStates = Map<string, boolean>;

interface GatewayObservation {
  console: Console;
  online: boolean;
  at: number;
}

export function gatewayStates(statuses: SiteStatus[]): GatewayStates {
  const states: GatewayStates = new Map();
  for (const { site, gatewayOffline, devicesOffline, devicesTotal } of statuses) {
    if (!site.gatewayMac || devicesOffline === null || devicesTotal === null) continue;
    states.set(site.gatewayMac, !gatewayOffline && devicesOffline < devicesTotal);
  }
  return states;
}

/**
 * False if MACs can identify both, and for a self-hosted controller compared with a UniFi OS
 * console.
 */
export function needsGatewayEvidence(direct: Console, host?: Console): boolean {
  if (direct.machine?.mac) return false;
  return !(direct.capabilities?.platform === 'self-hosted' && host?.facts?.mac);
}

/** The recent state of each gateway, as this process saw it by each route. */
export class GatewaySightings {
  readonly #byGateway = new Map<string, Map<string, GatewayObservation>>();

  /** Records the states, and returns the direct routes whose host match changed as a result. */
  add(console: Console, states: GatewayStates): Map<Console, HostMatch | null> {
    const now = Date.now();
    const compared = new Map<Console, [boolean, boolean][]>();
    for (const [mac, online] of states) {
      const routes = this.#byGateway.get(mac) ?? new Map<string, GatewayObservation>();
      routes.set(`${console.controller.id}\n${console.id}`, { console, online, at: now });
      this.#byGateway.set(mac, routes);
      for (const other of routes.values()) {
        if (isDirect(other.console) === isDirect(console) || now - other.at > FRESH_MS) continue;
        const pairs = compared.get(other.console) ?? [];
        compared.set(other.console, [...pairs, [online, other.online]]);
      }
    }

    const changed = new Map<Console, HostMatch | null>();
    for (const [other, pairs] of compared) {
      const [direct, host] = isDirect(console) ? [console, other] : [other, console];
      if (!needsGatewayEvidence(direct, host)) continue;
      const before = changed.get(direct) ?? direct.machine?.host ?? null;
      const after = nextMatch(before, host.id, pairs, now);
      if (after?.id !== before?.id || after?.disputedSince !== before?.disputedSince) {
        changed.set(direct, after);
      }
    }
    return changed;
  }
}

/** Each pair says whether one gateway is online, by one route and by the other. */
function nextMatch(match: HostMatch | null, id: string, pairs: [boolean, boolean][], now: number) {
  if (pairs.some(([one, other]) => one && other)) return { id, disputedSince: null };
  if (match?.id !== id) return match;
  if (pairs.every(([one, other]) => one === other)) return { id, disputedSince: null };
  const disputedSince = match.disputedSince ?? now;
  return now - disputedSince > LONGEST_DISPUTE_MS ? null : { id, disputedSince };
}
