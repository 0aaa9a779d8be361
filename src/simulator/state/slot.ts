import { Random } from './random.ts';
import type { Owner } from './types.ts';

/**
 * Declares state that one API area keeps on an account, a console or a site. It is seeded on first
 * use and saved with its owner, so it must be JSON data, and is changed in place.
 *
 *     const camerasOf = slot('cameras', (console: Console, random) => [{ id: random.hex(24) }]);
 */
export function slot<O extends Owner, T extends object>(
  name: string,
  seed: (owner: O, random: Random) => T,
): (owner: O) => T {
  return (owner) => (owner.slots[name] ??= seed(owner, new Random(`${owner.seed}/${name}`))) as T;
}
