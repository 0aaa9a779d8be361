// Finds the singleton, such as a setting, that a person names by its key.
import { UnifiError } from '../util/errors.ts';
import { fold, nearest } from '../util/nearest.ts';
import type { Collection } from './collection.ts';

/** Keys are hard to guess, so an unknown one is answered with all of them. */
export async function keyIn(collection: Collection, query: string): Promise<string> {
  const { resource, place } = collection;
  const denial = resource.singleton?.denial?.(fold(query), place);
  if (denial) throw denial;
  const keys = (await collection.list()).data.map(({ id }) => String(id)).sort();
  const found = keys.find((key) => fold(key) === fold(query));
  if (found) return found;
  const similar = nearest(query, keys);
  const guess = similar.length > 0 ? `Did you mean ${similar.join(', ')}? ` : '';
  throw new UnifiError('not_found', `No ${resource.nouns[0]} has the key "${query}".`, {
    hint: `${guess}The keys are ${keys.join(', ')}.`,
    details: { keys },
  });
}
