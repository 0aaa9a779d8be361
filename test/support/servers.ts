// Real PostgreSQL and Redis for one test file. Guard their tests with `describeWithServers`.
import { describe } from 'vitest';
import * as servers from '../../scripts/servers.js';
import { onCleanup } from './cli.ts';

/** Under CI=true the tests run regardless, and fail. */
export const skipWithoutServers = servers.missingPrograms.length > 0 && process.env.CI !== 'true';
export const describeWithServers = describe.skipIf(skipWithoutServers);

async function forThisFile(starting) {
  const started = await starting;
  onCleanup(() => started.close());
  return started;
}

/** `{postgres, redis, env}`. Each server has `url`, and `stop()` and `start()` for an outage. */
export const startServers = () => forThisFile(servers.startServers());
export const startPostgres = (options?) => forThisFile(servers.startPostgres(options));
export const startRedis = () => forThisFile(servers.startRedis());
