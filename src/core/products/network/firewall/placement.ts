// Where a new rule goes. The controller puts it last, so any other place takes a move afterwards:
// the one that was asked for or, when a deletion is undone, the one that it had.
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { openCollection } from '../../../resources/collection.ts';
import type { Place } from '../../../resources/place.ts';
import { objectName } from '../../../resources/resource.ts';
import type { FollowUp, ObjectChange, WriteSpec } from '../../../resources/write-spec.ts';
import { type ApiKind, isRecentEnough, wayFor } from '../../../tool/needs.ts';
import type { Query } from '../../../unifi/api.ts';
import { text } from '../../../unifi/decode/fields.ts';
import { listed } from '../../../util/choose.ts';
import { invalid, UnifiError } from '../../../util/errors.ts';
import type { JsonObject } from '../../../util/values.ts';
import {
  type Move,
  moved,
  namesOf,
  neighbourId,
  type OrderEntry,
  type OrderLayout,
  readOrder,
  requireEveryId,
  sendOrder,
} from './ordering.ts';
import { covers, type TrafficMatch } from './shadowing.ts';

const neighbour = (where: string) =>
  z.string().trim().min(1).optional().describe(`Put it just ${where} this one: name or id`);

export const placeInputs = {
  first: z.boolean().optional().describe('Put it first. By default it goes last'),
  before: neighbour('ahead of'),
  after: neighbour('behind'),
};

export const NEW_ID = 'It comes back with a new id.';

const GOES_LAST = 'It goes where a new one goes in the order. Move it if that matters.';

const formerPlace = z.object({ section: z.string(), successors: z.array(z.string().nullable()) });

interface Placement {
  /** The enabled rules that will apply before it. */
  ahead: JsonObject[];
  followUps: (FollowUp | string)[];
}

interface PlacingOptions {
  /** Where given, the plan warns of a new rule that an earlier one shadows. */
  matchOf?: (rule: JsonObject, groups: JsonObject[]) => TrafficMatch;
  /** A recreated rule's own fields put it back in its place. */
  keepsOwnPlace?: boolean;
}

const titleOf = ({ name, id }: JsonObject) => text(name) ?? text(id) ?? '(unnamed)';

const canOrder = async ({ needs }: OrderLayout, { api }: Place, way: ApiKind) =>
  way === 'classic' || isRecentEnough(await api.capabilities(), needs);

export function placing(
  layout: OrderLayout,
  { matchOf, keepsOwnPlace }: PlacingOptions = {},
): Pick<WriteSpec, 'remember' | 'followUps' | 'summary'> {
  // Two hooks need it, and it takes several requests.
  const placements = new WeakMap<ObjectChange, Promise<Placement>>();
  function placementOf(change: ObjectChange, place: Place): Promise<Placement> {
    const isPlaced = change.after && !change.before && !(change.undo && keepsOwnPlace);
    if (!isPlaced) return Promise.resolve({ ahead: [], followUps: [] });
    const placement = placements.get(change) ?? planPlacement(layout, change, place);
    placements.set(change, placement);
    return placement;
  }

  return {
    async remember({ before, after, way }, place) {
      if (!before || after || keepsOwnPlace || !(await canOrder(layout, place, way))) return;
      const collection = await openCollection(layout.name, place, way);
      const { entries } = await readOrder(layout, collection, layout.scopeOf(before));
      const at = entries.findIndex(({ id }) => id === before.id);
      const section = entries[at]?.section;
      return section
        ? { section, successors: entries.slice(at + 1).map(({ id }) => id) }
        : undefined;
    },

    async summary(change, place) {
      const names = (await placementOf(change, place)).ahead.map(titleOf);
      if (names.length === 0) return undefined;
      return `It goes after these, and the first to match wins: ${listed(names)}.`;
    },

    async followUps(change, place) {
      const { ahead, followUps } = await placementOf(change, place);
      if (!matchOf || !change.after || ahead.length === 0) return followUps;
      const groups = await change.list('traffic_matching_lists');
      const match = matchOf(change.after, groups);
      const shadow = ahead.find((rule) => covers(matchOf(rule, groups), match));
      if (!shadow) return followUps;
      const name = titleOf(shadow);
      return [
        ...followUps,
        `It is shadowed by ${name}, which comes earlier and matches all the same traffic, so it will have no effect. Put it ahead with --before "${name}".`,
      ];
    },
  };
}

