import { fieldsOf, json, Refusal } from '../../server/messages.ts';
import { connectedClients, iso } from '../../state/facts.ts';
import { admitGuest, dismissGuest, passOf } from '../../state/hotspot.ts';
import type { Client, Site } from '../../state/types.ts';
import type { ConsoleModule } from '../context.ts';
import { byId, FILTERED, network, networkSite, page } from './api.ts';

const FILTERABLE = [
  ...['id', 'type', 'macAddress', 'ipAddress', 'connectedAt'],
  ...['access.type', 'access.authorized'],
];

function guestAccess(client: Client, site: Site) {
  const authorization = passOf(site, client);
  return { type: 'GUEST', authorized: !!authorization, ...(authorization && { authorization }) };
}

const view = (client: Client, site: Site) => ({
  type: client.type,
  id: client.id,
  name: client.name,
  connectedAt: iso(client.connectedAt),
  ipAddress: client.ip,
  access: client.guest ? guestAccess(client, site) : { type: 'DEFAULT' },
  ...(['WIRED', 'WIRELESS'].includes(client.type) && {
    macAddress: client.mac,
    uplinkDeviceId: client.uplink?.deviceId,
  }),
});

export const networkClients: ConsoleModule = {
  api: network,
  routes: [
    {
      on: 'GET /v1/sites/{siteId}/clients',
      query: FILTERED,
      handle(call) {
        const site = networkSite(call);
        const overview = (client: Client) => view(client, site);
        return page(call, connectedClients(site), overview, { filterable: FILTERABLE });
      },
    },
    {
      on: 'GET /v1/sites/{siteId}/clients/{clientId}',
      handle(call) {
        const site = networkSite(call);
        return json(view(byId(call, 'clientId', connectedClients(site)), site));
      },
    },
    {
      on: 'POST /v1/sites/{siteId}/clients/{clientId}/actions',
      handle(call) {
        const site = networkSite(call);
        const client = byId(call, 'clientId', connectedClients(site));
        const { action, ...limits } = fieldsOf(call.body);
        if (!client.guest) throw new Refusal(400, 'The client is not a guest');
        const revokedAuthorization = passOf(site, client) ?? undefined;
        if (action === 'AUTHORIZE_GUEST_ACCESS') {
          const grantedAuthorization = admitGuest(site, client, limits);
          return json({ action, revokedAuthorization, grantedAuthorization });
        }
        if (action !== 'UNAUTHORIZE_GUEST_ACCESS') throw new Refusal(400, 'Unknown action');
        if (!revokedAuthorization) throw new Refusal(400, 'The guest is not authorized');
        dismissGuest(site, client);
        return json({ action, revokedAuthorization });
      },
    },
  ],
};
