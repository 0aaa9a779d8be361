// A recreated rule goes last. Undo moves it back, since its place decides what it matches.
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { type Collection, openCollection } from '../../../resources/collection.ts';
import type { WriteSpec } from '../../../resources/write-spec.ts';
import type { Query } from '../../../unifi/api.ts';
import { UnifiError } from '../../../util/errors.ts';
import {
  canOrder,
  entriesOf,
  type Move,
  moved,
  namesOf,
  type OrderLayout,
  orderRequest,
  readOrder,
} from './ordering.ts';

const formerPlace = z.object({ section: z.string(), successors: z.array(z.string().nullable()) });

export const NEW_ID = 'It comes back with a new id.';

const GOES_LAST = 'It goes where a new one goes in the order. Move it if that matters.';

export const keepingPlace = (layout: OrderLayout): Pick<WriteSpec, 'remember' | 'followUps'> => ({
  async remember({ before, after, way }, place): Promise<z.infer<typeof formerPlace> | undefined> {
    if (!before || after || !(await canOrder(place, way))) return undefined;
    const collection = await openCollection(layout.name, place, way);
    const order = await readOrder(layout, collection, layout.scopeOf(before));
    const id = String(before.id);
    const [section, ids] = Object.entries(order).find(([, some]) => some.includes(id)) ?? [];
    return section && ids ? { section, successors: ids.slice(ids.indexOf(id) + 1) } : undefined;
  },

  async followUps({ before, after, undo, way }, place) {
    if (before || !after || !undo) return [];
    const former = formerPlace.safeParse(undo.remembered).data;
    if (!former) return [GOES_LAST];
    const collection = await openCollection(layout.name, place, way);
    const query = layout.scopeOf(after);
    const order = await readOrder(layout, collection, query);
    const { section, successors } = former;
    const entries = entriesOf(layout, order, (await collection.list()).data, query);
    const own = entries.filter((entry) => entry.section === section);
    const next = own.find(({ id }) => successors.includes(id));
    if (!next && section === Object.keys(order)[0]) return [];
    // A new order must list every rule by id.
    if (entries.some(({ id }) => id === null)) return [GOES_LAST];
    const where = next ? `ahead of ${namesOf([next]).join()}` : "behind the console's own";
    const name = String(after.name);
    const move = { section, before: next?.id ?? undefined };
    return [
      {
        summary: `Move ${collection.resource.nouns[0]} ${name} back, ${where}`,
        name,
        apply: async (id, writer) =>
          moveAndCheck(layout, await openCollection(layout.name, writer, way), query, id, move),
      },
    ];
  },
});

async function moveAndCheck(
  layout: OrderLayout,
  collection: Collection,
  query: Query,
  id: string,
  move: Move,
) {
  const wanted = moved(await readOrder(layout, collection, query), id, move);
  if (wanted) await collection.send(orderRequest(layout, collection, query, wanted));
  if (isDeepStrictEqual(await readOrder(layout, collection, query), wanted)) return;
  throw new UnifiError('api_error', 'The controller kept another order. Move it by hand.');
}
