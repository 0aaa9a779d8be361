import { classicSitePath } from '../../../unifi/api-router.ts';
import { text } from '../../../unifi/decode/fields.ts';
import type { JsonObject } from '../../../util/values.ts';
import type { SiteReader } from '../../findings/source.ts';

export const siteRows = ({ api, site }: SiteReader, path: string) =>
  api.classic.rows({ path: classicSitePath(site) + path });

/** What names an object in a finding, and in the command that fixes it. */
export function identityOf(row: JsonObject) {
  const id = text(row._id);
  return { id, name: text(row.name) ?? id ?? 'unnamed' };
}
