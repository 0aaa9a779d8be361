// Addresses and ports as people write them, in the forms that the API takes.
import { isIPv4, isIPv6 } from 'node:net';
import { invalid } from '../../util/errors.ts';

export interface Subnet {
  hostIpAddress: string;
  prefixLength: number;
}

const toNumber = (address: string) =>
  address.split('.').reduce((total, octet) => total * 256 + Number(octet), 0);

const toAddress = (value: number) => [24, 16, 8, 0].map((bits) => (value >>> bits) & 255).join('.');

/** The network's own address, and its broadcast address. */
function boundsOf({ hostIpAddress, prefixLength }: Subnet): [number, number] {
  const size = 2 ** (32 - prefixLength);
  const first = Math.floor(toNumber(hostIpAddress) / size) * size;
  return [first, first + size - 1];
}

/** The first and last address, as numbers, of an IPv4 address or subnet. */
export function addressBounds(text: string): [number, number] {
  const [hostIpAddress = '', prefix = 32] = text.split('/');
  return boundsOf({ hostIpAddress, prefixLength: Number(prefix) });
}

export function contains(subnet: Subnet, address: unknown): boolean {
  if (typeof address !== 'string' || !isIPv4(address)) return false;
  const [first, last] = boundsOf(subnet);
  return toNumber(address) >= first && toNumber(address) <= last;
}

/** The API wants the gateway's address. Given the network's own, it is the one after. */
export function parseSubnet(text: string): Subnet {
  const [, hostIpAddress = '', prefix] = /^(.*)\/(\d\d?)$/.exec(text) ?? [];
  const subnet = { hostIpAddress, prefixLength: Number(prefix) };
  if (!isIPv4(hostIpAddress) || subnet.prefixLength > 32) {
    throw invalid(`"${text}" is not an IPv4 subnet.`, 'For example: 10.40.0.1/24.');
  }
  const [first, last] = boundsOf(subnet);
  if (toNumber(hostIpAddress) === last) {
    throw invalid(
      `${text} is its subnet's broadcast address.`,
      "Give the gateway's address, as in 10.40.0.1/24.",
    );
  }
  if (toNumber(hostIpAddress) !== first) return subnet;
  return { ...subnet, hostIpAddress: toAddress(first + 1) };
}

/** The larger side of the gateway's address, less a few at the bottom for fixed addresses. */
export function usualDhcpRange(subnet: Subnet) {
  const [first, last] = boundsOf(subnet);
  const gateway = toNumber(subnet.hostIpAddress);
  const [low, high] = gateway - first < last - gateway ? [gateway, last] : [first, gateway];
  return { start: toAddress(low + (high - low > 8 ? 5 : 1)), stop: toAddress(high - 1) };
}

export function parseRange(text: string) {
  const [start = '', stop = '', ...more] = text.split('-').map((part) => part.trim());
  const isRange = isIPv4(start) && isIPv4(stop) && more.length === 0;
  if (isRange && toNumber(start) <= toNumber(stop)) return { start, stop };
  throw invalid(`"${text}" is not a range of IPv4 addresses.`, 'For example: 10.0.0.6-10.0.0.99.');
}

export function addressItem(text: string) {
  if (text.includes('-')) return { type: 'IP_ADDRESS_RANGE', ...parseRange(text) };
  const [, address = text, prefix] = /^(.*)\/(\d{1,3})$/.exec(text) ?? [];
  const bits = isIPv4(address) ? 32 : 128;
  if ((isIPv4(address) || isIPv6(address)) && Number(prefix ?? 0) <= bits) {
    return { type: prefix === undefined ? 'IP_ADDRESS' : 'SUBNET', value: text };
  }
  throw invalid(
    `"${text}" is not an address, a subnet or a range.`,
    'For example: 10.0.0.5, 10.0.9.0/24 or 10.0.0.6-10.0.0.99.',
  );
}

export function portItem(text: string) {
  const [, start, stop] = /^(\d+)(?:-(\d+))?$/.exec(text) ?? [];
  if (start === undefined || Number(stop) < Number(start)) {
    throw invalid(`"${text}" is not a port or a range of ports.`, 'For example: 443 or 8000-8080.');
  }
  return stop === undefined
    ? { type: 'PORT_NUMBER', value: Number(start) }
    : { type: 'PORT_NUMBER_RANGE', start: Number(start), stop: Number(stop) };
}
