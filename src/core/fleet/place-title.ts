// The one name by which tables and messages refer to a controller, a console or a site.

/** The fields with which a result says where something is. */
export interface PlaceFields {
  controller?: string | null | undefined;
  console?: string | null | undefined;
  site?: string | null | undefined;
  /** Present only where the three above also describe another place. */
  qualified_name?: string | undefined;
}

/** `controller/console/site`, without the parts that do not apply. */
export function placeTitle({ controller, console, site, qualified_name }: PlaceFields): string {
  return qualified_name ?? [controller, console, site].filter(Boolean).join('/');
}

/** `ids` has an id for each part whose name another shares, as in `hosted/Shop (x7k2m9qa)`. */
export function qualified(
  { controller, console, site }: PlaceFields,
  ids: { console?: string | false | undefined; site?: string | false | undefined },
): { qualified_name?: string } {
  if (!ids.console && !ids.site) return {};
  const withId = (name: PlaceFields['site'], id?: string | false) =>
    id ? `${name ?? ''} (${id})` : name;
  const parts = { controller, console: withId(console, ids.console), site: withId(site, ids.site) };
  return { qualified_name: placeTitle(parts) };
}
