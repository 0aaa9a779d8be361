// What a change to a network puts at risk, and whom it disturbs.
import { listOfAll } from '../../../resources/collection.ts';
import type { Place } from '../../../resources/place.ts';
import { objectName } from '../../../resources/resource.ts';
import { alters, type ObjectChange } from '../../../resources/write-spec.ts';
import { diffFields } from '../../../tool/diff.ts';
import { dropsClients, type PlanWarning } from '../../../tool/warnings.ts';
import { compact } from '../../../util/lists.ts';
import type { JsonObject } from '../../../util/values.ts';
import { contains } from '../addresses.ts';
import { countClients } from '../clients/client-count.ts';
import { MAY_LOSE_ACCESS } from '../warnings.ts';
import { DHCP } from './dhcp-fields.ts';
import { SUBNET_FIELDS, subnetOf } from './subnets.ts';
import { wifiOn } from './wifi-users.ts';

/** A change to one of these takes away the clients' addresses or their traffic. */
const DISCONNECTING = ['enabled', 'management', 'vlanId', ...SUBNET_FIELDS];
const RESTRICTING = ['zoneId', 'isolationEnabled', 'internetAccessEnabled'];

/** Any change to the management network is risky, except a new name. */
export async function networkRisks({ before, after }: ObjectChange, place: Place) {
  const isRename =
    before &&
    after &&
    diffFields(before, after).every(
      ({ field }) => ['name', 'id', 'default'].includes(field) || field.startsWith('metadata.'),
    );
  const role = before && !isRename && (await managementRole(before, place));
  return role ? [`${objectName(before)} ${role}, ${MAY_LOSE_ACCESS}`] : [];
}

/** Why the controller or its devices may be reached through this network, if they may. */
async function managementRole(network: JsonObject, place: Place): Promise<string | undefined> {
  if (network.default === true) return 'is the management network';
  const subnet = subnetOf(network);
  if (!subnet) return undefined;
  if (contains(subnet, new URL(place.controller.url).hostname)) {
    return "holds the controller's address";
  }
  const devices = await listOfAll('devices', place);
  const holdsDevices = devices.some(({ ipAddress }) => contains(subnet, ipAddress));
  return holdsDevices ? "holds the addresses of this site's devices" : undefined;
}

export async function networkWarnings(change: ObjectChange, place: Place): Promise<PlanWarning[]> {
  const { before, after } = change;
  if (!before) return [];
  const users = after ? [] : (await wifiOn(change)).map(({ name }) => name);
  return compact(
    users.length > 0 && `These Wi-Fi networks use it: ${users.join(', ')}.`,
    await disturbedClients(change, before, place),
  );
}

async function disturbedClients(change: ObjectChange, network: JsonObject, place: Place) {
  const effect = effectOnClients(change);
  if (!effect) return undefined;
  const subnet = subnetOf(network);
  const clients = await countClients(place, ({ networkName, ipAddress }) =>
    networkName
      ? networkName === network.name
      : subnet !== undefined && contains(subnet, ipAddress),
  );
  if (!clients) return undefined;
  const warning = `${clients} on ${objectName(network)} ${effect}.`;
  return alters(change, ...DISCONNECTING) ? dropsClients(warning) : warning;
}

function effectOnClients(change: ObjectChange): string | undefined {
  if (alters(change, ...DISCONNECTING)) return 'will be disconnected';
  if (alters(change, ...RESTRICTING)) return 'will be under different firewall rules';
  return alters(change, DHCP) ? 'will be affected at the next DHCP renewal' : undefined;
}
