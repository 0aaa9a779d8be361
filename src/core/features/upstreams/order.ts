// The order in which to try the servers that offer a tool.
import type { Strategy } from '../../platform/settings/gateway.ts';
import { matchesGlob } from '../../util/glob.ts';
import type { UpstreamRoute } from './config.ts';
import type { UpstreamHealth } from './health.ts';

export interface Contender {
  name: string;
  health: Pick<UpstreamHealth, 'weight' | 'latency_ms'>;
}

/** Multiples of this spread evenly between 0 and 1, so even a few calls follow the weights. */
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;
/** Try a slower server now and then, or one that was once slow would never be measured again. */
const REMEASURE_EVERY = 20;

type Arrange = <Server extends Contender>(servers: Server[], turn: number) => Server[];

const rotated: Arrange = (servers, turn) => {
  const first = turn % servers.length;
  return [...servers.slice(first), ...servers.slice(0, first)];
};

const STRATEGIES: Record<Strategy, Arrange> = {
  round_robin: rotated,
  weighted(servers, turn) {
    const total = servers.reduce((sum, { health }) => sum + health.weight, 0);
    let point = ((turn * GOLDEN_RATIO) % 1) * total;
    const first = servers.findIndex(({ health }) => (point -= health.weight) < 0);
    return rotated(servers, first);
  },
  least_response_time(servers, turn) {
    if (turn > 0 && turn % REMEASURE_EVERY === 0) return rotated(servers, turn / REMEASURE_EVERY);
    const speed = ({ health }: Contender) => health.latency_ms ?? 0;
    return servers.toSorted((one, other) => speed(one) - speed(other));
  },
};

/** The servers that the matching rules name, in the rules' order, then the rest by the strategy. */
export function inOrder<Server extends Contender>(
  servers: Server[],
  {
    tool,
    rules,
    strategy,
    turn,
  }: { tool: string; rules: UpstreamRoute[]; strategy: Strategy; turn: number },
): Server[] {
  const preferred = rules
    .filter(({ pattern }) => matchesGlob(tool, pattern))
    .flatMap((rule) => rule.servers)
    .flatMap((name) => servers.filter((server) => server.name === name));
  const rest = servers.filter((server) => !preferred.includes(server));
  return [...new Set(preferred), ...STRATEGIES[strategy](rest, turn)];
}
