import { placeOf } from '../../fleet/model.ts';
import { referenceAt } from '../../resources/references.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { invalid } from '../../util/errors.ts';
import { groupBy } from '../../util/lists.ts';
import { redact } from '../../util/redact.ts';
import type { JsonObject } from '../../util/values.ts';
import {
  byPath,
  canonical,
  type CapturedSection,
  captureSites,
  inOrder,
  titleOfObject,
} from './capture.ts';
import { chosenSections, sectionInput } from './chosen-sections.ts';
import { type ConfigSection, loadSections } from './sections.ts';

type SitePlace = ReturnType<typeof placeOf>;

interface SiteSection extends CapturedSection {
  place: SitePlace;
  /** By plural name, the resources that the site cannot have, such as zones. */
  lacks: string[];
}

interface Vote {
  place: SitePlace;
  value: unknown;
}

export const compareConfig = defineTool({
  name: 'compare_config',
  module: 'config',
  tier: 'read',
  description:
    'Find where sites differ from most of those selected, with no files. A row has the value that more than half of the sites share, and what one other site has. Secrets are not compared.',
  tags: ['odd one out', 'outlier', 'inconsistent', 'majority', 'drift', 'same settings'],
  target: 'fleet',
  input: {
    section: sectionInput,
  },
  async run({ section: only }, context) {
    const sections = chosenSections(await loadSections(context.runtime), only);
    const { answers, errors } = await captureSites(
      context,
      context.selection,
      (captured, { place }) => {
        const lacks = [...captured.unsupported.keys()].map(({ resource }) => resource.names[1]);
        return { place: placeOf(place), sections: captured.sections, lacks };
      },
    );
    if (answers.length < 3 && errors.length === 0) {
      throw invalid(
        `It takes three sites to find an odd one, and ${answers.length} were selected.`,
        'Select more, or use `config export` and `config diff`.',
      );
    }
    const rows = sections.flatMap((section) => {
      // A site that cannot have the section has no say in it.
      const sites = answers.flatMap(({ place, sections: read, lacks }) => {
        const found = read.get(section);
        return found ? [{ ...found, place, lacks }] : [];
      });
      return oddOnes(section, sites);
    });
    return { ...listOf(rows), sites: answers.length, errors };
  },
});

function oddOnes(section: ConfigSection, sites: SiteSection[]) {
  const copies = sites.flatMap(({ place, objects, lacks }) =>
    objects.map((object) => ({ place, object, lacks })),
  );
  const byKey = groupBy(copies, ({ object }) => object.key);
  const isRare = (found: unknown[]) => found.length * 2 < sites.length;
  // Where most sites have objects of their own, such as reservations, having one is not odd.
  const owners = new Set(
    [...byKey.values()]
      .filter(isRare)
      .flat()
      .map(({ place }) => place),
  );
  const ownIsUsual = owners.size * 2 > sites.length;
  const rows = [...byKey].flatMap(([key, found]) => {
    if (ownIsUsual && isRare(found)) return [];
    const name = found[0] ? titleOfObject(found[0].object) : '';
    const holders = new Set(found.map(({ place }) => place));
    const presence = sites.map(({ place, leftOut }) => {
      const has = holders.has(place) || leftOut.some((duplicate) => duplicate.key === key);
      return { place, value: has ? 'present' : 'absent' };
    });
    // Sites differ in their hardware, so a missing port is no difference in configuration.
    const whole = section.layout === 'device' ? [] : dissenters(presence, null);
    const values = found.map(({ place, object, lacks }) => ({
      place,
      lacks,
      fields: byPath(redact(object.settings)),
    }));
    const fields = [...new Set(values.flatMap((one) => Object.keys(one.fields)))].flatMap((field) =>
      dissenters(votesOn(section, field, values), field),
    );
    return [...whole, ...fields].map(({ place, ...row }) => ({
      ...place,
      section: section.name,
      name,
      ...row,
    }));
  });
  const order = section.resource.ordered ? dissenters(ordersOf(sites), 'order') : [];
  return [
    ...rows,
    ...order.map(({ place, ...row }) => ({ ...place, section: section.name, name: null, ...row })),
  ];
}

/**
 * A site that was read without the classic API has no say in that API's fields, and one without
 * zones has none in a network's zone.
 */
function votesOn(
  { resource }: ConfigSection,
  field: string,
  sites: (Pick<SiteSection, 'place' | 'lacks'> & { fields: JsonObject })[],
): Vote[] {
  const isClassic = (path: string) => path.startsWith('classic.');
  const referred = referenceAt(resource.references ?? {}, field)?.resource;
  return sites
    .filter(({ fields }) => !isClassic(field) || Object.keys(fields).some(isClassic))
    .filter(({ lacks }) => referred === undefined || !lacks.includes(referred))
    .map(({ place, fields }) => ({ place, value: fields[field] ?? null }));
}

/** The order of the rules that every site has. */
function ordersOf(sites: SiteSection[]): Vote[] {
  const copies = groupBy(
    sites.flatMap(({ objects }) => objects),
    ({ key }) => key,
  );
  return sites.map(({ place, objects }) => {
    const shared = objects.filter(({ key }) => copies.get(key)?.length === sites.length);
    return { place, value: inOrder(shared).map(({ name }) => name) };
  });
}

/** Nothing is usual unless more than half agree on it. */
function dissenters(votes: Vote[], field: string | null) {
  const camps = [...groupBy(votes, ({ value }) => canonical(value)).values()];
  const most = camps.find((camp) => camp.length * 2 > votes.length);
  const others = most ? camps.filter((camp) => camp !== most).flat() : [];
  return others.map(({ place, value }) => {
    return { place, field, usual: most?.[0]?.value, usual_sites: most?.length ?? 0, found: value };
  });
}
