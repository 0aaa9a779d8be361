// The names that enuno/unifi-mcp-server documents for tools that have another name here.

/** Each also answers to its name with `integration` after the verb, as in `list_integration_sites`. */
const RENAMED = new Set([
  'list_sites',
  'list_devices',
  'get_device',
  'list_device_tags',
  'list_clients',
  'get_client',
  'list_networks',
  'list_wifi_broadcasts',
  'get_wifi_broadcast',
  'list_dns_policies',
  'get_dns_policy',
  'list_wans',
  'list_vpn_servers',
]);

export const enunoAliasesOf = (name: string): string[] =>
  RENAMED.has(name) ? [name.replace('_', '_integration_')] : [];
