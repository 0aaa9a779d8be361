// How tables name a site and a time.
import type { Column } from '../../cli/render/view.ts';
import { type PlaceFields, placeTitle } from '../../core/fleet/place-title.ts';

export const siteColumn: Column<PlaceFields> = { header: 'SITE', value: placeTitle };

/** "2026-03-01 09:30Z", which the commands take back as a time. */
export function formatMinute(iso: string): string {
  return `${iso.slice(0, 16).replace('T', ' ')}Z`;
}
