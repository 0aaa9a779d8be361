import { isLimited } from '../../core/auth/principal.ts';
import { watchProcess } from '../../core/features/metrics/process.ts';
import { readSites } from '../../core/features/metrics/sites.ts';
import { readWorkers } from '../../core/features/metrics/workers.ts';
import type { Host } from '../host.ts';
import type { Route } from './route.ts';

export function metricsRoute({ runtime, outOfTime }: Host): Route {
  const ownMetrics = watchProcess(runtime);
  return {
    methods: ['GET'],
    async handle({ response, admit }) {
      const { principal, identify } = await admit();
      const sites = await readSites(runtime, { channel: 'http', identify }, outOfTime);
      // The process serves every customer, so its counts would tell a limited token of the others.
      const registries = isLimited(principal)
        ? [sites]
        : [sites, ownMetrics, await readWorkers(runtime)];
      const texts = await Promise.all(registries.map((registry) => registry.metrics()));
      response.writeHead(200, { 'content-type': sites.contentType }).end(texts.join('\n'));
    },
  };
}
