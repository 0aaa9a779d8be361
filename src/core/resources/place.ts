import type { ConsoleContext, SiteContext } from '../tool/context.ts';
import type { JsonObject } from '../util/values.ts';

/** What a resource's tools are given. There is a site where the resource's target is one. */
export interface Place extends ConsoleContext, Partial<Pick<SiteContext, 'site'>> {
  /** Where nothing can change, the lists that references were looked up in, to be used again. */
  lists?: Map<string, Promise<JsonObject[]>>;
}

export function siteOf({ site }: Place): SiteContext['site'] {
  if (!site) throw new Error('This resource belongs to a site, and the call has none.');
  return site;
}
