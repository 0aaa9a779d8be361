// A site's settings, kept in the Integration API's own shapes. The classic API renders them too.
import { slot } from './slot.ts';
import type { Site } from './types.ts';

export interface Entity {
  [field: string]: unknown;
  id: string;
  metadata: { origin: string };
}

export interface Network extends Entity {
  management: string;
  name: string;
  enabled: boolean;
  vlanId: number;
  default: boolean;
  zoneId?: string | undefined;
  isolationEnabled?: boolean;
  ipv4Configuration?: { hostIpAddress: string; prefixLength: number; dhcpConfiguration?: Dhcp };
}

interface Dhcp {
  [field: string]: unknown;
  ipAddressRange?: { start: string; stop: string };
}

export interface WifiBroadcast extends Entity {
  type: string;
  name: string;
  enabled: boolean;
  hideName: boolean;
  clientIsolationEnabled: boolean;
  broadcastingFrequenciesGHz?: number[];
  network?: { type: string; networkId?: string };
  securityConfiguration: { type: string; passphrase?: string };
}

export const userDefined = () => ({ origin: 'USER_DEFINED' });
export const systemDefined = () => ({ origin: 'SYSTEM_DEFINED', configurable: true });

/** Which networks are in a zone is kept with each network. */
export const zonesOf = slot('zones', (_: Site, random): Entity[] =>
  ['Internal', 'External', 'Gateway', 'Vpn', 'Hotspot', 'Dmz'].map((name) => ({
    id: random.uuid(),
    name,
    metadata: systemDefined(),
  })),
);

export const zoneNamed = (site: Site, name: string) =>
  zonesOf(site).find((zone) => zone.name === name)?.id;

/** Makes it a site that is still on the older firewall, which has no zones. */
export function withoutZones(site: Site): void {
  for (const lan of networksOf(site)) delete lan.zoneId;
  zonesOf(site).length = 0;
}

export const networksOf = slot('networks', (site: Site, random): Network[] =>
  [
    { name: 'Default', vlanId: 1, prefix: '10.0' },
    { name: 'Office', vlanId: 20, prefix: '10.20' },
    { name: 'Guest', vlanId: 30, prefix: '10.30' },
  ].map(({ name, vlanId, prefix }) => ({
    management: 'GATEWAY',
    id: random.uuid(),
    name,
    enabled: true,
    vlanId,
    default: vlanId === 1,
    metadata: vlanId === 1 ? systemDefined() : userDefined(),
    zoneId: zoneNamed(site, name === 'Guest' ? 'Hotspot' : 'Internal'),
    isolationEnabled: name === 'Guest',
    cellularBackupEnabled: name !== 'Guest',
    internetAccessEnabled: true,
    mdnsForwardingEnabled: false,
    ipv4Configuration: {
      autoScaleEnabled: false,
      hostIpAddress: `${prefix}.0.1`,
      prefixLength: 16,
      dhcpConfiguration: {
        mode: 'SERVER',
        ipAddressRange: { start: `${prefix}.0.6`, stop: `${prefix}.255.254` },
        leaseTimeSeconds: 86_400,
        pingConflictDetectionEnabled: true,
      },
    },
  })),
);

export const wifiOf = slot('wifi', (site: Site, random): WifiBroadcast[] =>
  [
    { name: 'Staff', vlanId: 20 },
    { name: 'Guest', vlanId: 30 },
  ].map(({ name, vlanId }) => {
    const networkId = networksOf(site).find((network) => network.vlanId === vlanId)?.id;
    return {
      type: 'STANDARD',
      id: random.uuid(),
      name,
      enabled: true,
      metadata: userDefined(),
      network: networkId ? { type: 'SPECIFIC', networkId } : { type: 'NATIVE' },
      securityConfiguration: {
        type: 'WPA2_PERSONAL',
        passphrase: `sim-passphrase-${random.hex(10)}`,
        fastRoamingEnabled: false,
      },
      broadcastingFrequenciesGHz: [2.4, 5],
      multicastToUnicastConversionEnabled: false,
      clientIsolationEnabled: name === 'Guest',
      hideName: false,
      uapsdEnabled: false,
      channel2gLockedTo6: false,
      dtimPeriod2gLockedTo3: false,
      arpProxyEnabled: false,
      bssTransitionEnabled: true,
      advertiseDeviceName: false,
    };
  }),
);

export const dnsPoliciesOf = slot('dns-policies', (_: Site, random): Entity[] =>
  [
    { type: 'A_RECORD', domain: 'nas.office.example', ipv4Address: '10.20.0.5' },
    { type: 'CNAME_RECORD', domain: 'files.office.example', targetDomain: 'nas.office.example' },
  ].map((record) => ({
    ...record,
    id: random.uuid(),
    enabled: true,
    ttlSeconds: 3600,
    metadata: userDefined(),
  })),
);

export const vpnServersOf = slot('vpn-servers', (_: Site, random): Entity[] => [
  {
    type: 'WIREGUARD',
    id: random.uuid(),
    name: 'Remote staff',
    enabled: true,
    metadata: userDefined(),
  },
]);

export const vpnTunnelsOf = slot('vpn-tunnels', (_: Site, random): Entity[] => [
  { type: 'IPSEC', id: random.uuid(), name: 'To the data centre', metadata: userDefined() },
]);

export const radiusProfilesOf = slot('radius-profiles', (_: Site, random): Entity[] => [
  { id: random.uuid(), name: 'Default', metadata: systemDefined() },
  { id: random.uuid(), name: 'Head office', metadata: userDefined() },
]);

export const deviceTagsOf = slot('device-tags', (site: Site, random) => {
  const deviceIds = site.devices.filter(({ kind }) => kind === 'ap').map(({ id }) => id);
  if (deviceIds.length === 0) return [];
  return [{ id: random.uuid(), name: 'Indoor', deviceIds, metadata: userDefined() }];
});
