// Rows of a subscriber sheet that are probably not new subscribers. The vendor cannot delete one,
// so a row that would create a subscriber is sent only if its number looks right.
import { groupBy } from '../../../util/lists.ts';
import { fold } from '../../../util/nearest.ts';

export interface SheetRow {
  line: number;
  number: string;
  name: string | undefined;
  /** Whether any cell besides the number is filled. */
  hasDetails: boolean;
}

const TOTAL =
  /^((grand|sub)[ -]?)?(total[es]?|totaal|sum|summe|somme|suma|gesamt|count|average)[\s:]*(\s[\d\s.,]+)?$/i;

/** What a spreadsheet makes of a number, and how to say so. */
const REFORMATTED: [RegExp, string][] = [
  [/^\d{1,3}([,.'’\s]\d{3})+([.,]\d{1,2})?$/, 'has thousands separators'],
  [/^\d+[.,]\d+$/, 'has decimal places'],
  [/^\p{Sc}\s*\d|\d\s*[\p{Sc}%]$|^-[\d.,]+$|^\([\d.,]+\)$/u, 'is written as an amount'],
  [/^#(#+|N\/A|[A-Z/0]+[!?])$|^(null|nan|none|n\/a|true|false)$/i, 'is a placeholder or an error'],
  [/^['="]/, 'begins with a quote or a formula sign'],
  [
    /^(\d{1,2}([/.])\d{1,2}\2\d{4}|(19|20)\d\d-\d\d-\d\d)( \d+:\d\d.*)?$|^\d\d?-(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(-\d+)?$/i,
    'is written as a date',
  ],
  [/^\d[.,]\d+e[+-]?\d+$/i, 'is in scientific notation'],
  [/[\uFF01-\uFF5E]/, 'has full-width characters'],
  [/[\p{Cc}\p{Cf}]/u, 'holds an invisible character'],
];

/** The same for `SUB-1`, `sub 001` and `Sub1`, but not for `1-23` and `12-3`. */
const looseForm = (number: string) =>
  (fold(number).match(/\d+|\p{L}+/gu) ?? []).map((part) => part.replace(/^0+(?=\d)/, '')).join('-');

/** The same for `SUB-1042` and `sub-2001`. */
const shapeOf = (number: string) => fold(number).replace(/\d/g, '0');

const hasNoDigit = (number: string) => !/\p{N}/u.test(number);
const hasSpace = (number: string) => /\s/.test(number);

/** Returns a check that gives the reason to doubt a row whose number nobody has yet. */
export function doubtsAbout(rows: SheetRow[], existing: string[]) {
  const tests = [totalOrReformatted, lookAlikeAmong(rows, existing), headingAmong(rows, existing)];
  return (row: SheetRow): string | undefined =>
    tests.reduce<string | undefined>((doubt, test) => doubt ?? test(row), undefined);
}

function totalOrReformatted({ number, name = '' }: SheetRow): string | undefined {
  if (TOTAL.test(number) || TOTAL.test(name)) return 'looks like a total. Remove the row.';
  const [, fault] = REFORMATTED.find(([pattern]) => pattern.test(number)) ?? [];
  return fault && `${fault}. Format the column as text, and enter the number again.`;
}

function lookAlikeAmong(rows: SheetRow[], existing: string[]) {
  const existingByForm = groupBy(existing, looseForm);
  const rowsByForm = groupBy(rows, (row) => looseForm(row.number));
  return ({ number, line }: SheetRow): string | undefined => {
    const form = looseForm(number);
    const [holder] = existingByForm.get(form) ?? [];
    const duplicate = rowsByForm.get(form)?.find((row) => row.line !== line);
    const other = holder
      ? `subscriber ${holder}`
      : duplicate && `${duplicate.number} on line ${duplicate.line}`;
    return other && `differs from ${other} only in leading zeros, letter case or punctuation.`;
  };
}

/** Operators number their subscribers in many ways, so a row is judged by the other numbers. */
function headingAmong(rows: SheetRow[], existing: string[]) {
  const detailed = rows.filter((row) => row.hasDetails).map((row) => row.number);
  const inSheet = detailed.length > 0 ? detailed : rows.map((row) => row.number);
  const isUsual = (trait: (number: string) => boolean) =>
    [existing, inSheet].some((numbers) => numbers.filter(trait).length > numbers.length * 0.75);
  const oddTraits = [hasNoDigit, hasSpace].filter((trait) => !isUsual(trait));
  const knownShapes = new Set([...existing, ...detailed].map(shapeOf));

  return ({ number, hasDetails }: SheetRow): string | undefined => {
    const standsAlone = !hasDetails && detailed.length > 0 && !knownShapes.has(shapeOf(number));
    if (!standsAlone && !oddTraits.some((trait) => trait(number))) return undefined;
    return 'is unlike the other numbers, and may be a heading or a note. Remove the row.';
  };
}
