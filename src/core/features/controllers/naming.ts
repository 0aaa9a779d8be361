// From the name that a person types to a controller's slug. Different names can have one slug
// (李 and 黎 are both `li`), so a slug alone never decides that two names mean one controller.
import anyAscii from 'any-ascii';
import { hash } from 'node:crypto';
import type { Fleet } from '../../fleet/fleet.ts';
import type { Controller } from '../../fleet/model.ts';
import { sameSpelling, sameWords, spellingOf } from '../../fleet/names.ts';
import { parseAddress } from '../../platform/http/address.ts';
import { invalid } from '../../util/errors.ts';
import { findRegistered } from './registered.ts';

const LONGEST_SLUG = 63;
const SUFFIX_LENGTH = 6;

/** `Café Müller` becomes `cafe-muller`. Empty where the name has no letter or digit. */
function slugOf(name: string): string {
  if (/^[a-z0-9][a-z0-9_-]{0,62}$/.test(name)) return name;
  return anyAscii(name.normalize())
    .toLowerCase()
    .replace(/['`]/g, '')
    .replace(/[^a-z0-9_]+/g, '-')
    .slice(0, LONGEST_SLUG)
    .replace(/^[-_]+|-+$/g, '');
}

/** The slug for a name whose plain slug is taken. It depends on the name alone. */
function suffixedSlugOf(name: string): string {
  const stem = slugOf(name).slice(0, LONGEST_SLUG - SUFFIX_LENGTH - 1);
  return `${stem}-${hash('sha256', spellingOf(name)).slice(0, SUFFIX_LENGTH)}`;
}

/** Finds the controllers that typed names mean, and gives each new name a free slug. */
export class ControllerNamer {
  readonly #fleet: Fleet;
  /** The typed name behind each slug that this has given to a new controller. */
  readonly #given = new Map<string, string>();

  constructor(fleet: Fleet) {
    this.#fleet = fleet;
  }

  resolve(typed: string, url?: string): { slug: string; existing: Controller | undefined } {
    const plain = slugOf(typed);
    if (!plain) {
      throw invalid(
        `"${typed}" has no letter or digit to make a name from.`,
        'Choose another name.',
      );
    }
    const suffixed = suffixedSlugOf(typed);
    const holder = findRegistered(this.#fleet, plain);
    const existing =
      (typed === plain ? undefined : findRegistered(this.#fleet, suffixed)) ??
      (holder && isNamed(holder, typed, url) ? holder : undefined);
    if (existing) return { slug: existing.name, existing };

    // Two new names that differ only in accents are more likely one typed twice: the caller refuses.
    const earlier = this.#given.get(plain);
    const taken = holder !== undefined || (earlier !== undefined && !sameWords(earlier, typed));
    const slug = taken && typed !== plain ? suffixed : plain;
    this.#given.set(slug, typed);
    return { slug, existing: undefined };
  }
}

/** Whether `typed`, which has this controller's slug, is also its name. */
function isNamed(controller: Controller, typed: string, url: string | undefined): boolean {
  const { name, givenName, displayName } = controller;
  if (typed === name || sameSpelling(typed, displayName)) return true;
  const original = givenName ?? (slugOf(displayName) === name ? displayName : name);
  if (sameSpelling(typed, original)) return true;
  if (original !== name) return false;
  // Only its slug is known, so the address decides.
  return url ? parseAddress(url) === controller.url : sameWords(typed, name);
}
