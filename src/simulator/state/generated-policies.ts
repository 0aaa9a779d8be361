// The firewall policies that a controller makes from other settings, and each policy's index.
import { networksOf, zoneNamed, zonesOf } from './configuration.ts';
import { legacyId } from './facts.ts';
import { latePoliciesOf, policiesOf, type Policy, portForwardsOf } from './firewall.ts';
import { Random } from './random.ts';
import type { Site } from './types.ts';

interface GeneratedPolicy {
  policy: Policy;
  origin: { origin_type: string; origin_id: string };
}

const ALLOW = { type: 'ALLOW', allowReturnTraffic: false };

const generated = (
  origin_type: string,
  origin_id: string,
  fields: Pick<Policy, 'source' | 'destination'> & Record<string, unknown>,
): GeneratedPolicy => ({
  origin: { origin_type, origin_id },
  policy: {
    id: new Random(origin_id).uuid(),
    enabled: true,
    action: ALLOW,
    ipProtocolScope: { ipVersion: 'IPV4_AND_IPV6' },
    loggingEnabled: false,
    metadata: { origin: 'DERIVED' },
    ...fields,
  },
});

const allowsReturn = ({ action, metadata }: Policy) =>
  metadata.origin === 'USER_DEFINED' && (action as typeof ALLOW).allowReturnTraffic;

export function generatedPolicies(site: Site): GeneratedPolicy[] {
  if (zonesOf(site).length === 0) return [];
  const returns = policiesOf(site)
    .filter(allowsReturn)
    .map(({ id, name, enabled, source, destination }) =>
      generated('custom_firewall_rule', legacyId(id), {
        name: `${String(name)} (Return)`,
        enabled,
        source: { zoneId: destination.zoneId },
        destination: { zoneId: source.zoneId },
        connectionStateFilter: ['RELATED', 'ESTABLISHED'],
      }),
    );
  const forwards = portForwardsOf(site).map(({ _id, name, enabled, fwd }) => {
    const items = [{ type: 'IP_ADDRESS', value: fwd }];
    const ipAddressFilter = { type: 'IP_ADDRESSES', matchOpposite: false, items };
    const trafficFilter = { type: 'IP_ADDRESS', ipAddressFilter };
    return generated('port_forward', String(_id), {
      name: `Allow Port Forward ${String(name)}`,
      enabled: enabled !== false,
      source: { zoneId: zoneNamed(site, 'External') },
      destination: { zoneId: zoneNamed(site, 'Internal'), trafficFilter },
    });
  });
  const isolations = networksOf(site)
    .filter(({ isolationEnabled }) => isolationEnabled)
    .map(({ id, zoneId }) => {
      const networkFilter = { networkIds: [id], matchOpposite: false };
      return generated('network_config', legacyId(id), {
        name: 'Isolated Networks',
        action: { type: 'BLOCK' },
        source: { zoneId, trafficFilter: { type: 'NETWORK', networkFilter } },
        destination: { zoneId: zoneNamed(site, 'Internal') },
      });
    });
  return [...returns, ...forwards, ...isolations];
}

/** Within a pair of zones: the user's, the generated ones, the user's late ones, then the catch-all. */
export function policyIndex(policy: Policy, site: Site): number {
  if (policy.metadata.origin === 'SYSTEM_DEFINED') return 2 ** 31 - 1;
  const isGenerated = policy.metadata.origin !== 'USER_DEFINED';
  const blockOf = ({ id }: Policy) => (latePoliciesOf(site).ids.includes(id) ? 40_000 : 10_000);
  const peers = isGenerated
    ? generatedPolicies(site).map((one) => one.policy)
    : policiesOf(site).filter(
        (other) => other.metadata.origin === 'USER_DEFINED' && blockOf(other) === blockOf(policy),
      );
  const position = peers
    .filter(({ source }) => source.zoneId === policy.source.zoneId)
    .filter(({ destination }) => destination.zoneId === policy.destination.zoneId)
    .findIndex(({ id }) => id === policy.id);
  return (isGenerated ? 30_000 : blockOf(policy)) + position;
}
