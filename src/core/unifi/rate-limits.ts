// The vendor's rate limits, and whom each one counts.
import { hash } from 'node:crypto';
import type { RateLimit } from '../platform/http/rate-limiter.ts';
import { RATE_LIMIT_PERIOD, RATE_LIMIT_REQUESTS } from '../platform/settings/http.ts';
import type { Settings } from '../platform/settings/settings.ts';
import type { Connection } from './api.ts';

const PER_MINUTE = { siteManager: 10_000, earlyAccess: 100, mobility: 100, connector: 100 };
const PROTECT_PER_SECOND = 10;

export interface Limited {
  connection: Connection;
  hostId: string | null;
  /** Called only where the limit is the key's. */
  apiKey: () => string | undefined;
  settings: Settings;
}

/** The limits that a request counts against; `path` is the whole of it. */
export function limitsFor(path: string, target: Limited): RateLimit[] {
  const { connection, hostId, settings } = target;
  const [key, perMinute] = allowance(path, target);
  const limits: RateLimit[] = [];

  const chosen = settings.get(RATE_LIMIT_REQUESTS);
  if (chosen)
    limits.push({ key, requests: chosen, periodSeconds: settings.get(RATE_LIMIT_PERIOD) });
  else if (perMinute) limits.push({ key, requests: perMinute, periodSeconds: 60 });

  if (path.includes('/proxy/protect/')) {
    const protect = `protect:${hostId ?? connection.id}`;
    limits.push({ key: protect, requests: PROTECT_PER_SECOND, periodSeconds: 1 });
  }
  return limits;
}

function allowance(path: string, target: Limited): [key: string, perMinute?: number] {
  if (target.connection.type === 'local') return [`controller:${target.connection.id}`];
  const [, host] = /^\/v1\/connector\/consoles\/([^/]+)/.exec(path) ?? [];
  if (host) return [`connector:${host}`, PER_MINUTE.connector];

  const owner = hash('sha256', target.apiKey() ?? '').slice(0, 16);
  if (path.startsWith('/v1/mobility/')) return [`mobility:${owner}`, PER_MINUTE.mobility];
  if (path.startsWith('/v1/carrier/')) return [`carrier:${owner}`];
  if (path.startsWith('/ea/')) return [`early-access:${owner}`, PER_MINUTE.earlyAccess];
  return [`site-manager:${owner}`, PER_MINUTE.siteManager];
}
