// The webhooks through which Access tells our server of events.
import type { Controller } from '../../fleet/model.ts';
import type { AccessApi } from '../../unifi/api.ts';
import { text, texts } from '../../unifi/decode/fields.ts';
import { identityOf } from './api.ts';

export const WEBHOOKS_PATH = '/webhooks/endpoints';
export const ACCESS_WEBHOOK_ROUTE = '/webhooks/access';

/** By the controller's id, which cannot be guessed and survives a new name. */
export const routeFor = ({ id }: Controller) => `${ACCESS_WEBHOOK_ROUTE}?controller=${id}`;

/** `secret` signs each delivery, and is never shown. */
export async function readWebhooks(access: AccessApi, controller: Controller) {
  return (await access.rows({ path: WEBHOOKS_PATH })).map((row) => {
    const endpoint = text(row.endpoint) ?? '';
    return {
      ...identityOf(row),
      // The rest of another receiver's address may be its secret.
      host: URL.parse(endpoint)?.host ?? null,
      ours: endpoint.endsWith(routeFor(controller)),
      events: texts(row.events),
      endpoint,
      secret: text(row.secret),
    };
  });
}
