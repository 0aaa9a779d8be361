// How `config diff` shows its result: a table for a terminal, and Markdown for a pull request.
import { safe } from '../../cli/render/safe.ts';
import type { View } from '../../cli/render/view.ts';
import type { diffConfig } from '../../core/features/config/config.tools.ts';
import { placeTitle } from '../../core/fleet/place-title.ts';
import type { ResultOf } from '../../core/tool/tool.ts';
import { listed } from '../../core/util/choose.ts';
import { counted } from '../../core/util/counted.ts';
import { groupBy } from '../../core/util/lists.ts';

type Drift = ResultOf<typeof diffConfig>;
type Row = Drift['data'][number];

function shown(value: unknown): string {
  if (value === null || value === '') return '(unset)';
  if (Array.isArray(value) && value.length > 0) return value.map(shown).join(', ');
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function verdict({ count, sites, errors }: Drift): string {
  const found =
    count === 0
      ? `No drift at ${counted(sites.checked, 'site')}.`
      : `${counted(count, 'difference')} at ${sites.drifted} of ${counted(sites.checked, 'site')}.`;
  return errors.length > 0
    ? `${found} The check is incomplete: ${counted(errors.length, 'error')}.`
    : found;
}

const NAMES_SHOWN = 3;
const someOf = (names: string[], most = NAMES_SHOWN) => listed([...new Set(names)], most);

function sitesOf(rows: Parameters<typeof placeTitle>[0][]): string {
  const sites = [...new Set(rows.map(placeTitle))];
  return sites.length > NAMES_SHOWN ? counted(sites.length, 'site') : sites.join(', ');
}

/** One line for each kind of thing, however many sites, objects and secrets it concerns. */
function notesOn({ skipped, uncompared }: Drift): string[] {
  const parts = groupBy(skipped, ({ section, name }) =>
    name === null ? section : `${section} ${name} (in part)`,
  );
  const secrets = groupBy(uncompared, ({ section, field }) => `${section} ${field}`);
  return [
    ...[...parts].map(([what, rows]) => `Does not apply: ${what}, at ${sitesOf(rows)}.`),
    ...[...secrets].map(([what, rows]) => {
      const names = someOf(rows.map(({ name }) => name));
      const references = someOf(
        rows.map(({ reference }) => reference),
        1,
      );
      return `Not compared: ${what} of ${names}, at ${sitesOf(rows)} (${references}).`;
    }),
  ];
}

/** Names come from controllers, and must not become markup, links or mentions. */
const escaped = (text: string) =>
  safe(text).replace(/[\\`*_[\]<>|~&!#@$]/g, (mark) => `&#${mark.charCodeAt(0)};`);

function code(text: string): string {
  const longest = Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length));
  const [fence, pad] = ['`'.repeat(longest + 1), longest > 0 ? ' ' : ''];
  return text && fence + pad + safe(text).replace(/\\*\|/g, '\\|') + pad + fence;
}

const COLUMNS: [header: string, value: (row: Row) => string][] = [
  ['Site', placeTitle],
  ['Section', ({ section }) => section],
  ['Name', ({ name }) => name],
  ['Field', ({ field }) => field ?? ''],
  ['Wanted', ({ wanted }) => shown(wanted)],
  ['Found', ({ found }) => shown(found)],
  ['Source', ({ source }) => source ?? ''],
];

function markdown(drift: Drift): string {
  const line = (cells: string[]) => `| ${cells.join(' | ')} |`;
  const table = [
    line(COLUMNS.map(([header]) => header)),
    line(COLUMNS.map(() => '---')),
    ...drift.data.map((row) => line(COLUMNS.map(([, value]) => code(value(row))))),
  ];
  const errors = drift.errors.map((error) =>
    ['Not checked', placeTitle(error), error.message].filter(Boolean).join(': '),
  );
  const notes = [...errors, ...notesOn(drift)].map((note) => `- ${escaped(note)}`);
  const parts = [
    ['### Configuration drift'],
    [verdict(drift)],
    drift.count > 0 ? table : [],
    notes,
  ];
  return `${parts
    .filter(({ length }) => length > 0)
    .map((part) => part.join('\n'))
    .join('\n\n')}\n`;
}

export const diffView: View<Drift, Row> = {
  rows: ({ data }) => data,
  async text({ data }, screen) {
    if (data.length === 0) return '';
    const { table } = await import('../../cli/render/table.ts');
    const columns = COLUMNS.map(([header, value]) => {
      return { header: header.toUpperCase(), value, optional: header === 'Source' };
    });
    return table(data, columns, screen);
  },
  empty: 'No differences.',
  summary: (drift) => [...notesOn(drift), verdict(drift)].join('\n'),
  markdown,
};
