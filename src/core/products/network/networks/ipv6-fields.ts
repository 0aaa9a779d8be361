// A network's IPv6 settings, as the classic API keeps them.
import { listBeside } from '../../../resources/collection.ts';
import {
  behindSwitch,
  enumField,
  type FieldTable,
  numberedList,
  optionalList,
  optionalText,
  when,
} from '../../../resources/field-table.ts';
import type { Place } from '../../../resources/place.ts';
import { boolean, number, object, text } from '../../../unifi/decode/fields.ts';
import { valueAt } from '../../../util/fields.ts';
import type { JsonObject } from '../../../util/values.ts';

const IPV6 = 'ipv6Configuration';
const ASSIGNMENT = `${IPV6}.clientAddressAssignment`;
const DELEGATING_WAN = `${IPV6}.prefixDelegationWanInterfaceId`;
const TYPES = { STATIC: 'static', PREFIX_DELEGATION: 'pd' };

const ofType = (...types: (keyof typeof TYPES)[]) => ({
  row: (row: JsonObject) => types.some((type) => TYPES[type] === row.ipv6_interface_type),
  object: (network: JsonObject) =>
    types.some((type) => type === valueAt(network, `${IPV6}.interfaceType`)),
});

const either = ofType('STATIC', 'PREFIX_DELEGATION');
const interfaceType = enumField('ipv6_interface_type', TYPES);
const dnsServers = numberedList('dhcpdv6_dns_', 4);

const subnetPart = (row: JsonObject, at: number) => text(row.ipv6_subnet)?.split('/')[at];

/** A delegated prefix has a range of its own. */
const rangeFields = (isDelegated: boolean) =>
  isDelegated
    ? (['ipv6_pd_start', 'ipv6_pd_stop'] as const)
    : (['dhcpdv6_start', 'dhcpdv6_stop'] as const);

export const ipv6Fields: FieldTable = {
  [`${IPV6}.interfaceType`]: {
    ...interfaceType,
    show: (row) => (either.row(row) ? interfaceType.show(row) : undefined),
    blanks: () => ({ ipv6_interface_type: 'none' }),
  },
  ...when(ofType('STATIC'), {
    [`${IPV6}.hostIpAddress`]: {
      show: (row) => subnetPart(row, 0),
      store: (address, network) => ({
        ipv6_subnet: address && [address, valueAt(network, `${IPV6}.prefixLength`)].join('/'),
      }),
    },
    [`${IPV6}.prefixLength`]: { show: (row) => number(subnetPart(row, 1)) },
  }),
  ...when(ofType('PREFIX_DELEGATION'), { [DELEGATING_WAN]: optionalText('ipv6_pd_interface') }),
  ...when(either, {
    [`${ASSIGNMENT}.slaacEnabled`]: {
      show: (row) => !boolean(row.dhcpdv6_enabled) || boolean(row.dhcpdv6_allow_slaac) === true,
      store(slaac, network) {
        const dhcp = valueAt(network, `${ASSIGNMENT}.dhcpConfiguration`) !== undefined;
        return {
          ipv6_client_address_assignment: dhcp ? 'dhcpv6' : 'slaac',
          ...(dhcp && { dhcpdv6_allow_slaac: slaac }),
        };
      },
    },
    [`${ASSIGNMENT}.dhcpConfiguration`]: behindSwitch('dhcpdv6_enabled', {
      show(row) {
        const [start, stop] = rangeFields(ofType('PREFIX_DELEGATION').row(row));
        return {
          ipAddressSuffixRange: { start: text(row[start]), stop: text(row[stop]) },
          leaseTimeSeconds: number(row.dhcpdv6_leasetime),
        };
      },
      store(dhcp, network) {
        const [start, stop] = rangeFields(ofType('PREFIX_DELEGATION').object(network));
        const { ipAddressSuffixRange, leaseTimeSeconds } = object(dhcp);
        return {
          [start]: object(ipAddressSuffixRange).start ?? undefined,
          [stop]: object(ipAddressSuffixRange).stop ?? undefined,
          dhcpdv6_leasetime: leaseTimeSeconds ?? undefined,
        };
      },
    }),
    [`${IPV6}.routerAdvertisement.priority`]: behindSwitch(
      'ipv6_ra_enabled',
      enumField('ipv6_ra_priority', { LOW: 'low', MEDIUM: 'medium', HIGH: 'high' }),
    ),
    [`${IPV6}.dnsServerIpAddressesOverride`]: {
      show: (row) => (boolean(row.dhcpdv6_dns_auto) === false ? dnsServers.show(row) : undefined),
      store: (servers, network) =>
        servers
          ? { dhcpdv6_dns_auto: false, ...dnsServers.store?.(servers, network) }
          : { dhcpdv6_dns_auto: true },
      blanks: dnsServers.blanks,
    },
    [`${IPV6}.additionalHostIpSubnets`]: optionalList('ipv6_aliases'),
  }),
};

/** The classic API names the WAN that delegates a prefix by its group, such as `wan2`. */
export async function delegatingWanGroup(network: JsonObject, place: Place): Promise<JsonObject> {
  const id = valueAt(network, DELEGATING_WAN);
  if (id === undefined) return {};
  const wans = await listBeside({ place, way: 'classic' }, 'wans');
  const group = text(wans.find((wan) => wan.id === id)?.wan_networkgroup);
  return group ? { [DELEGATING_WAN]: group.toLowerCase() } : {};
}
