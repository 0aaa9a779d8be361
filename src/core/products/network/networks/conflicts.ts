// Refuses a network that cannot work beside the site's others.
import { openCollection } from '../../../resources/collection.ts';
import { type Place, siteOf } from '../../../resources/place.ts';
import { objectName } from '../../../resources/resource.ts';
import { alters, type ObjectChange } from '../../../resources/write-spec.ts';
import { classicSitePath } from '../../../unifi/api-router.ts';
import { object, text, texts } from '../../../unifi/decode/fields.ts';
import { invalid } from '../../../util/errors.ts';
import type { JsonObject } from '../../../util/values.ts';
import { addressBounds } from '../addresses.ts';
import { isLan, NETWORK_ROWS } from './classic-fields.ts';
import { DHCP } from './dhcp-fields.ts';
import { hasRangeOutside, SUBNET_FIELDS, subnetOf, subnetsOf } from './subnets.ts';

export async function refuseConflicts(change: ObjectChange, place: Place): Promise<void> {
  const { after } = change;
  if (!after) return;
  refuseOtherPurpose(after);
  await refuseTakenVlan(change, after);
  await refuseOverlap(change, place);
  refuseStrayRange(change, after);
}

function refuseOtherPurpose(network: JsonObject): void {
  const { purpose } = object(network.classic);
  if (purpose === undefined || isLan({ purpose })) return;
  throw invalid(
    `${objectName(network)} is a LAN, so its purpose cannot be ${text(purpose)}.`,
    'Change a WAN with `unifi wan update`.',
  );
}

async function refuseTakenVlan(change: ObjectChange, { vlanId, classic }: JsonObject) {
  // A gateway's second LAN port has an untagged network of its own.
  const isOnOwnPort = vlanId === 1 && (object(classic).networkgroup ?? 'LAN') !== 'LAN';
  if (!alters(change, 'vlanId') || isOnOwnPort) return;
  const holder = (await change.list()).find((other) => other.vlanId === vlanId);
  if (!holder) return;
  throw invalid(
    `VLAN ${String(vlanId)} is already used by the network ${objectName(holder)}.`,
    'Choose another with --vlan. `unifi network list` shows those in use.',
  );
}

async function refuseOverlap({ before, after }: ObjectChange, place: Place): Promise<void> {
  const held = subnetsOf(before);
  const added = subnetsOf(after).filter((subnet) => !held.includes(subnet));
  if (added.length === 0) return;
  for (const { name, subnets } of await subnetHolders(place)) {
    // The two APIs have different ids, so the network itself is known by what it holds now.
    if (name === before?.name && subnets[0] === held[0]) continue;
    for (const wanted of added) {
      const taken = subnets.find((subnet) => overlap(subnet, wanted));
      if (!taken) continue;
      throw invalid(
        `${wanted} overlaps ${taken}, the subnet of ${objectName({ name })}.`,
        'Choose another with --subnet.',
      );
    }
  }
}

function overlap(one: string, other: string): boolean {
  const [[first, last], [otherFirst, otherLast]] = [addressBounds(one), addressBounds(other)];
  return first <= otherLast && otherFirst <= last;
}

/** The classic API gives every subnet in one reply, those of VPN servers included. */
async function subnetHolders(place: Place): Promise<{ name: unknown; subnets: string[] }[]> {
  if ((await place.api.capabilities()).classic) {
    const rows = await place.api.classic.rows({
      path: classicSitePath(siteOf(place)) + NETWORK_ROWS,
    });
    return rows
      .filter(({ purpose }) => ['corporate', 'guest', 'remote-user-vpn'].includes(String(purpose)))
      .map((row) => ({
        name: row.name,
        subnets: texts([row.ip_subnet, ...texts(row.ip_aliases)]),
      }));
  }
  const networks = await openCollection('networks', place);
  const { data } = await networks.list();
  const whole = await Promise.all(data.map(({ id }) => networks.fetch(String(id))));
  return whole.map((network) => ({ name: network.name, subnets: subnetsOf(network) }));
}

function refuseStrayRange(change: ObjectChange, after: JsonObject): void {
  const subnet = subnetOf(after);
  if (!subnet || !alters(change, ...SUBNET_FIELDS, `${DHCP}.ipAddressRange`)) return;
  if (!hasRangeOutside(subnet, after)) return;
  throw invalid(
    `The DHCP range of ${objectName(after)} is outside its subnet, ${subnetsOf(after)[0]}.`,
    'Give a range inside it with --dhcp-range.',
  );
}
