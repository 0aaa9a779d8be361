// Finds the values that nearly all sites share. Documents that name sites have equal rank, so the
// odd site cannot override such a value: it goes in a document that selects only the other sites.
import { groupBy } from '../../../util/lists.ts';
import { canonical } from '../capture.ts';
import type { ConfigSection } from '../sections.ts';
import { keysOf, without } from './factor.ts';
import type { ExportedEntry, ExportedSections } from './model.ts';

const LEAST_SHARE = 0.75;
/** Each document repeats the list of its sites, so many of them would lengthen the export. */
const MOST_DOCUMENTS = 10;

/** One flag or field of one site's entry. */
interface SiteValue {
  site: number;
  section: ConfigSection;
  entry: ExportedEntry;
  key: string;
}

/** `holders` are indexes into `sites`. `own` is what is left for each site's file. */
export function factorMajorities(sites: ExportedSections[]) {
  const shared = [...groupBy(sites.flatMap(valuesOf), textOf).values()].filter(
    (copies) => copies.length >= sites.length * LEAST_SHARE,
  );
  const groups = [...groupBy(shared, (copies) => copies.map(({ site }) => site).join()).values()]
    .sort((one, other) => other.length - one.length)
    .slice(0, MOST_DOCUMENTS);

  const majorities = groups.map((values) => ({
    holders: (values[0] ?? []).map(({ site }) => site),
    sections: sectionsOf(values.flatMap((copies) => copies.slice(0, 1))),
  }));
  const moved = groupBy(groups.flat(2), ({ entry }) => entry);
  const remainderOf = (entry: ExportedEntry) => {
    const keys = moved.get(entry)?.map(({ key }) => key);
    if (!keys) return [entry];
    return keys.length < keysOf(entry).length ? [without(entry, keys)] : [];
  };
  const own = sites.map(
    (site): ExportedSections =>
      new Map([...site].map(([section, entries]) => [section, entries.flatMap(remainderOf)])),
  );
  return { majorities, own };
}

/** Lists are left whole, since their entries are identified by their values and their order. */
function valuesOf(sections: ExportedSections, site: number): SiteValue[] {
  return [...sections]
    .filter(([{ layout }]) => layout !== 'list')
    .flatMap(([section, entries]) =>
      entries.flatMap((entry) => keysOf(entry).map((key) => ({ site, section, entry, key }))),
    );
}

const textOf = ({ section, entry, key }: SiteValue) =>
  canonical([section.name, entry.device, entry.name, key, entry.flags[key], entry.fields[key]]);

function sectionsOf(values: SiteValue[]): ExportedSections {
  const entriesOf = (inSection: SiteValue[]) =>
    [...groupBy(inSection, ({ entry }) => entry)].map(([entry, own]) => {
      const others = keysOf(entry).filter((key) => !own.some((value) => value.key === key));
      return without(entry, others);
    });
  const bySection = groupBy(values, ({ section }) => section);
  return new Map([...bySection].map(([section, own]) => [section, entriesOf(own)]));
}
