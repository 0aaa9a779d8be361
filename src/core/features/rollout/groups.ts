// Groups what is the same at many sites, so that a plan for a thousand can be read.
import type { FieldChange } from '../../tool/diff.ts';
import { listed } from '../../util/choose.ts';
import { groupBy } from '../../util/lists.ts';
import { type Payload, type SitePlan, titleOfSite } from './model.ts';

const NAMED_SITES = 3;
const LEADING_COUNT = /^\d+(?= )/;

export interface ChangeGroup {
  summary: string;
  diff: FieldChange[];
  payloads?: Payload[];
  count: number;
  sites: string[];
}

/** In the order of each site's work, and then the largest first, which leaves the odd ones last. */
export function groupChanges(sites: SitePlan[]): ChangeGroup[] {
  const changes = sites.flatMap((site) =>
    site.steps.map(({ change: { summary, call }, payloads }, position) => {
      return { summary, diff: call?.diff ?? [], payloads, position, site: titleOfSite(site) };
    }),
  );
  return [
    ...groupBy(changes, ({ summary, diff, payloads }) =>
      JSON.stringify([summary, diff, payloads]),
    ).values(),
  ]
    .flatMap((same) =>
      same[0] ? { ...same[0], sites: [...new Set(same.map(({ site }) => site))] } : [],
    )
    .sort((one, other) => one.position - other.position || other.sites.length - one.sites.length)
    .map(({ summary, diff, payloads, sites }) => ({
      summary,
      diff,
      ...(payloads && { payloads }),
      count: sites.length,
      sites,
    }));
}

/** Each distinct warning or risk once, with the sites that it is about. */
export function groupNotes(sites: SitePlan[], notesOf: (site: SitePlan) => string[]): string[] {
  const notes = sites.flatMap((site) =>
    [...new Set(notesOf(site))].map((text) => ({ text, site: titleOfSite(site) })),
  );
  // "22 clients are affected" and "46 clients are affected" are one note, with a range.
  return [...groupBy(notes, ({ text }) => text.replace(LEADING_COUNT, '0')).values()].map(
    (same) => {
      const counts = same
        .map(({ text }) => Number.parseInt(text, 10))
        .sort((one, other) => one - other);
      const range = [...new Set([counts[0], counts.at(-1)])].join(' to ');
      const where = listed([...new Set(same.map(({ site }) => site))], NAMED_SITES);
      return `At ${where}: ${same[0]?.text.replace(LEADING_COUNT, range) ?? ''}`;
    },
  );
}
