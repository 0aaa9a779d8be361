import { window } from '../../pipeline/inputs.ts';
import { defineTool } from '../../pipeline/tool.ts';

export const listClients = defineTool({
  name: 'list_clients',
  aliases: ['list_integration_clients'],
  module: 'integration_api',
  tier: 'read',
  description: 'List the clients connected to a site.',
  tags: ['stations', 'users', 'laptop', 'phone', 'connected'],
  target: 'site',
  input: window,
  fields: ['id', 'name', 'type', 'macAddress', 'ipAddress', 'connectedAt'],
  run: (input, { api, site }) => api.clients(site, input),
});
