import type { ConsoleContext, SiteContext } from '../tool/context.ts';

/** What a resource's tools are given. There is a site where the resource's target is one. */
export type Place = ConsoleContext & Partial<Pick<SiteContext, 'site'>>;

export function siteOf({ site }: Place): SiteContext['site'] {
  if (!site) throw new Error('This resource belongs to a site, and the call has none.');
  return site;
}