async function planPlacement(
  layout: OrderLayout,
  { after: rule = {}, input, undo, way }: ObjectChange,
  place: Place,
): Promise<Placement> {
  const asked = z.object(placeInputs).parse(input);
  const count = Object.values(asked).filter(Boolean).length;
  if (count > 1)
    throw invalid('It can have only one place.', 'Give one of --first, --before and --after.');
  if (count > 0) await wayFor(layout.needs, place, 'choosing the place of a new rule');
  const former = formerPlace.safeParse(undo?.remembered).data;
  if (undo && !former) return { ahead: [], followUps: [GOES_LAST] };
  if (!(await canOrder(layout, place, way))) return { ahead: [], followUps: [] };

  const collection = await openCollection(layout.name, place, way);
  const [scope, name] = [layout.scopeOf(rule), objectName(rule)];
  const { order, entries, rows } = await readOrder(layout, collection, scope);
  const idOf = (other?: string) => other && neighbourId(collection, entries, rows, other);
  const move = former
    ? formerMove(former, entries)
    : { first: asked.first, before: idOf(asked.before), after: idOf(asked.after) };

  const created = withNewRule(order);
  const wanted = moved(created, NEW, move);
  if (!wanted) {
    throw invalid(
      `${name} cannot go beside ${asked.before ?? asked.after ?? ''}.`,
      'Name one of your own that applies to the same zones or ruleset.',
    );
  }
  const position = Object.values(wanted).flat().indexOf(NEW);
  const ahead = entries
    .filter(({ section }, at) => at < position || (section === null && count === 0))
    .map(({ row }) => row)
    .filter(({ enabled }) => !undo && enabled !== false);
  if (isDeepStrictEqual(wanted, created)) return { ahead, followUps: [] };
  if (undo && entries.some(({ id }) => id === null)) return { ahead, followUps: [GOES_LAST] };
  requireEveryId(collection.resource, entries, name);

  const next = entries[position];
  const where = next ? `ahead of ${namesOf([next]).join()}` : "behind the console's own";
  const followUp: FollowUp = {
    summary: `Move ${collection.resource.nouns[0]} ${name}${undo ? ' back,' : ''} ${where}`,
    name,
    apply: (id, writer) => moveNow(layout, { place: writer, way, scope }, id, move),
  };
  return { ahead, followUps: [followUp] };
}

/** Stands for the id that a rule does not have yet. */
const NEW = 'new';

const withNewRule = (order: Record<string, (string | null)[]>) =>
  Object.fromEntries(
    Object.entries(order).map(([section, ids], at) => [section, at === 0 ? [...ids, NEW] : ids]),
  );

function formerMove(
  { section, successors }: z.infer<typeof formerPlace>,
  entries: OrderEntry[],
): Move {
  const next = entries.find((entry) => entry.section === section && successors.includes(entry.id));
  return { section, before: next?.id ?? undefined };
}

async function moveNow(
  layout: OrderLayout,
  { place, way, scope }: { place: Place; way: ApiKind; scope: Query },
  id: string,
  move: Move,
): Promise<void> {
  const collection = await openCollection(layout.name, place, way);
  const { order, rows } = await readOrder(layout, collection, scope);
  const wanted = moved(order, id, move);
  if (wanted) await sendOrder(place, await layout.write(collection, scope, wanted, rows));
  if (isDeepStrictEqual((await readOrder(layout, collection, scope)).order, wanted)) return;
  throw new UnifiError('api_error', 'The controller kept another order. Move it by hand.');
}
