/** The reads that Redis may answer, and for how many seconds. Nothing else is ever cached. */
export const CACHE_SECONDS: ReadonlyMap<string, number> = new Map([
  ['list_clients', 30],
  ['get_client', 30],
  ['list_devices', 60],
  ['get_device', 60],
  ['list_sites', 300],
  ['list_networks', 300],
  ['get_network', 300],
  ['list_wifi_broadcasts', 300],
  ['get_wifi_broadcast', 300],
]);
