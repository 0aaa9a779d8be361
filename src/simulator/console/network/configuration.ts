// Networks, and the ways into and out of them.
import { json, Refusal } from '../../server/messages.ts';
import {
  deviceTagsOf,
  dnsPoliciesOf,
  type Entity,
  type Network,
  networksOf,
  radiusProfilesOf,
  vpnServersOf,
  vpnTunnelsOf,
  type WifiBroadcast,
  wifiOf,
  zoneNamed,
  zonesOf,
} from '../../state/configuration.ts';
import type { Site } from '../../state/types.ts';
import type { ConsoleModule } from '../context.ts';
import { byId, isNetwork10, network, networkSite } from './api.ts';
import { type EditableKind, editRoutes, listRoute, requireKnown } from './collections.ts';

const NAMED = ['id', 'name', 'metadata.origin'];

const wifiOn = ({ id }: Network, site: Site) =>
  wifiOf(site).filter((wifi) => wifi.network?.networkId === id);

export const networks: EditableKind<Network> = {
  path: 'networks',
  since: '10',
  thingsOf: networksOf,
  required: ['management', 'name', 'enabled', 'vlanId'],
  filterable: [...NAMED, 'enabled', 'management', 'vlanId', 'deviceId'],
  overview(lan) {
    const { management, id, name, enabled, vlanId, metadata, zoneId, deviceId } = lan;
    return {
      management,
      id,
      name,
      enabled,
      vlanId,
      metadata,
      zoneId,
      deviceId,
      default: lan.default,
    };
  },
  admit(lan, site, old) {
    const rival = networksOf(site).find((other) => other !== old && other.vlanId === lan.vlanId);
    if (rival) {
      const message = `VLAN ${lan.vlanId} is already used by ${rival.name}`;
      throw new Refusal(400, message, 'api.err.VlanUsed');
    }
    lan.default = old?.default ?? false;
    if (lan.management !== 'GATEWAY') return;
    lan.mdnsForwardingEnabled ??= false;
    lan.zoneId ??= zoneNamed(site, 'Internal');
    requireKnown('zone', [lan.zoneId], zonesOf(site));
  },
  builtInsChange: true,
  forcible: true,
  usedBy: (lan, site) => wifiOn(lan, site)[0]?.name,
  removed(lan, site) {
    for (const wifi of wifiOn(lan, site)) wifi.network = { type: 'NATIVE' };
  },
};

export const wifiBroadcasts: EditableKind<WifiBroadcast> = {
  path: 'wifi/broadcasts',
  since: '10',
  thingsOf: wifiOf,
  required: ['type', 'name', 'enabled', 'securityConfiguration'],
  filterable: [
    ...NAMED,
    ...['enabled', 'type', 'broadcastingFrequenciesGHz', 'securityConfiguration.type'],
    ...['network.type', 'network.networkId', 'hotspotConfiguration.type'],
    ...['type', 'deviceIds', 'deviceTagIds'].map((field) => `broadcastingDeviceFilter.${field}`),
  ],
  // A list of broadcasts carries no passphrases.
  overview: (wifi) => ({
    type: wifi.type,
    id: wifi.id,
    name: wifi.name,
    enabled: wifi.enabled,
    metadata: wifi.metadata,
    network: wifi.network,
    securityConfiguration: { type: wifi.securityConfiguration.type },
    broadcastingDeviceFilter: wifi.broadcastingDeviceFilter,
    broadcastingFrequenciesGHz: wifi.broadcastingFrequenciesGHz,
  }),
  admit: (wifi, site) => requireKnown('network', [wifi.network?.networkId], networksOf(site)),
  forcible: true,
};

const dnsPolicies: EditableKind<Entity> = {
  path: 'dns/policies',
  since: '10.1',
  thingsOf: dnsPoliciesOf,
  required: ['type', 'enabled', 'domain'],
  filterable: [
    ...['id', 'type', 'enabled', 'domain', 'ipv4Address', 'ipv6Address', 'targetDomain'],
    ...['mailServerDomain', 'text', 'serverDomain', 'ipAddress', 'ttlSeconds', 'priority'],
    ...['service', 'protocol', 'port', 'weight'],
  ],
};

const wansOf = (site: Site) =>
  site.uplinks.map(({ id }, index) => ({ id, name: `Internet ${index + 1}` }));

const list = (path: string, thingsOf: (site: Site) => { id: string }[], filterable: string[]) =>
  listRoute({ path, since: '10', thingsOf, filterable });

export const networkConfiguration: ConsoleModule = {
  api: network,
  routes: [
    ...editRoutes(networks),
    ...editRoutes(wifiBroadcasts),
    ...editRoutes(dnsPolicies),
    list('wans', wansOf, []),
    list('vpn/servers', vpnServersOf, [...NAMED, 'enabled', 'type']),
    list('vpn/site-to-site-tunnels', vpnTunnelsOf, [...NAMED, 'type', 'metadata.source']),
    list('radius/profiles', radiusProfilesOf, NAMED),
    list('device-tags', deviceTagsOf, ['id', 'name', 'deviceIds']),
    {
      on: 'GET /v1/sites/{siteId}/networks/{id}/references',
      when: isNetwork10,
      handle(call) {
        const site = networkSite(call);
        const users = wifiOn(byId(call, 'id', networksOf(site)), site);
        const references = users.map(({ id }) => ({ referenceId: id }));
        const wifi = { resourceType: 'WIFI', referenceCount: users.length, references };
        return json({ referenceResources: users.length > 0 ? [wifi] : [] });
      },
    },
  ],
};
