// The order of firewall policies and of ACL rules, in which the first to match wins.
import * as z from 'zod';
import {
  type Collection,
  idIn,
  listOfAll,
  openCollection,
  pick,
  requireId,
} from '../../../resources/collection.ts';
import { reference } from '../../../resources/read-tools.ts';
import { nameOf, operationsOf, type Resource } from '../../../resources/resource.ts';
import type { SiteContext } from '../../../tool/context.ts';
import { diffFields } from '../../../tool/diff.ts';
import { wayFor } from '../../../tool/needs.ts';
import { onlyStep, type Plan, shownRequest } from '../../../tool/plan.ts';
import { defineTool, listOf } from '../../../tool/tool.ts';
import type { ApiRequest, Query } from '../../../unifi/api.ts';
import { object } from '../../../unifi/decode/fields.ts';
import { listed } from '../../../util/choose.ts';
import { invalid, UnifiError } from '../../../util/errors.ts';
import type { JsonObject } from '../../../util/values.ts';
import { ACL_RISK, aclRules } from '../acl/acl.resource.ts';
import { onSite } from '../modules.ts';
import {
  aclLayout,
  between,
  entriesOf,
  type Move,
  moved,
  namesOf,
  ORDER_NEEDS,
  type OrderEntry,
  type OrderLayout,
  orderRequest,
  policyLayout,
  readOrder,
  type RuleOrder,
} from './ordering.ts';
import { firewallPolicies, gatewayWarnings } from './policy.resource.ts';
import { firewallZones } from './zone.resource.ts';

interface Ordering extends OrderLayout {
  resource: Resource;
  warnings: (row: JsonObject, context: SiteContext) => string[] | Promise<string[]>;
}

const SECTIONS = ['before_system', 'after_system'] as const;

const policyOrdering: Ordering = {
  ...policyLayout,
  resource: firewallPolicies,
  warnings: (row, context) => gatewayWarnings([row], context),
};

const aclOrdering: Ordering = { ...aclLayout, resource: aclRules, warnings: () => [ACL_RISK] };

const backing = ({ resource }: Ordering, method: string) => ({
  needs: ORDER_NEEDS,
  operations: operationsOf(resource, method, '/ordering'),
});

async function open({ resource }: Ordering, context: SiteContext): Promise<Collection> {
  const way = await wayFor(ORDER_NEEDS, context, `the order of ${resource.nouns[1]}`);
  return openCollection(resource, context, way);
}

async function listOrder(ordering: Ordering, collection: Collection, query: Query) {
  const order = await readOrder(ordering, collection, query);
  const entries = entriesOf(ordering, order, (await collection.list()).data, query);
  return listOf(
    entries.map(({ id, section, row: { name = null, enabled = null, action } }, index) => ({
      position: section === null ? null : index + 1,
      id,
      name,
      enabled,
      action: object(action).type ?? action ?? null,
      ...(Object.keys(order).length > 1 && { section }),
    })),
  );
}

/** A new order must list every one of the user's, and one with no id cannot be listed. */
function requireEveryId(ordering: Ordering, entries: OrderEntry[], name: string): void {
  const missing = namesOf(entries.filter(({ id }) => id === null));
  if (missing.length === 0) return;
  const [one, many] = ordering.resource.nouns;
  throw new UnifiError(
    'unsupported',
    `${name} cannot be moved: a new order must list every ${one} by id, and the controller gives none for ${listed(missing)}.`,
    { hint: `Reorder these ${many} in UniFi Network.` },
  );
}

export const getAclOrder = defineTool({
  ...onSite,
  name: 'get_acl_rule_order',
  tier: 'read',
  description: 'List your ACL rules in the order that switches apply them.',
  tags: ['priority', 'precedence', 'sequence'],
  ...backing(aclOrdering, 'GET'),
  input: {},
  run: async (_, context) => listOrder(aclOrdering, await open(aclOrdering, context), {}),
});

export const getPolicyOrder = defineTool({
  ...onSite,
  name: 'get_firewall_policy_order',
  tier: 'read',
  description:
    'List your firewall policies from one zone to another, in the order that they apply.',
  tags: ['priority', 'precedence', 'sequence'],
  ...backing(policyOrdering, 'GET'),
  input: {
    from: reference(firewallZones).describe('The source zone: name or id'),
    to: reference(firewallZones).describe('The destination zone: name or id'),
  },
  async run({ from, to }, context) {
    const policies = await open(policyOrdering, context);
    const zones = await listOfAll(firewallZones, context);
    const idOf = (zone: string) => idIn({ resource: firewallZones, place: context }, zones, zone);
    return listOrder(policyOrdering, policies, between(idOf(from), idOf(to)));
  },
});

