// Keeps a Wi-Fi change from weakening a network, or from seeming to secure one when it does not.
import { listBeside } from '../../../resources/collection.ts';
import { setAt } from '../../../resources/edits.ts';
import type { Place } from '../../../resources/place.ts';
import type { EditedObject } from '../../../resources/write-spec.ts';
import { object, objects, text } from '../../../unifi/decode/fields.ts';
import { invalid, orElse } from '../../../util/errors.ts';
import { valueAt } from '../../../util/fields.ts';
import type { JsonObject } from '../../../util/values.ts';
import { hasPerUserKeys } from './classic-fields.ts';

const PMF = 'securityConfiguration.pmfMode';
const KEYS = 'securityConfiguration.presharedKeys';

const securityOf = (wifi?: JsonObject) => object(wifi?.securityConfiguration);

export const isOpen = (wifi?: JsonObject) => securityOf(wifi).type === 'OPEN';

export function keepSecure(edited: EditedObject): JsonObject {
  requireNetworkIfOpen(edited);
  refusePassphraseBesideKeys(edited);
  return keepPmfRequired(edited);
}

/** With no network, clients join the default one, which is where the devices are managed. */
function requireNetworkIfOpen({ wanted, current }: EditedObject): void {
  const wasSoAlready = isOpen(current?.shown) && !current?.shown.network;
  if (!isOpen(wanted) || wanted.network || wasSoAlready) return;
  throw invalid(
    'An open Wi-Fi network needs --network, or anyone in range would join the management network.',
    'Name the network for its clients with --network. `unifi network list` shows them.',
  );
}

function refusePassphraseBesideKeys({ wanted, current, removes }: EditedObject): void {
  const { passphrase } = securityOf(wanted);
  if (!passphrase || passphrase === securityOf(current?.shown).passphrase) return;
  const hasListedKeys = valueAt(current?.shown, KEYS) !== undefined;
  const keepsKeys = current && hasPerUserKeys(current.stored) && !(hasListedKeys && removes(KEYS));
  if (!keepsKeys && !hasPerUserKeys(wanted)) return;
  throw invalid(
    `${text((current?.shown ?? wanted).name) ?? 'It'} has per-user keys, so a new passphrase would not replace what its clients join with.`,
    hasListedKeys || !current
      ? `Change the keys in ${KEYS} with --input. To replace them all with the passphrase, give null for that field too.`
      : 'Change the keys themselves, in UniFi Network or on the RADIUS server.',
  );
}

/** WPA3 alone always requires protected management frames (PMF), and has no field that says so. */
function keepPmfRequired({ wanted, current, removes }: EditedObject): JsonObject {
  const { type, pmfMode } = securityOf(wanted);
  const wasWpa3 = String(securityOf(current?.shown).type).startsWith('WPA3');
  const isUnstated = String(type).startsWith('WPA2') && !pmfMode && !removes(PMF);
  const wasRequired = wasWpa3 || securityOf(current?.shown).pmfMode === 'REQUIRED';
  return wasRequired && isUnstated
    ? (setAt(wanted, PMF.split('.'), 'REQUIRED') as JsonObject)
    : wanted;
}

export interface JoinedNetwork {
  name: string;
  isManagement: boolean;
}

/** The networks that a Wi-Fi network's clients join. Each per-user key has one of its own. */
export async function joinedNetworks(wifi: JsonObject, place: Place): Promise<JoinedNetwork[]> {
  const keys = objects(securityOf(wifi).presharedKeys);
  const holders = keys.length > 0 ? keys : [wifi];
  const ids = new Set(holders.map(({ network }) => text(object(network).networkId)));
  // A change may go through the classic API on a console that has both, and its ids are its own.
  const way = [...ids].some((id) => /^[\da-f]{24}$/.test(id ?? '')) ? 'classic' : 'integration';
  const known = await orElse(listBeside({ place, way }, 'networks'), []);
  return [...ids].map((id) => {
    const row = known.find((one) => (id === null ? one.default === true : one.id === id));
    const name = text(row?.name) ?? id ?? 'the default network';
    return { name, isManagement: id === null || row?.default === true };
  });
}

export const describeNetworks = (joined: JoinedNetwork[]) =>
  joined
    .map(({ name, isManagement }) => (isManagement ? `${name} (the management network)` : name))
    .join(', ');
