// Everything that the HTTP server answers, by path.
import { WEBHOOK_SECRET } from '../../core/platform/settings/events.ts';
import { METRICS_ENABLED } from '../../core/platform/settings/mcp.ts';
import { ACCESS_WEBHOOK_ROUTE } from '../../core/products/access/webhooks.ts';
import type { Host } from '../host.ts';
import { mcpRoute } from './mcp.ts';
import { metricsRoute } from './metrics.ts';
import { readinessRoute } from './readiness.ts';
import { sendJson } from './reply.ts';
import type { Route } from './route.ts';
import type { Sessions } from './sessions.ts';
import { accessWebhookRoute, webhookRoute } from './webhook.ts';

export function routesOf(host: Host, sessions: Sessions): Map<string, Route> {
  const { runtime } = host;
  const routes = new Map<string, Route>([
    [
      '/healthz',
      {
        methods: ['GET', 'HEAD'],
        handle: ({ response }) => sendJson(response, 200, { status: 'ok' }),
      },
    ],
    ['/readyz', readinessRoute(runtime)],
    ['/mcp', mcpRoute(host, sessions)],
    [ACCESS_WEBHOOK_ROUTE, accessWebhookRoute(runtime)],
  ]);
  if (runtime.settings.get(METRICS_ENABLED)) routes.set('/metrics', metricsRoute(host));
  const secret = runtime.settings.get(WEBHOOK_SECRET);
  if (secret) routes.set('/webhooks/unifi', webhookRoute(runtime, secret));
  return routes;
}
