// What real consoles are reported to refuse, and to get wrong, beyond the Integration API's spec.
import { Refusal } from '../../server/messages.ts';
import type { Route } from '../../server/router.ts';
import { type Network, networksOf, zoneNamed, zonesOf } from '../../state/configuration.ts';
import { gatewayOf } from '../../state/facts.ts';
import type { Site } from '../../state/types.ts';
import type { ConsoleContext } from '../context.ts';
import { networkSite } from './api.ts';
import type { Fields } from './collections.ts';
import { isRecord } from './releases/schema.ts';

const fieldsIn = (value: unknown): Fields => (isRecord(value) ? value : {});
const itemsIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export function vetWifi(wifi: Fields, site: Site): void {
  const security = fieldsIn(wifi.securityConfiguration);
  const type = String(security.type);
  if (wifi.type === 'STANDARD' && type !== 'OPEN' && security.fastRoamingEnabled === undefined) {
    throw new Refusal(
      400,
      'WPA security combined with standard WiFi requires fast roaming setting',
    );
  }
  const keys = itemsIn(security.presharedKeys);
  if (!wifi.network && keys.length === 0) throw new Refusal(400, 'network must not be null');
  const joined = [wifi, ...keys].map((holder) => fieldsIn(fieldsIn(holder).network).networkId);
  if (networksOf(site).some((lan) => lan.default && joined.includes(lan.id))) {
    throw new Refusal(400, 'The default network must be given as NATIVE');
  }
  const mayUseMlo = type.startsWith('WPA3') && itemsIn(wifi.broadcastingFrequenciesGHz).length > 1;
  if (wifi.mloEnabled !== undefined && !mayUseMlo) {
    throw new Refusal(400, 'MLO setting requires WPA3 security and several frequencies');
  }
}

/** A console lists a network's bands in an order of its own. */
export const shuffled = (bands?: number[]) => bands?.toSorted((a, b) => b - a);

export function vetNetwork(lan: Fields, site: Site): void {
  const trusted = fieldsIn(lan.dhcpGuarding).trustedDhcpServerIpAddresses;
  const dhcp = fieldsIn(fieldsIn(lan.ipv4Configuration).dhcpConfiguration);
  if ([...itemsIn(trusted), ...itemsIn(dhcp.dnsServerIpAddressesOverride)].includes('')) {
    throw new Refusal(400, 'must be a valid IPv4 address');
  }
  if (lan.management !== 'GATEWAY') return;
  if (!gatewayOf(site)) throw new Refusal(400, 'A gateway-managed network needs a gateway');
  if (lan.zoneId === undefined && zonesOf(site).length > 0) {
    throw new Refusal(400, 'zoneId must not be null', 'api.network.validation.missing-zone-id');
  }
}

/** A network as it is read, with its lists of servers filled out with empty strings. */
export function padded(lan: Network): Network {
  const copy = structuredClone(lan);
  const pad = (list: unknown, length: number) => {
    while (Array.isArray(list) && list.length < length) list.push('');
  };
  pad(fieldsIn(copy.dhcpGuarding).trustedDhcpServerIpAddresses, 3);
  pad(copy.ipv4Configuration?.dhcpConfiguration?.dnsServerIpAddressesOverride, 4);
  return copy;
}

export function vetPolicy({ action, destination }: Fields, site: Site): void {
  const isOutbound = fieldsIn(destination).zoneId === zoneNamed(site, 'External');
  if (isOutbound && fieldsIn(action).allowReturnTraffic === true) {
    throw new Refusal(400, 'Firewall policy create respond traffic not allowed');
  }
}

export const needingZones = (route: Route<ConsoleContext>): Route<ConsoleContext> => ({
  ...route,
  handle(call) {
    if (zonesOf(networkSite(call)).length > 0) return route.handle(call);
    const code = 'api.firewall.zone-based-firewall-not-configured';
    throw new Refusal(400, 'Zone Based Firewall is not configured', code);
  },
});
