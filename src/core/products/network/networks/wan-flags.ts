// The flags of `wan update`, and what each kind of connection needs.
import { isIPv4 } from 'node:net';
import * as z from 'zod';
import { flag } from '../../../resources/edits.ts';
import type { EditedObject } from '../../../resources/write-spec.ts';
import { oneLine, secret } from '../../../tool/inputs.ts';
import { listed } from '../../../util/choose.ts';
import { invalid } from '../../../util/errors.ts';
import type { JsonObject } from '../../../util/values.ts';
import { name, text, whole } from '../flags.ts';
import { addressesIn, servers } from './server-list.ts';

const DNS_FIELDS = ['wan_dns1', 'wan_dns2', 'wan_dns3', 'wan_dns4'];

/** For each type of connection, the fields that it needs and the flags that set them. */
const NEEDED = new Map<unknown, Record<string, string>>([
  ['static', { wan_ip: '--address', wan_netmask: '--address', wan_gateway: '--gateway' }],
  ['pppoe', { wan_username: '--username', x_wan_password: '--password-file' }],
]);

export const wanFlags = {
  name,
  type: flag(
    z.enum(['dhcp', 'static', 'pppoe', 'disabled']).describe('How it gets its address'),
    'wan_type',
  ),
  address: flag(text('Its static address and prefix, such as 203.0.113.10/29'), staticAddress),
  gateway: flag(text("The provider's gateway, with a static address"), 'wan_gateway'),
  username: flag(text('The PPPoE user name'), 'wan_username'),
  password: flag(secret('The PPPoE password', oneLine.min(1)), 'x_wan_password'),
  dns: flag(
    servers("The gateway's own DNS servers, in order. `auto` is the provider's"),
    dnsServers,
  ),
  vlan: flag(whole('The VLAN id that the provider requires. 0 is none'), (vlan) => ({
    wan_vlan_enabled: vlan !== 0,
    ...(vlan !== 0 && { wan_vlan: vlan }),
  })),
  priority: flag(
    whole('Its place in the failover order. The lowest is the primary'),
    'wan_failover_priority',
  ),
};

function staticAddress(given: string): JsonObject {
  const [, address = '', prefix] = /^(.*)\/(\d\d?)$/.exec(given) ?? [];
  if (!isIPv4(address) || Number(prefix) > 32) {
    throw invalid(`"${given}" is not an address with a prefix.`, 'For example: 203.0.113.10/29.');
  }
  const mask = 2 ** 32 - 2 ** (32 - Number(prefix));
  const wan_netmask = [24, 16, 8, 0].map((bits) => (mask >>> bits) & 255).join('.');
  return { wan_type: 'static', wan_ip: address, wan_netmask };
}

function dnsServers(given: string[], wan: JsonObject): JsonObject {
  const list = addressesIn(given);
  if (list.length > DNS_FIELDS.length) {
    throw invalid(`A WAN has at most ${DNS_FIELDS.length} DNS servers.`, 'Give fewer with --dns.');
  }
  const slots = DNS_FIELDS.map((field, at) => [field, list[at] ?? ''] as const);
  return {
    wan_dns_preference: list.length > 0 ? 'manual' : 'auto',
    ...Object.fromEntries(slots.filter(([field, server]) => server || wan[field])),
  };
}

/** While the preference is `auto`, the controller discards the servers that it is sent. */
export function useOwnDns({ wanted, current, gives }: EditedObject): JsonObject {
  const setsServer = DNS_FIELDS.some(
    (field) => wanted[field] && wanted[field] !== current?.shown[field],
  );
  return setsServer && !gives('wan_dns_preference')
    ? { ...wanted, wan_dns_preference: 'manual' }
    : wanted;
}

export function requireConnectionFields(wan: JsonObject, before: JsonObject = {}): void {
  const missing = Object.entries(NEEDED.get(wan.wan_type) ?? {})
    .filter(([field]) => !wan[field] && (wan.wan_type !== before.wan_type || before[field]))
    .map(([, flag]) => flag);
  if (missing.length === 0) return;
  throw invalid(
    `A ${String(wan.wan_type)} connection needs ${listed([...new Set(missing)])}.`,
    'Nothing was changed. Your provider has these details.',
  );
}
