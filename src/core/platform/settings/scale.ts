import * as z from 'zod';
import { duration } from '../../util/values.ts';
import { postgresUrl, redisUrl } from '../server-urls.ts';
import { CREDENTIAL_KEYS } from './access.ts';
import type { Setting, Settings } from './settings.ts';
import {
  count,
  flag,
  optionalSetting,
  passwordSetting,
  positiveCount,
  setting,
} from './settings.ts';

export const DATABASE_URL = optionalSetting(
  'UNIFI_DATABASE_URL',
  postgresUrl,
  'A PostgreSQL database to hold the store, in place of the SQLite file. It needs UNIFI_FLEET_CREDENTIAL_KEY.',
);
export const BARE_DATABASE_URL = optionalSetting(
  'DATABASE_URL',
  postgresUrl,
  'Stands in for UNIFI_DATABASE_URL, but only where UNIFI_FLEET_CREDENTIAL_KEY is set.',
);
export const DATABASE_SCHEMA = setting(
  'UNIFI_DATABASE_SCHEMA',
  z.string().regex(/^[a-z_][a-z\d_]{0,62}$/, 'expected lower-case letters, digits and underscores'),
  'unifi',
  'The PostgreSQL schema that holds the tables. It is created if it is missing.',
);
export const DATABASE_CONNECTIONS = setting(
  'UNIFI_DATABASE_CONNECTIONS',
  positiveCount.min(2),
  '10',
  'The most connections that one process opens to PostgreSQL.',
);
export const DATABASE_TIMEOUT = setting(
  'UNIFI_DATABASE_TIMEOUT',
  duration,
  '30',
  'Time that PostgreSQL has to answer one statement.',
);
export const REDIS_URL = optionalSetting(
  'UNIFI_REDIS_URL',
  redisUrl,
  'A Redis through which processes share rate limits, cached reads, events and background jobs.',
);
export const BARE_REDIS_URL = optionalSetting(
  'REDIS_URL',
  redisUrl,
  'Stands in for UNIFI_REDIS_URL, but only where UNIFI_FLEET_CREDENTIAL_KEY is set.',
);
export const REDIS_HOST = optionalSetting(
  'REDIS_HOST',
  z
    .string()
    .regex(
      /^([\w.-]+|[\da-f]*:[\da-f]*:[\da-f:]*)$/i,
      'expected a host name or address, with no port',
    ),
  'Stands in for REDIS_URL, under the same condition.',
);
export const REDIS_PORT = setting(
  'REDIS_PORT',
  positiveCount.max(65_535),
  '6379',
  'The port of REDIS_HOST.',
);
export const REDIS_DB = setting('REDIS_DB', count, '0', 'The database number on REDIS_HOST.');
export const REDIS_PASSWORD = passwordSetting('REDIS_PASSWORD', 'The password of REDIS_HOST.');
export const CACHE_ENABLED = setting(
  'UNIFI_CACHE_ENABLED',
  flag,
  'true',
  'Set to false to answer no read from the cache in Redis.',
);

type Address = Setting<string | undefined>;

/**
 * A CI job often sets the unprefixed variable for another program, and that must not redirect this
 * one.
 */
const addressIn = (settings: Settings, own: Address, bare: Address) =>
  settings.get(own) ?? (settings.isSet(CREDENTIAL_KEYS) ? settings.get(bare) : undefined);

export const databaseUrlIn = (settings: Settings) =>
  addressIn(settings, DATABASE_URL, BARE_DATABASE_URL);
export const redisUrlIn = (settings: Settings) =>
  addressIn(settings, REDIS_URL, BARE_REDIS_URL) ?? redisUrlFromParts(settings);

function redisUrlFromParts(settings: Settings): string | undefined {
  const host = settings.isSet(CREDENTIAL_KEYS) ? settings.get(REDIS_HOST) : undefined;
  if (host === undefined) return undefined;
  const password = settings.get(REDIS_PASSWORD);
  const login = password === undefined ? '' : `:${encodeURIComponent(password)}@`;
  const place = `${host.includes(':') ? `[${host}]` : host}:${settings.get(REDIS_PORT)}`;
  return `redis://${login}${place}/${settings.get(REDIS_DB)}`;
}