interface Reordering {
  id: string;
  query: Query;
  request: ApiRequest;
  before: RuleOrder;
  after: RuleOrder;
}

/** `arrange` gives the new order. Its `idOf` finds another of the resource by name. */
async function planOrder(
  ordering: Ordering,
  input: JsonObject,
  context: SiteContext,
  arrange: (order: RuleOrder, id: string, idOf: (name: string) => string) => RuleOrder | undefined,
): Promise<Plan<Reordering>> {
  const { resource } = ordering;
  const collection = await open(ordering, context);
  const { data } = await collection.list();
  const row = pick(collection, data, String(input[resource.argument]));
  const [id, name, query] = [
    requireId(collection, row),
    nameOf(resource, row),
    ordering.scopeOf(row),
  ];
  const before = await readOrder(ordering, collection, query);
  const after = arrange(before, id, (other) => idIn(collection, data, other));
  if (!after) {
    throw new UnifiError('invalid_input', `${name} cannot be moved there.`, {
      hint: 'Only your own can be moved, and a policy only among those between the same zones.',
    });
  }
  const diff = diffFields(before, after);
  if (diff.length === 0) return { steps: [], unchanged: { id, name } };
  requireEveryId(ordering, entriesOf(ordering, before, data, query), name);

  const request = orderRequest(ordering, collection, query, after);
  const step = {
    summary: `Move ${resource.nouns[0]} ${name}`,
    target: { name },
    diff,
    request: shownRequest(request),
    before,
    objects: [`${resource.names[0]} order`],
    data: { id, query, request, before, after },
  };
  const ordered = data.filter((one) => Object.values(after).flat().includes(String(one.id)));
  const names = Object.fromEntries(ordered.map((one) => [String(one.id), nameOf(resource, one)]));
  return { steps: [step], names, warnings: await ordering.warnings(row, context) };
}

function moveTool(ordering: Ordering, description: string, more: z.ZodRawShape = {}) {
  const { resource } = ordering;
  const [name, argument] = [`move_${resource.names[0]}`, resource.argument];
  const places = {
    before: reference(resource).optional().describe('Put it just ahead of this one'),
    after: reference(resource).optional().describe('Put it just behind this one'),
    first: z.boolean().optional().describe('Put it first'),
    last: z.boolean().optional().describe('Put it last'),
  };

  return defineTool({
    ...onSite,
    name,
    tier: 'write',
    description,
    tags: [...resource.tags, 'reorder', 'priority', 'precedence'],
    ...backing(ordering, 'PUT'),
    input: { [argument]: reference(resource), ...places, ...more },
    check({ before, after, first, last, section }: Move) {
      if ([before, after, first, last].filter(Boolean).length !== 1) {
        throw invalid('Say where it goes.', 'Give one of --before, --after, --first and --last.');
      }
      if (section && (before ?? after)) {
        throw invalid("It goes in its neighbour's section.", 'Leave --section out.');
      }
    },
    plan: (input: Move & JsonObject, context) =>
      planOrder(ordering, input, context, (order, id, idOf) => {
        const [before, after] = [input.before, input.after].map((one) => one && idOf(one));
        return moved(order, id, { ...input, before, after });
      }),
    async apply(plan, context) {
      const { target, data } = onlyStep(plan);
      const collection = await open(ordering, context);
      await collection.send(data.request);
      const position = Object.values(data.after).flat().indexOf(data.id) + 1;
      return { id: data.id, name: target.name, position };
    },
    async verify(plan, context) {
      const { query, after } = onlyStep(plan).data;
      const actual = await readOrder(ordering, await open(ordering, context), query);
      const mismatches = diffFields(after, actual).map(({ field, from, to }) => ({
        field,
        expected: from,
        actual: to,
      }));
      return mismatches.length > 0 ? { status: 'mismatch', mismatches } : { status: 'verified' };
    },
    undo: {
      reverse(plan: Plan<Reordering>) {
        const { id, before, after } = onlyStep(plan).data;
        return { tool: name, input: { [argument]: id }, image: before, expect: after };
      },
      restore: (input, image: RuleOrder, context: SiteContext) =>
        planOrder(ordering, input, context, () => image),
    },
  });
}

export const moves = [
  moveTool(aclOrdering, 'Move an ACL rule to another place in the order. The first to match wins.'),
  moveTool(
    policyOrdering,
    'Move a firewall policy among those between the same two zones. The first to match wins.',
    {
      section: z
        .enum(SECTIONS)
        .optional()
        .describe("With first or last: on which side of the console's own policies"),
    },
  ),
];
