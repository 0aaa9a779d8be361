// What a console does with zones, policies and traffic lists, beyond what its spec says.
import { listOfAll, openCollection } from '../../../resources/collection.ts';
import { nameOf, type Place } from '../../../resources/resource.ts';
import type { ObjectChange } from '../../../resources/write-spec.ts';
import { object, texts } from '../../../unifi/decode/fields.ts';
import { listed } from '../../../util/choose.ts';
import { hasCode, invalid, UnifiError } from '../../../util/errors.ts';
import type { JsonObject } from '../../../util/values.ts';
import { entriesOf, namesOf, policyLayout, readOrder } from '../firewall/ordering.ts';
import { firewallPolicies, trafficLists } from '../resources/security.ts';

/** A zone's `networkIds` is reported to lag by about 300 ms. */
export const ZONE_LAG_MS = 600;

export function refuseDerivedPolicy({ before }: ObjectChange): void {
  if (!before || object(before.metadata).origin !== 'DERIVED') return;
  throw new UnifiError(
    'unsupported',
    `${nameOf(firewallPolicies, before)} is a derived policy, which cannot be changed or deleted.`,
    { hint: 'Change what it comes from: another policy, a port forward or a network.' },
  );
}

/** A new policy goes last, so it has no effect on what an earlier one matches. */
export async function describeNewPolicyPlace({ before, after }: ObjectChange, place: Place) {
  if (before || !after) return undefined;
  const policies = await openCollection(firewallPolicies, place);
  const query = policyLayout.scopeOf(after);
  const order = await readOrder(policyLayout, policies, query);
  const earlier = entriesOf(policyLayout, order, (await policies.list()).data, query).filter(
    ({ section, row }) => section !== 'after_system' && row.enabled !== false,
  );
  if (earlier.length === 0) return undefined;
  return `It goes after these, and the first to match wins: ${listed(namesOf(policyLayout, earlier))}.`;
}

/** A network that leaves its zone falls back to Internal, so it cannot just leave Internal. */
export function refuseLeavingInternal({ before, after }: ObjectChange): void {
  if (before?.name !== 'Internal' || !after) return;
  const kept = texts(after.networkIds);
  if (texts(before.networkIds).every((id) => kept.includes(id))) return;
  throw invalid(
    'A network cannot be taken out of Internal, because one in no other zone is put back there.',
    'Add it to the zone where it belongs, which takes it out of Internal.',
  );
}

/** The console refuses this only for enabled policies. It would leave disabled ones broken. */
export async function refuseDeletingUsedList({ before, after }: ObjectChange, place: Place) {
  if (!before || after) return;
  const users = (await listOfAll(firewallPolicies, place).catch(noneIfUnsupported))
    .filter((policy) => JSON.stringify(policy).includes(JSON.stringify(before.id)))
    .map((policy) => nameOf(firewallPolicies, policy) + (policy.enabled ? '' : ' (disabled)'));
  if (users.length === 0) return;
  throw new UnifiError('conflict', `${nameOf(trafficLists, before)} is used by ${listed(users)}.`, {
    hint: 'Change or delete those policies first.',
  });
}

/** Network 10.0 cannot list policies, and a site without zones has none. */
function noneIfUnsupported(error: unknown): JsonObject[] {
  if (hasCode(error, 'unsupported')) return [];
  throw error;
}
