// How operators talk, against how tools are named.

/** Each key is a word of the catalogue; its value lists what people say instead. */
export const SYNONYMS: Record<string, string[]> = {
  list: ['show', 'all', 'which', 'enumerate', 'display'],
  get: ['show', 'details', 'inspect', 'view', 'info'],
  create: ['add', 'new', 'make', 'set up', 'issue', 'generate'],
  update: ['change', 'edit', 'modify', 'rename', 'set', 'turn on', 'turn off', 'enable', 'disable'],
  delete: ['remove', 'drop', 'get rid of', 'erase'],
  remove: ['delete', 'forget', 'offboard', 'decommission'],
  register: ['add', 'onboard', 'enrol', 'enroll'],
  find: ['where', 'locate', 'look up', 'lookup', 'track down'],
  restart: ['reboot', 'bounce', 'reload'],
  cycle: ['bounce', 'reset'],
  upgrade: ['patch', 'flash', 'firmware'],
  version: ['firmware', 'outdated', 'out of date'],
  reconnect: ['kick', 'disconnect', 'deauth', 'boot off'],
  block: ['ban', 'blacklist', 'blocklist'],
  unblock: ['unban', 'let back'],
  suspend: ['cut off', 'pause', 'non payment'],
  undo: ['revert', 'roll back', 'rollback'],
  locate: ['blink', 'flash', 'led'],
  adopt: ['provision', 'claim'],
  health: ['down', 'offline', 'outage', 'broken', 'status', 'unreachable', 'problem'],
  device: ['ap', 'aps', 'access point', 'switch', 'router', 'udm', 'usw', 'uap', 'hardware'],
  client: ['laptop', 'phone', 'printer', 'station', 'endpoint', 'user', 'connected'],
  wifi: ['ssid', 'wlan', 'wireless'],
  passphrase: ['password', 'psk'],
  network: ['vlan', 'subnet', 'lan'],
  wan: ['internet', 'uplink', 'isp', 'broadband'],
  site: ['customer', 'location', 'branch', 'office', 'premises'],
  host: ['console'],
  fleet: ['everywhere', 'every site', 'all sites', 'all controllers', 'all customers'],
  policy: ['rule'],
  voucher: ['guest pass', 'guest code', 'ticket'],
  camera: ['cctv', 'cam', 'video'],
  snapshot: ['picture', 'photo', 'still'],
  statistics: ['stats', 'cpu', 'memory', 'load'],
  audit: ['who changed', 'who did', 'log', 'trail'],
  label: ['tag', 'group'],
  certificate: ['cert', 'tls', 'ssl', 'fingerprint'],
  inventory: ['assets', 'serial', 'stock'],
};

export const STOP_WORDS = new Set(
  (
    'a an and any are as at be by can do does for from has have how i if in is it its me my of on ' +
    'one or our please that the their them there these this to us want was we what when with you'
  ).split(' '),
);
