import * as z from 'zod';
import { listOfAll } from '../../../resources/collection.ts';
import type { DraftContext, RequestContext } from '../../../resources/dialect.ts';
import { flag } from '../../../resources/edits.ts';
import { alters, type ObjectChange, type WriteSpec } from '../../../resources/write-spec.ts';
import { number, object } from '../../../unifi/decode/fields.ts';
import type { JsonObject } from '../../../util/values.ts';
import { networks } from '../resources/connectivity.ts';
import { devices } from '../resources/inventory.ts';
import { aclRules } from '../resources/security.ts';
import { compact } from '../warnings.ts';
import { apiRules, COMES_BACK_LAST, description, enabled, name, shapes, texts } from './common.ts';

/** A filter of addresses or networks takes the place of the other kind, and keeps its ports. */
const matching = (side: string) => (items: string[], current: JsonObject) => {
  const { portFilter } = object(current[side]);
  const filter = items.every((item) => /^[\d./]+$/.test(item))
    ? { type: 'IP_ADDRESSES_OR_SUBNETS', ipAddressesOrSubnets: items }
    : { type: 'NETWORKS', networkIds: items };
  return { [side]: { ...filter, ...(portFilter !== undefined && { portFilter }) } };
};

export const ACL_RISK =
  'Switches apply this to management traffic too, so it may cut off the way back in.';

export const aclWriting: WriteSpec = {
  shapes,
  apiRules: { ...apiRules, complete: portsAlone, encode: indexed },
  readOnly: ['id', 'metadata', 'index'],
  references: { networkIds: networks, networkIdFilter: networks, deviceIds: devices },
  flags: {
    name,
    description,
    enabled,
    action: flag(z.enum(['allow', 'block']).describe('What it does'), (action) => ({
      action: action.toUpperCase(),
    })),
    from: flag(texts('The sources: addresses and subnets, or networks'), matching('sourceFilter')),
    to: flag(texts('The destinations, likewise'), matching('destinationFilter')),
    ports: flag(z.array(z.int()).describe('The destination ports'), (ports, current) => ({
      'destinationFilter.type': object(current.destinationFilter).type ?? 'PORTS',
      'destinationFilter.portFilter': ports,
    })),
    protocols: flag(z.array(z.enum(['tcp', 'udp'])).describe('tcp, udp or both'), (protocols) => ({
      protocolFilter: protocols.map((protocol) => protocol.toUpperCase()),
    })),
  },
  defaults: { type: 'IPV4', enabled: true },
  warnings,
  create: {
    description: "Create an access control rule for a site's switches.",
    tags: ['add', 'new'],
  },
  update: {
    method: 'PUT',
    description: 'Change an ACL rule, or turn it on or off. Other settings are kept.',
    tags: ['disable', 'enable'],
  },
  remove: { description: 'Delete an ACL rule.', tags: ['remove'], caveat: COMES_BACK_LAST },
};

/** Network 10.0 matches ports only beside addresses, so there ports alone are those of any address. */
function portsAlone(rule: JsonObject, { isBefore }: DraftContext): JsonObject {
  if (!isBefore('10.1.68')) return {};
  const anywhere = { type: 'IP_ADDRESSES_OR_SUBNETS', ipAddressesOrSubnets: ['0.0.0.0/0'] };
  const sides = ['sourceFilter', 'destinationFilter'].filter(
    (side) => object(rule[side]).type === 'PORTS',
  );
  return Object.fromEntries(sides.map((side) => [side, { ...object(rule[side]), ...anywhere }]));
}

/** Network 10.0 must be told a rule's place. It keeps its own, and a new one goes last. */
async function indexed(rule: JsonObject, { isBefore, current, place }: RequestContext) {
  if (!isBefore('10.1.68')) return rule;
  if (current) return { ...rule, index: current.stored.index };
  const taken = (await listOfAll(aclRules, place)).map(({ index }) => number(index) ?? -1);
  return { ...rule, index: Math.max(-1, ...taken) + 1 };
}

function warnings(change: ObjectChange): string[] {
  const effect = ['enabled', 'action', 'sourceFilter', 'destinationFilter', 'protocolFilter'];
  const does = (action: string, rule?: JsonObject) =>
    rule?.enabled === true && rule.action === action;
  const narrows = does('BLOCK', change.after) || does('ALLOW', change.before);
  return compact(narrows && alters(change, ...effect, 'enforcingDeviceFilter') && ACL_RISK);
}
