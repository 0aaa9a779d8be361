import { redisService } from '../../core/platform/redis/service.ts';
import type { Runtime } from '../../core/platform/runtime.ts';
import { storeService } from '../../core/platform/store/service.ts';
import { sendJson } from './reply.ts';
import type { Route } from './route.ts';

/** Without the store a replica can check no token and audit no write. Without Redis it only slows. */
export function readinessRoute(runtime: Runtime): Route {
  return {
    methods: ['GET', 'HEAD'],
    async handle({ response }) {
      const [store, redis] = await Promise.all([storeState(runtime), redisState(runtime)]);
      const status = store === 'down' ? 'unavailable' : redis === 'down' ? 'degraded' : 'ok';
      sendJson(response, store === 'down' ? 503 : 200, { status, store, redis });
    },
  };
}

function storeState(runtime: Runtime): Promise<'up' | 'down'> {
  return runtime
    .use(storeService)
    .then(({ read }) => read.selectFrom('tokens').select('expires_at').limit(1).execute())
    .then(
      () => 'up',
      () => 'down',
    );
}

async function redisState(runtime: Runtime): Promise<'up' | 'down' | 'unused'> {
  const redis = await runtime.use(redisService);
  if (!redis) return 'unused';
  return (await redis.attempt((client) => client.ping())) ? 'up' : 'down';
}
