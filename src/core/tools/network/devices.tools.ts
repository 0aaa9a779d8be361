import { window } from '../../pipeline/inputs.ts';
import { defineTool } from '../../pipeline/tool.ts';

export const listDevices = defineTool({
  name: 'list_devices',
  aliases: ['list_integration_devices'],
  module: 'integration_api',
  tier: 'read',
  description: "List a site's gateways, switches and access points, with state and firmware.",
  tags: ['AP', 'switch', 'gateway', 'hardware'],
  target: 'site',
  input: window,
  fields: ['id', 'name', 'model', 'state', 'macAddress', 'ipAddress', 'firmwareVersion'],
  run: (input, { api, site }) => api.devices(site, input),
});
