// How tables name a site.
import type { Column } from '../../cli/render/view.ts';
import { type PlaceFields, placeTitle } from '../../core/fleet/place-title.ts';

export const siteColumn: Column<PlaceFields> = { header: 'SITE', value: placeTitle };
