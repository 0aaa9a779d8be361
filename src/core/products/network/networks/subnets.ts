// A network's IPv4 subnets.
import { number, object, text, texts } from '../../../unifi/decode/fields.ts';
import type { JsonObject } from '../../../util/values.ts';
import { contains, type Subnet } from '../addresses.ts';
import { dhcpOf } from './dhcp-fields.ts';

export const SUBNET_FIELDS = ['ipv4Configuration.hostIpAddress', 'ipv4Configuration.prefixLength'];

export function subnetOf(network: JsonObject): Subnet | undefined {
  const ip = object(network.ipv4Configuration);
  const [hostIpAddress, prefixLength] = [text(ip.hostIpAddress), number(ip.prefixLength)];
  return hostIpAddress && prefixLength ? { hostIpAddress, prefixLength } : undefined;
}

/** Its own subnet and any additional ones, each as in 10.0.20.1/24. */
export function subnetsOf(network: JsonObject | undefined): string[] {
  const own = network && subnetOf(network);
  const additional = texts(object(network?.ipv4Configuration).additionalHostIpSubnets);
  return own ? [`${own.hostIpAddress}/${own.prefixLength}`, ...additional] : [];
}

export function hasRangeOutside(subnet: Subnet, network: JsonObject): boolean {
  const { mode, ipAddressRange } = dhcpOf(network);
  const ends = Object.values(object(ipAddressRange)).filter(Boolean);
  return mode === 'SERVER' && !ends.every((end) => contains(subnet, end));
}
