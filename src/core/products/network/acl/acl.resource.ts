import * as z from 'zod';
import { listOfAll } from '../../../resources/collection.ts';
import { flag } from '../../../resources/edits.ts';
import { defineResource } from '../../../resources/resource.ts';
import {
  alters,
  type DraftContext,
  type ObjectChange,
  type RequestContext,
} from '../../../resources/write-spec.ts';
import { number, object } from '../../../unifi/decode/fields.ts';
import { compact } from '../../../util/lists.ts';
import type { JsonObject } from '../../../util/values.ts';
import { aclLayout } from '../firewall/ordering.ts';
import { NEW_ID, placeInputs, placing } from '../firewall/placement.ts';
import { description, enabled, name, textList } from '../flags.ts';
import { onSite } from '../modules.ts';
import { schemas } from '../schemas.ts';

/** A filter of addresses or networks takes the place of the other kind, and keeps its ports. */
const matching = (side: string) => (items: string[], current: JsonObject) => {
  const { portFilter } = object(current[side]);
  const filter = items.every((item) => /^[\d./]+$/.test(item))
    ? { type: 'IP_ADDRESSES_OR_SUBNETS', ipAddressesOrSubnets: items }
    : { type: 'NETWORKS', networkIds: items };
  return { [side]: { ...filter, ...(portFilter !== undefined && { portFilter }) } };
};

export const ACL_RISK =
  'Switches apply this to management traffic too, so you may lose access to the controller.';

export const aclRules = defineResource({
  ...onSite,
  names: ['acl_rule', 'acl_rules'],
  nouns: ['ACL rule', 'ACL rules'],
  tags: ['access control list', 'switch', 'isolation'],
  fields: ['id', 'name', 'enabled', 'type', 'action', 'index'],
  argument: 'rule_id',
  integration: { path: '/acl-rules', since: '10', filterSince: '10' },
  section: 'acl_rules',
  ordered: true,
  references: { networkIds: 'networks', networkIdFilter: 'networks', deviceIds: 'devices' },
  sets: 'all',
  restrictions: [
    ...['sourceFilter', 'destinationFilter'].flatMap((side) => [side, `${side}.portFilter`]),
    ...['protocolFilter', 'enforcingDeviceFilter'],
  ],
  list: { description: "List the access control rules that a site's switches apply." },
  get: { description: 'Show one ACL rule, with all that it matches.' },
  write: {
    schemas,
    apiRules: { complete: portsAlone, encode: indexed },
    readOnly: ['index'],
    flags: {
      name,
      description,
      enabled,
      action: flag(z.enum(['allow', 'block']).describe('What it does'), (action) => ({
        action: action.toUpperCase(),
      })),
      from: flag(
        textList('The sources: addresses and subnets, or networks'),
        matching('sourceFilter'),
      ),
      to: flag(textList('The destinations, likewise'), matching('destinationFilter')),
      ports: flag(z.array(z.int()).describe('The destination ports'), (ports, current) => ({
        'destinationFilter.type': object(current.destinationFilter).type ?? 'PORTS',
        'destinationFilter.portFilter': ports,
      })),
      protocols: flag(
        z.array(z.enum(['tcp', 'udp'])).describe('tcp, udp or both'),
        (protocols) => ({
          protocolFilter: protocols.map((protocol) => protocol.toUpperCase()),
        }),
      ),
    },
    defaults: { type: 'IPV4', enabled: true },
    warnings,
    ...placing(aclLayout),
    create: {
      description: "Create an access control rule for a site's switches.",
      tags: ['add', 'new'],
      input: placeInputs,
    },
    update: {
      description: 'Change an ACL rule, or turn it on or off. Other settings are kept.',
      tags: ['disable', 'enable'],
    },
    remove: { description: 'Delete an ACL rule.', tags: ['remove'], caveat: NEW_ID },
  },
});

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
  const taken = (await listOfAll('acl_rules', place)).map(({ index }) => number(index) ?? -1);
  return { ...rule, index: Math.max(-1, ...taken) + 1 };
}

function warnings(change: ObjectChange): string[] {
  const effect = ['enabled', 'action', 'sourceFilter', 'destinationFilter', 'protocolFilter'];
  const does = (action: string, rule?: JsonObject) =>
    rule?.enabled === true && rule.action === action;
  const narrows = does('BLOCK', change.after) || does('ALLOW', change.before);
  return compact(narrows && alters(change, ...effect, 'enforcingDeviceFilter') && ACL_RISK);
}
