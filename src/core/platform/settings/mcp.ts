import * as z from 'zod';
import { duration } from '../../util/values.ts';
import {
  commaList,
  count,
  flag,
  megabytes,
  optionalSetting,
  positiveCount,
  setting,
  text,
} from './settings.ts';

export const MCP_TRANSPORT = setting(
  'MCP_SERVER_TRANSPORT',
  z
    .string()
    .toLowerCase()
    .pipe(z.enum(['stdio', 'http', 'streamable_http'])),
  'stdio',
  'How `mcp serve` is reached: stdio, or http (also spelt streamable_http).',
);
export const PROFILE = optionalSetting(
  'UNIFI_PROFILE',
  z.string().toLowerCase(),
  'carrier, innerspace, mobility or protect: the one module that `mcp serve` lists, where --tools is not given. Other values change nothing.',
);
export const MCP_HOST = setting(
  'MCP_SERVER_HOST',
  text,
  '127.0.0.1',
  'The address that the HTTP server listens on.',
);
export const MCP_PORT = setting(
  'MCP_SERVER_PORT',
  count.max(65_535),
  '3000',
  'The port that the HTTP server listens on. 0 takes any free one.',
);
export const MCP_TLS_CERT = optionalSetting(
  'MCP_TLS_CERT',
  text,
  "The PEM file with the HTTP server's certificate, followed by its chain.",
);
export const MCP_TLS_KEY = optionalSetting(
  'MCP_TLS_KEY',
  text,
  "The PEM file with that certificate's private key.",
);
export const MCP_TLS_RELOAD = setting(
  'MCP_TLS_RELOAD_SECONDS',
  duration.refine((seconds) => seconds > 0, 'expected more than 0'),
  '10',
  'How often those two files are read again, to pick up a renewal.',
);
export const MCP_BEHIND_PROXY = setting(
  'MCP_BEHIND_PROXY',
  flag,
  'false',
  'Allows plain HTTP beyond loopback, since a TLS proxy stands in front.',
);
export const MCP_TRUSTED_PROXIES = optionalSetting(
  'MCP_TRUSTED_PROXIES',
  commaList,
  "Addresses or subnets of the proxies whose X-Forwarded-For gives the caller's address.",
);
export const MCP_STATELESS = setting(
  'MCP_STATELESS_HTTP',
  flag,
  'false',
  'Keeps no sessions, so that any replica can answer any request.',
);
export const MCP_AUTH_TOKENS = optionalSetting(
  'MCP_AUTH_TOKEN',
  commaList,
  'Bearer tokens for the HTTP server, separated by commas. Each is a fleet-admin, unless written ROLE:TOKEN.',
);
export const MCP_AUTH_MAX_FAILURES = setting(
  'MCP_AUTH_MAX_FAILURES',
  count,
  '10',
  'Failed sign-ins from one address before further ones get 429, and are not audited. A good token always works. 0 sets no limit.',
);
export const MCP_AUTH_FAILURE_WINDOW = setting(
  'MCP_AUTH_FAILURE_WINDOW_SECONDS',
  duration,
  '60',
  'How long failed sign-ins count against an address.',
);
export const MCP_ALLOWED_HOSTS = optionalSetting(
  'MCP_ALLOWED_HOSTS',
  commaList,
  'Host names, without ports, by which clients reach the HTTP server, besides localhost.',
);
export const MCP_ALLOWED_ORIGINS = optionalSetting(
  'MCP_ALLOWED_ORIGINS',
  commaList,
  'Origins that a request may name, besides localhost, such as https://ops.example.com.',
);
export const MCP_MAX_SESSIONS = setting(
  'MCP_MAX_SESSIONS',
  positiveCount,
  '1000',
  'Open HTTP sessions.',
);
export const MCP_SESSION_IDLE = setting(
  'MCP_SESSION_IDLE_SECONDS',
  duration,
  '10m',
  'How long a session must be idle before a full server closes it to make room.',
);
export const MCP_MAX_REQUEST_BYTES = setting(
  'MCP_MAX_REQUEST_MB',
  megabytes,
  '4',
  'Size of one HTTP request.',
);
export const MCP_MAX_RESULT_BYTES = setting(
  'MCP_MAX_RESULT_KB',
  z.coerce
    .number()
    .int()
    .min(4)
    .transform((size) => size * 1000),
  '24',
  'Size of an MCP result. A longer one is cut at a row, and says how to continue.',
);
export const MCP_SHUTDOWN_GRACE = setting(
  'MCP_SHUTDOWN_SECONDS',
  duration,
  '30',
  'How long running calls may take to finish once the server is asked to stop.',
);
export const METRICS_ENABLED = setting(
  'UNIFI_METRICS_ENABLED',
  flag,
  'true',
  'Serves /metrics for Prometheus, to callers with a token.',
);
export const METRICS_DETAIL = optionalSetting(
  'UNIFI_METRICS_DETAIL',
  commaList.pipe(z.array(z.enum(['devices', 'ports', 'radios']))),
  'Adds metrics for any of devices, ports and radios, separated by commas. Set it for the worker too.',
);
