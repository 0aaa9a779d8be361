import { json } from '../../server/messages.ts';
import { connectedClients, iso } from '../../state/facts.ts';
import type { Client } from '../../state/types.ts';
import type { ConsoleModule } from '../context.ts';
import { byId, FILTERED, network, networkSite, page } from './api.ts';

const FILTERABLE = [
  ...['id', 'type', 'macAddress', 'ipAddress', 'connectedAt'],
  ...['access.type', 'access.authorized'],
];

const view = (client: Client) => ({
  type: client.type,
  id: client.id,
  name: client.name,
  connectedAt: iso(client.connectedAt),
  ipAddress: client.ip,
  access: client.guest ? { type: 'GUEST', authorized: true } : { type: 'DEFAULT' },
  ...(client.type !== 'VPN' && { macAddress: client.mac, uplinkDeviceId: client.uplink?.deviceId }),
});

export const networkClients: ConsoleModule = {
  api: network,
  routes: [
    {
      on: 'GET /v1/sites/{siteId}/clients',
      query: FILTERED,
      handle: (call) =>
        page(call, connectedClients(networkSite(call)), view, { filterable: FILTERABLE }),
    },
    {
      on: 'GET /v1/sites/{siteId}/clients/{clientId}',
      handle: (call) => json(view(byId(call, 'clientId', connectedClients(networkSite(call))))),
    },
  ],
};
