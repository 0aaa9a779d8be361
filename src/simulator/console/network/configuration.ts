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
import { byId, network, networkSite } from './api.ts';
import { type EditableKind, editRoutes, listRoute, requireKnown } from './collections.ts';
import { padded, shuffled, vetNetwork, vetWifi } from './console-rules.ts';

const NAMED = ['id', 'name', 'metadata.origin'];

const wifiOn = ({ id }: Network, site: Site) =>
  wifiOf(site).filter((wifi) => wifi.network?.networkId === id);

export const networks: EditableKind<Network> = {
  path: 'networks',
  thingsOf: networksOf,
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
  view: padded,
  vet: vetNetwork,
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
  thingsOf: wifiOf,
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
    broadcastingFrequenciesGHz: shuffled(wifi.broadcastingFrequenciesGHz),
  }),
  view: (wifi) => ({
    ...wifi,
    broadcastingFrequenciesGHz: shuffled(wifi.broadcastingFrequenciesGHz),
  }),
  vet: vetWifi,
  admit(wifi, site) {
    const networkId = wifi.network?.networkId;
    requireKnown('network', [networkId], networksOf(site));
    // The classic API names the default network by its id.
    if (networksOf(site).some((lan) => lan.default && lan.id === networkId)) {
      wifi.network = { type: 'NATIVE' };
    }
  },
  forcible: true,
};

export const dnsPolicies: EditableKind<Entity> = {
  path: 'dns/policies',
  thingsOf: dnsPoliciesOf,
  filterable: [
    ...['id', 'type', 'enabled', 'domain', 'ipv4Address', 'ipv6Address', 'targetDomain'],
    ...['mailServerDomain', 'text', 'serverDomain', 'ipAddress', 'ttlSeconds', 'priority'],
    ...['service', 'protocol', 'port', 'weight'],
  ],
};

const wansOf = (site: Site) =>
  site.uplinks.map(({ id }, index) => ({ id, name: `Internet ${index + 1}` }));

const list = (path: string, thingsOf: (site: Site) => { id: string }[], filterable: string[]) =>
  listRoute({ path, thingsOf, filterable });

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
