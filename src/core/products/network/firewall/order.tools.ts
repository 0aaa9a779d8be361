// The order of firewall policies, legacy rules and ACL rules, in which the first to match wins.
import * as z from 'zod';
import {
  type Collection,
  idIn,
  listBeside,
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
import type { Query } from '../../../unifi/api.ts';
import { object } from '../../../unifi/decode/fields.ts';
import { invalid, UnifiError } from '../../../util/errors.ts';
import type { JsonObject } from '../../../util/values.ts';
import { ACL_RISK, aclRules } from '../acl/acl.resource.ts';
import {
  type Move,
  aclLayout,
  moved,
  neighbourId,
  type OrderLayout,
  type OrderRequest,
  readOrder,
  requireEveryId,
  type RuleOrder,
  sendOrder,
} from './ordering.ts';
import { between, policyLayout } from './policy-order.ts';
import { firewallPolicies } from './policy.resource.ts';
import {
  type EffectReader,
  gatewayWarnings,
  policyEffects,
  reorderRisks,
  ruleEffects,
} from './risks.ts';
import { ruleLayout } from './rule-order.ts';
import { firewallRules, rulesetInput } from './rule.resource.ts';
import { firewallZones } from './zone.resource.ts';

interface Ordering extends OrderLayout {
  resource: Resource;
  /** Absent for ACL rules, any of which may cut off management traffic. */
  effects?: EffectReader;
}

const SECTIONS = ['before_system', 'after_system'] as const;

const policyOrdering: Ordering = {
  ...policyLayout,
  resource: firewallPolicies,
  effects: policyEffects,
};

const ruleOrdering: Ordering = { ...ruleLayout, resource: firewallRules, effects: ruleEffects };

const aclOrdering: Ordering = { ...aclLayout, resource: aclRules };

const backing = ({ resource, needs }: Ordering, method: string) => ({
  module: resource.module,
  target: 'site' as const,
  needs,
  operations: operationsOf(resource, method, '/ordering'),
});

async function open({ resource, needs }: Ordering, context: SiteContext): Promise<Collection> {
  const way = await wayFor(needs, context, `the order of ${resource.nouns[1]}`);
  return openCollection(resource, context, way);
}

async function listOrder(ordering: Ordering, collection: Collection, query: Query) {
  const { order, entries } = await readOrder(ordering, collection, query);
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

export const getAclOrder = defineTool({
  name: 'get_acl_rule_order',
  tier: 'read',
  description: 'List your ACL rules in the order that switches apply them.',
  tags: ['priority', 'precedence', 'sequence'],
  ...backing(aclOrdering, 'GET'),
  input: {},
  run: async (_, context) => listOrder(aclOrdering, await open(aclOrdering, context), {}),
});

export const getPolicyOrder = defineTool({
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
    const zones = await listBeside(policies, 'firewall_zones');
    const idOf = (zone: string) => idIn({ resource: firewallZones, place: context }, zones, zone);
    return listOrder(policyOrdering, policies, between(idOf(from), idOf(to)));
  },
});

export const getRuleOrder = defineTool({
  name: 'get_firewall_rule_order',
  tier: 'read',
  description: 'List the legacy firewall rules of one ruleset, in the order that they apply.',
  tags: ['priority', 'precedence', 'sequence'],
  ...backing(ruleOrdering, 'GET'),
  input: { ruleset: rulesetInput },
  run: async ({ ruleset }, context) =>
    listOrder(ruleOrdering, await open(ruleOrdering, context), { ruleset }),
});

interface Reordering extends OrderRequest {
  id: string;
  query: Query;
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
  const { order: before, entries } = await readOrder(ordering, collection, query, data);
  const after = arrange(before, id, (other) => neighbourId(collection, entries, data, other));
  if (!after) {
    throw new UnifiError('invalid_input', `${name} cannot be moved there.`, {
      hint: 'Only your own can be moved, and only among those of the same zones or ruleset.',
    });
  }
  const diff = diffFields(before, after);
  if (diff.length === 0) return { steps: [], unchanged: { id, name } };
  requireEveryId(resource, entries, name);

  const { way, request } = await ordering.write(collection, query, after, data);
  const step = {
    summary: `Move ${resource.nouns[0]} ${name}`,
    target: { name },
    diff,
    request: shownRequest(request),
    before,
    objects: [`${resource.names[0]} order`],
    data: { id, query, way, request, before, after },
  };
  const ordered = data.filter((one) => Object.values(after).flat().includes(String(one.id)));
  const names = Object.fromEntries(ordered.map((one) => [String(one.id), nameOf(resource, one)]));
  const effectOf = await ordering.effects?.((other = '') => listBeside(collection, other));
  if (!effectOf) return { steps: [step], names, warnings: [ACL_RISK] };
  const effects = new Map(ordered.map((one) => [one.id, effectOf(one)]));
  const inTurn = (order: RuleOrder) =>
    Object.values(order)
      .flat()
      .flatMap((one) => effects.get(one) ?? []);
  const risks = reorderRisks(inTurn(before), inTurn(after));
  return { steps: [step], names, risks, warnings: gatewayWarnings([effectOf(row)]) };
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
      await sendOrder(context, data);
      const position = Object.values(data.after).flat().indexOf(data.id) + 1;
      return { id: data.id, name: target.name, position };
    },
    async verify(plan, context) {
      const { query, after } = onlyStep(plan).data;
      const actual = await readOrder(ordering, await open(ordering, context), query);
      const mismatches = diffFields(after, actual.order).map(({ field, from, to }) => ({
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

const section = z
  .enum(SECTIONS)
  .optional()
  .describe("With first or last: on which side of the console's own");

export const moves = [
  moveTool(aclOrdering, 'Move an ACL rule to another place in the order. The first to match wins.'),
  moveTool(
    policyOrdering,
    'Move a firewall policy among those between the same two zones. The first to match wins.',
    { section },
  ),
  moveTool(
    ruleOrdering,
    'Move a legacy firewall rule within its ruleset. The first to match wins.',
    { section },
  ),
];
