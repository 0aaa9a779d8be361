import type { ConsoleSpec, FleetSpec } from '../state/spec.ts';

export interface FleetSize {
  /** How many consoles. */
  controllers?: number;
  /** For each console. */
  sites?: number;
  /** For each site. */
  devices?: number;
  /** For each site. */
  clients?: number;
  seed?: number | string;
  /** Milliseconds before each reply. */
  latency?: number;
  /** How many of the consoles never answer or, below 1, what share. They are evenly spread. */
  hanging?: number;
  /** How consoles are reached. `cloud` puts them all behind one account, named `cloud`. */
  kind?: 'key' | 'login' | 'self-hosted' | 'mixed' | 'cloud';
}

const KINDS = {
  key: {},
  login: { auth: 'login' },
  'self-hosted': { kind: 'self-hosted' },
  cloud: {},
} as const;

const MIX = [KINDS.key, KINDS.login, KINDS['self-hosted']];
const REGIONS = ['north', 'south', 'east', 'west'];

/** A uniform fleet of any size, with consoles named `console-0001` and so on. */
export function sizedFleet(size: FleetSize = {}): FleetSpec {
  const { controllers = 1, sites, devices, clients, seed, latency, hanging = 0 } = size;
  const { kind = 'key' } = size;
  const slow = latency === undefined ? {} : { latencyMs: latency };
  const hung = hanging < 1 ? Math.round(hanging * controllers) : hanging;
  const hungAmongFirst = (count: number) => Math.floor((count * hung) / controllers);
  const consoles = Array.from({ length: controllers }, (_, index): ConsoleSpec => ({
    name: `console-${String(index + 1).padStart(4, '0')}`,
    ...(kind === 'mixed' ? MIX[index % MIX.length] : KINDS[kind]),
    labels: { region: REGIONS[index % REGIONS.length] ?? '' },
    sites,
    devices,
    clients,
    faults: { ...slow, ...(hungAmongFirst(index + 1) > hungAmongFirst(index) && { hang: true }) },
  }));
  if (kind !== 'cloud') return { seed, consoles };
  const account = { name: 'cloud', consoles, plainHttp: true, faults: slow };
  return { seed, accounts: [account] };
}
