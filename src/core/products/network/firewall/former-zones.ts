// A network is in exactly one zone, so adding it to one takes it out of another. Undo puts it back.
import * as z from 'zod';
import { objectName } from '../../../resources/resource.ts';
import type { FollowUp, ObjectChange } from '../../../resources/write-spec.ts';
import { text, texts } from '../../../unifi/decode/fields.ts';

const moves = z.array(
  z.object({ networkId: z.string(), zoneId: z.string(), zoneName: z.string() }),
);

export const movesIn = (undo: ObjectChange['undo']) => moves.safeParse(undo?.remembered).data ?? [];

/** The zone that each joining network leaves. One from Internal falls back there by itself. */
export async function formerZones({
  before,
  after,
  list,
}: ObjectChange): Promise<z.infer<typeof moves>> {
  const joining = texts(after?.networkIds).filter((id) => !texts(before?.networkIds).includes(id));
  if (joining.length === 0) return [];
  return (await list())
    .filter(({ name }) => name !== 'Internal')
    .flatMap((zone) =>
      texts(zone.networkIds)
        .filter((id) => joining.includes(id))
        .map((networkId) => ({ networkId, zoneId: String(zone.id), zoneName: objectName(zone) })),
    );
}

export async function returnToFormerZones({ undo, way, list }: ObjectChange) {
  const moved = movesIn(undo);
  if (moved.length === 0) return [];
  const [zones, networks] = [await list(), await list('networks')];
  return moved.flatMap(({ networkId, zoneId, zoneName }): (FollowUp | string)[] => {
    const network = text(networks.find(({ id }) => id === networkId)?.name);
    if (!network) return [];
    const zone = text(zones.find(({ id }) => id === zoneId)?.name);
    if (!zone)
      return [
        `${network} goes to Internal, because its former zone, ${zoneName}, has been deleted.`,
      ];
    const apply: FollowUp['apply'] = async (_, place) => {
      const { updateOther } = await import('../../../resources/follow-ups.ts');
      await updateOther(
        { resource: 'firewall_zones', id: zoneId, way },
        place,
        ({ networkIds }) => ({ networkIds: [...new Set([...texts(networkIds), networkId])] }),
      );
    };
    return [{ summary: `Move network ${network} back to zone ${zone}`, name: zone, apply }];
  });
}
