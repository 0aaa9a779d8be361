// Which of a site's Wi-Fi networks can take a new passphrase, and the calls that set it.
import { planCall } from '../../pipeline/index.ts';
import { keyOf } from '../../fleet/place-key.ts';
import { hasPerUserKeys } from '../../products/network/wifi/classic-fields.ts';
import { wifiBroadcasts } from '../../products/network/wifi/wifi.resource.ts';
import { describeNetworks, joinedNetworks } from '../../products/network/wifi/safety.ts';
import { type Collection, openCollection } from '../../resources/collection.ts';
import { mayReadSecrets } from '../../tool/attendance.ts';
import type { SiteContext } from '../../tool/context.ts';
import { object, text } from '../../unifi/decode/fields.ts';
import { rowsNamed } from '../../util/untrusted-text.ts';
import { type RolloutCall, stepsOf } from './call-step.ts';
import type { Omission } from './model.ts';

export const UPDATE_WIFI = 'update_wifi_broadcast';
export const PER_USER_KEYS = 'It has per-user keys.';

export async function readNetwork(collection: Collection, id: string) {
  const stored = await collection.fetch(id);
  const shown = collection.show(stored);
  const { type, passphrase } = object(shown.securityConfiguration);
  const obstacle = obstacleOf(text(type) ?? '', hasPerUserKeys(stored));
  return { shown, name: shown.name, passphrase: text(passphrase), obstacle };
}

function obstacleOf(security: string, ownKeys: boolean): string | undefined {
  if (security.includes('OPEN')) return 'It is an open network.';
  if (security.includes('ENTERPRISE')) return 'It is an enterprise network.';
  if (ownKeys) return PER_USER_KEYS;
  return security.endsWith('PERSONAL') ? undefined : 'Its security is not WPA Personal.';
}

/** `names` are all the site's networks, for suggesting one where no site has `ssid`. */
export async function planRotation(place: SiteContext, ssid: string, passphrase: string) {
  const collection = await openCollection(wifiBroadcasts, place);
  const { data: networks } = await collection.list();
  const matches = rowsNamed(networks, ssid);
  const ids = matches.flatMap(({ id }) => text(id) ?? []);
  const skipped: Omission[] = [];
  const skip = (reason: string, alreadyRight = false) =>
    skipped.push({ name: ssid, reason, alreadyRight });
  if (matches.length === 0) skip('There is no such network here.');
  if (ids.length < matches.length) skip('The controller lists it with no id.');

  const calls: RolloutCall[] = [];
  const summaries = new Map<string, string>();
  for (const id of ids.sort()) {
    const network = await readNetwork(collection, id);
    if (network.obstacle) skip(network.obstacle);
    else if (mayReadSecrets(place) && network.passphrase === passphrase)
      skip('It has this passphrase already.', true);
    else {
      const planned = await planCall(
        place,
        UPDATE_WIFI,
        { broadcast_id: id, passphrase },
        keyOf(place),
      );
      const joined = describeNetworks(await joinedNetworks(network.shown, place));
      summaries.set(planned.call.id, `Change the passphrase of ${ssid}, on network ${joined}`);
      calls.push(planned);
    }
  }
  const steps = stepsOf(calls).map((step, index) => ({
    ...step,
    change: { ...step.change, summary: summaries.get(step.change.call?.id ?? '') ?? '' },
    // A generated passphrase differs at every planning, and the rollout's plan id must not.
    identity: calls[index]?.call.input.broadcast_id,
    warnings: [],
  }));
  return { steps, skipped, names: networks.flatMap(({ name }) => text(name) ?? []) };
}
