// Where the sites differ from the configuration files.
import { counted } from '../../util/counted.ts';
import type { ConfigDifference } from '../config/model.ts';
import type { Report } from './gather.ts';
import { html, table, tile } from './html.ts';
import { capitalised, fieldInWords, objectInWords, siteNote, valueInWords } from './wording.ts';

type Drift = NonNullable<Report['drift']>;
type SiteDrift = Drift[number];

const differencesIn = (drift: Drift) =>
  drift.flatMap(({ target, comparison }) =>
    (comparison?.differences ?? []).map((one) => ({ ...one, target })),
  );

const wasMissed = ({ isCovered, comparison }: SiteDrift) => Boolean(isCovered) && !comparison;
const isPartial = ({ comparison }: SiteDrift) =>
  comparison?.omissions.some(({ code }) => code) ?? false;

export function driftTile({ drift }: Report) {
  if (!drift) return null;
  const name = 'Non-standard settings';
  const { length } = drift.filter(({ comparison }) => comparison);
  if (length === 0) return tile(name, null, 'Not compared');
  const isWhole = length === drift.length && !drift.some(isPartial);
  return tile(
    name,
    differencesIn(drift).length,
    `${counted(length, 'site')} compared${isWhole ? '' : ', not all checked'}`,
  );
}

export function driftSection({ drift, sections, nameOf }: Report) {
  if (!drift) return null;
  const note = (words: string, applies: (site: SiteDrift) => boolean) =>
    siteNote(
      words,
      drift.filter(applies).map(({ target }) => nameOf(target)),
    );
  const none = drift.some(({ comparison }) => comparison)
    ? 'Everything that was compared matches the standard.'
    : 'No site was compared.';
  const stateOf = ({ field }: ConfigDifference, value: unknown) =>
    field === null ? capitalised(valueInWords(value)) : valueInWords(value);
  return html`<section id="drift">
    <h2>Differences from the standard configuration</h2>
    ${table(differencesIn(drift), none, [
      { title: 'Site', cell: ({ target }) => nameOf(target), class: 'name' },
      {
        title: 'Setting',
        cell: (row) => [
          capitalised(objectInWords(sections, row)),
          row.field !== null && html`<small>${capitalised(fieldInWords(row.field))}</small>`,
        ],
      },
      { title: 'Should be', cell: (row) => stateOf(row, row.wanted) },
      { title: 'Is', cell: (row) => stateOf(row, row.found) },
    ])}
    ${note('Not checked, because they could not be read', wasMissed)}
    ${note('Only partly checked', isPartial)}
    ${note('Passphrases and other secrets were not compared at', ({ comparison }) => Boolean(comparison?.uncompared.length))}
    ${note('The standard does not cover', ({ isCovered }) => !isCovered)}
  </section>`;
}
