import { isLimited } from '../../core/auth/principal.ts';
import { readDevices } from '../../core/features/metrics/devices.ts';
import { watchProcess } from '../../core/features/metrics/process.ts';
import { readSites } from '../../core/features/metrics/sites.ts';
import { readWorkers } from '../../core/features/metrics/workers.ts';
import { METRICS_DETAIL } from '../../core/platform/settings/mcp.ts';
import type { Host } from '../host.ts';
import type { Route } from './route.ts';

export function metricsRoute({ runtime, outOfTime }: Host): Route {
  // Read now, so that a bad value stops the start rather than failing every scrape.
  runtime.settings.get(METRICS_DETAIL);
  const ownMetrics = watchProcess(runtime);
  return {
    methods: ['GET'],
    async handle({ response, admit }) {
      const { principal, identify } = await admit();
      const scrape = { runtime, caller: { channel: 'http', identify }, signal: outOfTime } as const;
      const [sites, devices] = [await readSites(scrape), await readDevices(scrape)];
      // The process serves every customer, so its counts would tell a limited token of the others.
      const registries = isLimited(principal)
        ? [sites, devices]
        : [sites, devices, ownMetrics, await readWorkers(runtime)];
      const texts = await Promise.all(registries.map((registry) => registry.metrics()));
      response.writeHead(200, { 'content-type': sites.contentType }).end(texts.join('\n'));
    },
  };
}
