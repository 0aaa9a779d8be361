import type { PlaceFields } from '../../../core/fleet/place-title.ts';
import type { JsonObject } from '../../../core/util/values.ts';

/** A site, or a console or controller whose sites are unknown, as a result names it. */
export type ListedPlace = PlaceFields & { site_id?: string | null };

/** The arguments that aim a tool at exactly that place. */
export function placeInput(place: ListedPlace): JsonObject {
  const input = {
    controller: place.controller,
    console_id: consoleIdOf(place) ?? place.console,
    site_id: place.site_id ?? place.site,
  };
  return Object.fromEntries(Object.entries(input).filter(([, value]) => value));
}

/** Where two consoles share a name, only the qualified name tells them apart. */
function consoleIdOf({ controller, console, qualified_name: name }: ListedPlace) {
  const before = `${controller ?? ''}/${console ?? ''} (`;
  return name?.startsWith(before) ? name.slice(before.length).split(')')[0] : undefined;
}
