// The address that a request comes from. Anyone can send X-Forwarded-For, so it counts only as far
// as proxies named as trusted have written it.
import type { IncomingMessage } from 'node:http';
import { BlockList, isIP, isIPv6 } from 'node:net';
import { MCP_TRUSTED_PROXIES } from '../../core/platform/settings/mcp.ts';
import { UnifiError } from '../../core/util/errors.ts';

const familyOf = (address: string) => (isIPv6(address) ? 'ipv6' : 'ipv4');

/** Each entry is an address, or a subnet such as 10.0.0.0/24. */
export function parseProxies(entries: string[]): BlockList {
  const proxies = new BlockList();
  for (const entry of entries) {
    const [, address = '', bits] = /^([^/]+)(?:\/(\d+))?$/.exec(entry) ?? [];
    try {
      if (bits === undefined) proxies.addAddress(address, familyOf(address));
      else proxies.addSubnet(address, Number(bits), familyOf(address));
    } catch (cause) {
      throw new UnifiError('invalid_setting', `The proxy "${entry}" is not an address or subnet.`, {
        hint: `Give --trusted-proxy, or ${MCP_TRUSTED_PROXIES.name}, a value such as 10.0.0.5 or 10.0.0.0/24.`,
        cause,
      });
    }
  }
  return proxies;
}

/** Each proxy appends its own client, so the header is read from the right. */
export function clientAddress({ socket, headers }: IncomingMessage, proxies: BlockList): string {
  let address = socket.remoteAddress;
  if (address === undefined) return 'unknown';
  const hops = String(headers['x-forwarded-for'] ?? '').split(',');
  for (const hop of hops.reverse().map(withoutPort)) {
    if (!proxies.check(address, familyOf(address)) || !isIP(hop)) break;
    address = hop;
  }
  return address;
}

/** Some balancers write `192.0.2.1:5000` or `[2001:db8::1]:5000`. */
function withoutPort(hop: string): string {
  return hop.trim().replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, '$1$2');
}
