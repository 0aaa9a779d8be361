// Network 9.0's Integration API gives a site no short name, and every classic path needs one.
import type { JsonObject } from '../util/values.ts';
import { text } from './decode/fields.ts';
import type { SiteIdentity } from './model.ts';

export const lacksShortName = ({ shortName, uuid }: SiteIdentity) => shortName === uuid;

/** Finds each site among the classic API's rows by its UUID, or else by a name that it alone has. */
export function withShortNames(sites: SiteIdentity[], classicRows: JsonObject[]): SiteIdentity[] {
  const namesakes = (name: string) => ({
    ours: sites.filter((site) => site.name === name),
    theirs: classicRows.filter(({ desc, name: short }) => (text(desc) ?? short) === name),
  });
  return sites.map((site) => {
    const { ours, theirs } = namesakes(site.name);
    const byName = ours.length === 1 && theirs.length === 1 ? theirs[0] : undefined;
    const alone = sites.length === 1 && classicRows.length === 1 ? classicRows[0] : undefined;
    const row = classicRows.find(({ external_id }) => external_id === site.uuid) ?? byName ?? alone;
    return { ...site, shortName: text(row?.name) ?? site.shortName };
  });
}
