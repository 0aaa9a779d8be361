// A forced deletion moves a network's Wi-Fi networks to the default one. Its undo moves them back.
import * as z from 'zod';
import { objectName } from '../../../resources/resource.ts';
import type { FollowUp, ObjectChange } from '../../../resources/write-spec.ts';
import { object } from '../../../unifi/decode/fields.ts';
import type { JsonObject } from '../../../util/values.ts';

const wifiUsers = z.array(z.object({ id: z.string(), name: z.string() }));

const networkIdOf = (wifi: JsonObject) => object(wifi.network).networkId;

export async function wifiOn({ before, list }: ObjectChange) {
  return (await list('wifi_broadcasts'))
    .filter((wifi) => networkIdOf(wifi) === before?.id)
    .map((wifi) => ({ id: String(wifi.id), name: objectName(wifi) }));
}

export const rememberWifi = (change: ObjectChange) => (change.after ? undefined : wifiOn(change));

export async function rejoinWifi({ after, undo, way, list }: ObjectChange) {
  const users = wifiUsers.safeParse(undo?.remembered).data ?? [];
  if (!after || users.length === 0) return [];
  const [all, networks] = [await list('wifi_broadcasts'), await list()];
  return users.map(({ id, name }): FollowUp | string => {
    const wifi = all.find((one) => one.id === id);
    if (!wifi) return `The Wi-Fi network ${name} used it, and has been deleted.`;
    const joined = networks.find((network) => network.id === networkIdOf(wifi));
    if (joined && joined.default !== true) {
      return `The Wi-Fi network ${name} used it, and stays on ${objectName(joined)}, where it was moved since.`;
    }
    return {
      summary: `Put Wi-Fi network ${name} back on ${objectName(after)}`,
      name,
      async apply(networkId, place) {
        const { updateOther } = await import('../../../resources/follow-ups.ts');
        await updateOther({ resource: 'wifi_broadcasts', id, way }, place, () => ({
          network: { type: 'SPECIFIC', networkId },
        }));
      },
    };
  });
}
