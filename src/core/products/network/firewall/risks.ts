// The firewall changes that may lock an operator out, or let the internet in.
import { objectName } from '../../../resources/resource.ts';
import { alters, type ObjectChange } from '../../../resources/write-spec.ts';
import { object, texts } from '../../../unifi/decode/fields.ts';
import { compact } from '../../../util/lists.ts';
import type { JsonObject } from '../../../util/values.ts';
import { MAY_LOSE_ACCESS } from '../warnings.ts';
import { statesOf } from './shadowing.ts';

/** What a policy or a legacy rule does, in terms that fit both. */
export interface RuleEffect {
  name: string;
  enabled: boolean;
  allows: boolean;
  /** It matches only replies to connections that were already allowed. */
  repliesOnly: boolean;
  fromInternet: boolean;
  toGateway: boolean;
  fromGateway: boolean;
}

type Lister = ObjectChange['list'];

/** Reads what it needs of the site, and gives the function that judges its rules. */
export type EffectReader = (list: Lister) => Promise<(rule: JsonObject) => RuleEffect>;

const areReplies = (states: string[]) =>
  states.length > 0 && states.every((state) => /^(established|related)$/i.test(state));

export const policyEffects: EffectReader = async (list) => {
  const zones = await list('firewall_zones');
  const zoneOf = (side: unknown) => zones.find(({ id }) => id === object(side).zoneId)?.name;
  return (policy) => ({
    name: objectName(policy),
    enabled: policy.enabled === true,
    allows: object(policy.action).type === 'ALLOW',
    repliesOnly: areReplies(texts(policy.connectionStateFilter)),
    fromInternet: zoneOf(policy.source) === 'External',
    toGateway: zoneOf(policy.destination) === 'Gateway',
    fromGateway: zoneOf(policy.source) === 'Gateway',
  });
};

export const ruleEffects: EffectReader = () =>
  Promise.resolve((rule) => ({
    name: objectName(rule),
    enabled: rule.enabled !== false,
    allows: rule.action === 'accept',
    repliesOnly: areReplies(statesOf(rule)),
    fromInternet: /^WAN(v6)?_(IN|LOCAL)$/.test(String(rule.ruleset)),
    toGateway: String(rule.ruleset).endsWith('_LOCAL'),
    fromGateway: false,
  }));

function risksOf({ name, enabled, allows, repliesOnly, fromInternet, toGateway }: RuleEffect) {
  return compact(
    enabled &&
      !allows &&
      toGateway &&
      `${name} blocks traffic to the gateway itself, ${MAY_LOSE_ACCESS}`,
    enabled &&
      allows &&
      fromInternet &&
      !repliesOnly &&
      `${name} lets traffic in from the internet.`,
  );
}

/** A move is risky where it lets a risky rule overtake one that does the opposite. */
export function reorderRisks(before: RuleEffect[], after: RuleEffect[]): string[] {
  return after.flatMap((rule, position) => {
    const overtaken = after
      .slice(position + 1)
      .filter((other) => before.indexOf(other) < before.indexOf(rule));
    return overtaken.some((other) => other.enabled && other.allows !== rule.allows)
      ? risksOf(rule)
      : [];
  });
}

export const gatewayWarnings = (effects: RuleEffect[]) =>
  compact(
    effects.some(({ toGateway, fromGateway }) => toGateway || fromGateway) &&
      `It governs the gateway's own traffic, ${MAY_LOSE_ACCESS}`,
  );

/** Fields that make no difference to which traffic passes. `classic` repeats what the others say. */
const HARMLESS = ['name', 'description', 'logging', 'loggingEnabled', 'index', 'classic'];

/** A resource's `risks` and `warnings` hooks. */
export function judgedBy(read: EffectReader) {
  async function judge(change: ObjectChange) {
    const fields = Object.keys({ ...change.before, ...change.after });
    if (!alters(change, ...fields.filter((field) => !HARMLESS.includes(field)))) {
      return { risks: [], warnings: [] };
    }
    const effectOf = await read(change.list);
    const [before, after] = [change.before, change.after].map((rule) => rule && effectOf(rule));
    const risks = after ? risksOf(after) : [];
    // Traffic may be stopped that was not before.
    const narrowing = [
      ...(before?.enabled && before.allows ? [before] : []),
      ...(after?.enabled && !after.allows ? [after] : []),
    ];
    return {
      risks,
      warnings: risks.length > 0 && !after?.allows ? [] : gatewayWarnings(narrowing),
    };
  }
  return {
    risks: async (change: ObjectChange) => (await judge(change)).risks,
    warnings: async (change: ObjectChange) => (await judge(change)).warnings,
  };
}
