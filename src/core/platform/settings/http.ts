import * as z from 'zod';
import { duration } from '../../util/values.ts';
import { count, optionalSetting, positiveCount, setting, text } from './settings.ts';

export const REQUEST_TIMEOUT = setting(
  'UNIFI_REQUEST_TIMEOUT',
  duration,
  '30',
  'Time for one request, from connecting to the end of the reply.',
);
export const MAX_RETRIES = setting(
  'UNIFI_MAX_RETRIES',
  count,
  '3',
  'Times that a failed request is repeated, where that is safe.',
);
export const RETRY_BACKOFF_FACTOR = setting(
  'UNIFI_RETRY_BACKOFF_FACTOR',
  z.coerce.number().nonnegative(),
  '2',
  'How much longer each wait between retries is than the one before.',
);
export const RETRY_TOTAL_TIMEOUT = setting(
  'UNIFI_RETRY_TOTAL_TIMEOUT',
  duration,
  '60',
  'Time after which a request is not repeated again.',
);
export const RATE_LIMIT_REQUESTS = optionalSetting(
  'UNIFI_RATE_LIMIT_REQUESTS',
  positiveCount,
  "Requests in one period, per key or console, in place of the vendor's limits. The excess waits.",
);
export const RATE_LIMIT_PERIOD = setting(
  'UNIFI_RATE_LIMIT_PERIOD',
  duration,
  '60',
  'The period of UNIFI_RATE_LIMIT_REQUESTS.',
);
export const EXPECTED_REPLICAS = setting(
  'UNIFI_FLEET_EXPECTED_REPLICAS',
  positiveCount,
  '1',
  'Processes that share the rate limits, workers included. Each keeps to its share.',
);
/** With the default limit, and one connection to each, this stays under 1,024 open files. */
export const KEPT_CLIENTS = 512;
export const MAX_OPEN_CLIENTS = setting(
  'UNIFI_FLEET_MAX_OPEN_CLIENTS',
  positiveCount,
  '256',
  `Controllers to which connections stay open. The least recently used close first. Unless it is set, rollouts keep up to ${KEPT_CLIENTS} more for their health checks.`,
);
export const HTTPS_PROXY = optionalSetting(
  'HTTPS_PROXY',
  text,
  'An HTTP proxy for controllers that have none of their own.',
);
export const NO_PROXY = optionalSetting(
  'NO_PROXY',
  text,
  'Hosts, domains and address ranges that HTTPS_PROXY does not apply to, separated by commas.',
);
