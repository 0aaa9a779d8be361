import { redisService } from '../../platform/redis/service.ts';
import type { Service } from '../../platform/runtime.ts';
import type { ReadCache } from './read-cache.ts';

/** Undefined without Redis. A process that never reads the cache must still invalidate it. */
export const cacheService: Service<ReadCache | undefined> = {
  async open(runtime) {
    const redis = await runtime.use(redisService);
    return redis && new (await import('./read-cache.ts')).ReadCache(redis);
  },
};
