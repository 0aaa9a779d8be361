// A LAN's DHCP options and IPv6 settings as classic fields, and back. It shares no code with the
// client's translation, so that a mistake in one is not hidden by the same mistake in the other.
import type { Site } from '../../../state/types.ts';
import type { Fields } from '../../network/collections.ts';
import { defined, itemsIn, objectIn } from './rows.ts';

/** A list as numbered fields: `dhcpd_dns_1`, `dhcpd_dns_2` and so on. */
export const numbered = (prefix: string, list: unknown): Fields =>
  Object.fromEntries(itemsIn(list).map((item, index) => [`${prefix}_${index + 1}`, item]));

export function unnumbered(prefix: string, row: Fields, isOn = row[`${prefix}_enabled`]) {
  const list = [1, 2, 3, 4].map((number) => row[`${prefix}_${number}`]).filter(Boolean);
  return isOn && list.length > 0 ? list : undefined;
}

const unlessEmpty = (value: unknown) => (value === '' ? undefined : value);

export function dhcpOptionFields(dhcp: Fields): Fields {
  const { dnsServerIpAddressesOverride: dns, ntpServerIpAddresses: ntp } = dhcp;
  const { winsServerIpAddresses: wins, gatewayIpAddressOverride: gateway } = dhcp;
  const { timeOffsetSeconds: offset, pxeConfiguration: pxe } = dhcp;
  return defined({
    domain_name: dhcp.domainName,
    dhcpd_dns_enabled: dns !== undefined,
    ...numbered('dhcpd_dns', dns),
    dhcpd_ntp_enabled: ntp !== undefined,
    ...numbered('dhcpd_ntp', ntp),
    dhcpd_wins_enabled: wins && true,
    ...numbered('dhcpd_wins', wins),
    dhcpd_gateway_enabled: gateway && true,
    dhcpd_gateway: gateway,
    dhcpd_time_offset_enabled: offset === undefined ? undefined : true,
    dhcpd_time_offset: offset,
    dhcpd_boot_enabled: pxe && true,
    dhcpd_boot_server: objectIn(pxe).serverIpAddress,
    dhcpd_boot_filename: objectIn(pxe).filename,
    dhcpd_unifi_controller: dhcp.option43Value,
    dhcpd_tftp_server: dhcp.tftpServerAddress,
    dhcpd_wpad_url: dhcp.wpadUrl,
  });
}

export const dhcpOptionsFromRow = (row: Fields): Fields => ({
  domainName: unlessEmpty(row.domain_name),
  dnsServerIpAddressesOverride: unnumbered('dhcpd_dns', row),
  ntpServerIpAddresses: unnumbered('dhcpd_ntp', row),
  winsServerIpAddresses: unnumbered('dhcpd_wins', row),
  gatewayIpAddressOverride: row.dhcpd_gateway_enabled ? row.dhcpd_gateway : undefined,
  timeOffsetSeconds: row.dhcpd_time_offset_enabled ? row.dhcpd_time_offset : undefined,
  pxeConfiguration: row.dhcpd_boot_enabled
    ? { serverIpAddress: row.dhcpd_boot_server, filename: row.dhcpd_boot_filename }
    : undefined,
  option43Value: unlessEmpty(row.dhcpd_unifi_controller),
  tftpServerAddress: unlessEmpty(row.dhcpd_tftp_server),
  wpadUrl: unlessEmpty(row.dhcpd_wpad_url),
});

const wanGroupAt = (index: number) => (index > 0 ? `wan${index + 1}` : 'wan');

export function ipv6Fields(ipv6: Fields, site: Site): Fields {
  const isStatic = ipv6.interfaceType === 'STATIC';
  const { slaacEnabled, dhcpConfiguration: dhcp } = objectIn(ipv6.clientAddressAssignment);
  const { start, stop } = objectIn(objectIn(dhcp).ipAddressSuffixRange);
  const { priority } = objectIn(ipv6.routerAdvertisement);
  const wan = site.uplinks.findIndex(({ id }) => id === ipv6.prefixDelegationWanInterfaceId);
  return defined({
    ...(isStatic
      ? {
          ipv6_interface_type: 'static',
          ipv6_subnet: [ipv6.hostIpAddress, ipv6.prefixLength].join('/'),
          dhcpdv6_start: start,
          dhcpdv6_stop: stop,
        }
      : {
          ipv6_interface_type: 'pd',
          ipv6_pd_interface: wanGroupAt(wan),
          ipv6_pd_start: start,
          ipv6_pd_stop: stop,
        }),
    ipv6_client_address_assignment: dhcp ? 'dhcpv6' : 'slaac',
    dhcpdv6_enabled: dhcp !== undefined,
    dhcpdv6_allow_slaac: slaacEnabled,
    dhcpdv6_leasetime: objectIn(dhcp).leaseTimeSeconds,
    ipv6_ra_enabled: priority !== undefined,
    ipv6_ra_priority: typeof priority === 'string' ? priority.toLowerCase() : undefined,
    dhcpdv6_dns_auto: ipv6.dnsServerIpAddressesOverride === undefined,
    ...numbered('dhcpdv6_dns', ipv6.dnsServerIpAddressesOverride),
    ipv6_aliases: ipv6.additionalHostIpSubnets,
  });
}

export function ipv6FromRow(row: Fields, site: Site): Fields | undefined {
  const isStatic = row.ipv6_interface_type === 'static';
  if (!isStatic && row.ipv6_interface_type !== 'pd') return undefined;
  const [hostIpAddress, prefix] = String(row.ipv6_subnet).split('/');
  const wan = site.uplinks.find((_, index) => wanGroupAt(index) === row.ipv6_pd_interface);
  const range = isStatic ? 'dhcpdv6' : 'ipv6_pd';
  const dhcpConfiguration = {
    ipAddressSuffixRange: { start: row[`${range}_start`], stop: row[`${range}_stop`] },
    leaseTimeSeconds: row.dhcpdv6_leasetime,
  };
  const priority = typeof row.ipv6_ra_priority === 'string' ? row.ipv6_ra_priority : 'high';
  return defined({
    ...(isStatic
      ? { interfaceType: 'STATIC', hostIpAddress, prefixLength: Number(prefix) }
      : { interfaceType: 'PREFIX_DELEGATION', prefixDelegationWanInterfaceId: wan?.id }),
    clientAddressAssignment: row.dhcpdv6_enabled
      ? { slaacEnabled: row.dhcpdv6_allow_slaac === true, dhcpConfiguration }
      : { slaacEnabled: true },
    routerAdvertisement: row.ipv6_ra_enabled ? { priority: priority.toUpperCase() } : undefined,
    dnsServerIpAddressesOverride: unnumbered('dhcpdv6_dns', row, row.dhcpdv6_dns_auto === false),
    additionalHostIpSubnets: itemsIn(row.ipv6_aliases).length > 0 ? row.ipv6_aliases : undefined,
  });
}
