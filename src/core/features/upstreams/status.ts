import pLimit from 'p-limit';
import type { Context } from '../../tool/context.ts';
import type { Upstream } from './config.ts';
import { ServerFailure } from './failure.ts';
import { answered, breakerOf, failed, HEALTH } from './health.ts';
import { knownTools } from './offers.ts';
import { describeLaunch } from './secrets.ts';

const STARTS_AT_ONCE = 8;

/** Asks each server for its tools, whatever its breaker says. One that fails keeps its last list. */
export async function discoverAll(servers: Upstream[], context: Context) {
  const { runtime, signal } = context;
  const pool = await runtime.use((await import('./pool.ts')).poolService);
  const failures = await pLimit(STARTS_AT_ONCE).map(servers, async (upstream) => {
    try {
      signal.throwIfAborted();
      await pool.discover(upstream, signal);
      await answered(runtime, upstream);
      return [];
    } catch (error) {
      if (!(error instanceof ServerFailure)) throw error;
      await failed(runtime, upstream, error.message);
      return [{ server: upstream.name, code: error.code, message: error.message }];
    }
  });
  return { ...(await statusOf(servers, context)), errors: failures.flat() };
}

/** What is known of each server, without asking it. */
export async function statusOf(servers: Upstream[], { runtime, store }: Context) {
  const table = (await store()).read.selectFrom('upstreams');
  const rows = await table.select(['id', 'discovered_at', ...HEALTH]).execute();
  const { offers } = await knownTools(runtime);
  const data = servers.map(({ id, name, launch, trustHints }) => {
    const row = rows.find((one) => one.id === id);
    return {
      name,
      transport: launch.transport,
      address: describeLaunch(launch),
      trust_hints: trustHints,
      state: row?.last_error ? 'failing' : row?.discovered_at ? 'ok' : 'unknown',
      tools: offers.filter(({ upstream }) => upstream.id === id).length,
      discovered_at: row?.discovered_at ? new Date(row.discovered_at).toISOString() : null,
      breaker: row ? breakerOf(row) : null,
      failures: row?.failures ?? null,
      weight: row?.weight ?? null,
      latency_ms: row?.latency_ms ? Number(row.latency_ms.toFixed(1)) : null,
      error: row?.last_error ?? null,
    };
  });
  return { count: data.length, data };
}
