import { isIPv4 } from 'node:net';
import { contains } from '../addresses.ts';

/** `subnet` is a classic `ip_subnet`, such as 10.20.0.1/24. Anything else holds no address. */
export function isWithin(address: unknown, subnet: unknown): boolean {
  const [hostIpAddress = '', bits] = String(subnet).split('/');
  return isIPv4(hostIpAddress) && contains({ hostIpAddress, prefixLength: Number(bits) }, address);
}

/** Whether a client may have this address of the subnet: not the gateway's, the first or the last. */
export function isHostOf(address: string, subnet: unknown): boolean {
  const [gateway, bits] = String(subnet).split('/');
  const size = 2 ** (32 - Number(bits));
  const offset = address.split('.').reduce((total, octet) => total * 256 + Number(octet), 0) % size;
  return address !== gateway && offset > 0 && offset < size - 1;
}
