// The settings that a port and a port profile share.
import * as z from 'zod';
import { flag } from '../../../resources/edits.ts';
import type { EditedObject } from '../../../resources/write-spec.ts';
import { texts } from '../../../unifi/decode/fields.ts';
import type { JsonObject } from '../../../util/values.ts';
import { text } from '../flags.ts';

export const networkReferences = {
  native_networkconf_id: 'networks',
  voice_networkconf_id: 'networks',
  routed_networkconf_id: 'networks',
  excluded_networkconf_ids: 'networks',
  tagged_networkconf_ids: 'networks',
  multicast_router_networkconf_ids: 'networks',
};

export const NETWORK_SETS = Object.keys(networkReferences).filter((path) => path.endsWith('_ids'));

export const portFlags = {
  network: flag(text('The native (untagged) network, by name'), 'native_networkconf_id'),
  tagged: flag(z.enum(['all', 'none']).describe('Which other VLANs it carries'), (which) => ({
    tagged_vlan_mgmt: which === 'all' ? 'auto' : 'block_all',
  })),
  poe: flag(z.enum(['auto', 'off', 'pasv24', 'passthrough']).describe('The PoE mode'), 'poe_mode'),
};

/** Network disables a port with port security that allows no MAC. Older versions use `forward`. */
export const isDisabled = (port: JsonObject) =>
  port.forward === 'disabled' ||
  (port.port_security_enabled === true && texts(port.port_security_mac_address).length === 0);

const FORWARD: Record<string, string> = { auto: 'all', block_all: 'native', custom: 'customize' };

/** The controller rewrites `forward` to match `tagged_vlan_mgmt`, so the plan does too. */
export function withMatchingForward({ wanted, gives }: EditedObject): JsonObject {
  const forward = FORWARD[String(wanted.tagged_vlan_mgmt)];
  const follows = forward && gives('tagged_vlan_mgmt') && wanted.forward !== 'disabled';
  return follows ? { ...wanted, forward } : wanted;
}
