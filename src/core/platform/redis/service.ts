import type { Service } from '../runtime.ts';
import { redisUrlIn } from '../settings/scale.ts';
import type { SharedRedis } from './connection.ts';

/** Undefined where no Redis is configured. One that is configured but down still opens. */
export const redisService: Service<SharedRedis | undefined> = {
  async open(runtime) {
    const url = redisUrlIn(runtime.settings);
    if (!url) return undefined;
    return (await import('./connection.ts')).SharedRedis.open(url, runtime);
  },
  close: (redis) => redis?.close(),
};
