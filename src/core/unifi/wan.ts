// Which of a gateway's WAN ports count as the site's uplinks, and in what order.
import type { SiteStatus, Uplink, WanPort } from './model.ts';

export type WanState = 'up' | 'backup' | 'down';

/** A WAN as it is configured. */
export interface WanNetwork {
  /** `WAN`, `WAN2` and so on. */
  port: string;
  name: string | null;
  /** The lowest is the primary. */
  priority: number | null;
  disabled: boolean;
}

/** By port. A port that is absent has never been seen to work. */
export type LineHistory = ReadonlyMap<string, 'worked' | 'retired'>;

const FIRST_PORT = 'WAN';
/** Higher than any priority that can be configured. */
const LAST_RESORT = 10;

export function wanStateOf({
  wanUp,
  uplinks,
}: Pick<SiteStatus, 'wanUp' | 'uplinks'>): WanState | null {
  const [primary, ...others] = uplinks;
  if (wanUp === false) return 'down';
  if (primary?.up === false && others.some(({ up }) => up !== false)) return 'backup';
  return wanUp ? 'up' : null;
}

export function isWanUnwell({ wanUp, uplinks }: Pick<SiteStatus, 'wanUp' | 'uplinks'>): boolean {
  return wanUp === false || uplinks.some(({ up }) => up === false);
}

/**
 * The primary, then every other line that works or has worked, in order of failover. A gateway
 * reports a spare port just as it does a dead line, and may leave an unplugged one out.
 */
export function uplinksAmong(
  { wanUp, wanPorts, connection }: Pick<SiteStatus, 'wanUp' | 'wanPorts' | 'connection'>,
  networks: WanNetwork[] = [],
  history: LineHistory = new Map(),
): Uplink[] {
  const inOrder = byFailover(networks);
  const reported = new Map(wanPorts.map((port) => [port.name, port]));
  const configured = networks.filter(({ disabled }) => !disabled).map(({ port }) => port);
  const [primary = FIRST_PORT] = configured.sort(inOrder);

  const counts = (name: string) => {
    const port = reported.get(name);
    if (port?.up) return true;
    const disabled = networks.some((network) => network.port === name && network.disabled);
    if (disabled || history.get(name) === 'retired') return false;
    return name === primary || port?.hasWorked === true || history.has(name);
  };
  const lines = [...new Set([primary, ...reported.keys(), ...history.keys()])]
    .filter(counts)
    .sort(inOrder)
    .map((name) => uplinkOf(name, reported.get(name)));

  // If the site is online and has one line, that line is up, even if its statistics lag.
  const [only] = lines.length === 1 ? lines : [];
  if (only && wanUp) only.up = true;
  if (!connection) return lines;

  // The API does not say which line is in use. Failover takes the first that works.
  const active = lines.find(({ up }) => up);
  return lines.map((line) => ({
    ...line,
    active: line.up === null ? null : line === active,
    ...(line === (only ?? active) && { isp: connection.isp, ip: connection.ip }),
    latencyMs: line.latencyMs ?? (line === active ? connection.latencyMs : null),
  }));
}

function uplinkOf(name: string, port: WanPort | undefined): Uplink {
  const { isp = null, ip = null, latencyMs = null, availabilityPercent = null } = port ?? {};
  return {
    name,
    up: port ? port.up : false,
    active: null,
    isp,
    ip,
    latencyMs,
    availabilityPercent,
  };
}

/** Ports without a priority are ordered by number, as on a new gateway. */
function byFailover(networks: WanNetwork[]) {
  const priorities = new Map(networks.map(({ port, priority }) => [port, priority]));
  const rank = (port: string) => {
    const number = port === FIRST_PORT ? 1 : Number(/^WAN(\d)$/.exec(port)?.[1] ?? LAST_RESORT);
    // Adding 0.5 sorts the port after one whose priority equals this port's number.
    return priorities.get(port) ?? number + 0.5;
  };
  return (one: string, other: string) => rank(one) - rank(other) || one.localeCompare(other);
}
