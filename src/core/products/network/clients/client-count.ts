import { openCollection } from '../../../resources/collection.ts';
import type { Place } from '../../../resources/place.ts';
import { orElse } from '../../../util/errors.ts';
import type { JsonObject } from '../../../util/values.ts';
import { clients } from './client.resource.ts';

/**
 * "12 clients", for a plan's warning. Undefined if none is connected, or if they cannot be read,
 * which must not stop a change. Only the classic API says which network or SSID a client is on.
 */
export async function countClients(place: Place, matches: (client: JsonObject) => boolean) {
  const way = (await place.api.capabilities()).classic ? 'classic' : 'integration';
  const listing = openCollection(clients, place, way).then((collection) => collection.list());
  const { length } = (await orElse(listing, { data: [] })).data.filter(matches);
  return length === 0 ? undefined : `${length} ${length === 1 ? 'client' : 'clients'}`;
}
