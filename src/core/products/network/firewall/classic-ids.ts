// The Integration API lists a policy from the legacy firewall with no id. The v2 API has one for it.
import { type Collection, listBeside, openCollection } from '../../../resources/collection.ts';
import type { Place } from '../../../resources/place.ts';
import { object, text } from '../../../unifi/decode/fields.ts';
import type { JsonObject } from '../../../util/values.ts';

/** Zones have other ids in each API, and the same names. */
async function keyMaker(collection: Pick<Collection, 'place' | 'way'>) {
  const zones = await listBeside(collection, 'firewall_zones');
  const zoneOf = (side: unknown) => zones.find(({ id }) => id === object(side).zoneId)?.name;
  return ({ name, source, destination }: JsonObject) =>
    JSON.stringify([name, zoneOf(source), zoneOf(destination)]);
}

/** Gives a function from a policy as the Integration API lists it to the same one in the v2 API. */
export async function classicPolicyFinder(place: Place) {
  const classic = await openCollection('firewall_policies', place, 'classic');
  const { data } = await classic.list();
  const [classicKey, keyOf] = [
    await keyMaker(classic),
    await keyMaker({ place, way: 'integration' }),
  ];
  return (policy: JsonObject): JsonObject | undefined => {
    const key = keyOf(policy);
    const namesakes = data.filter(
      (other) => other.name === policy.name && classicKey(other) === key,
    );
    const same =
      namesakes.length > 1 ? namesakes.filter(({ index }) => index === policy.index) : namesakes;
    return same.length === 1 ? same[0] : undefined;
  };
}

/** The policies, each with its v2 id where it has no other and that API is open. */
export async function withClassicIds(policies: JsonObject[], place: Place): Promise<JsonObject[]> {
  if (policies.every(({ id }) => text(id)) || !(await place.api.capabilities()).classic) {
    return policies;
  }
  const find = await classicPolicyFinder(place);
  return policies.map((policy) =>
    text(policy.id) ? policy : { ...policy, id: find(policy)?.id ?? null },
  );
}
