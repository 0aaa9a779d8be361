import type { CloudSite } from './api.ts';
import { number, object } from './decode/fields.ts';

/** One of Site Manager's counts for a site; null where its firmware does not report it. */
export function countOf({ raw }: CloudSite, name: string): number | null {
  return number(object(object(raw.statistics).counts)[name]);
}
