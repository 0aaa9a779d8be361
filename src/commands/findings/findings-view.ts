// How a terminal shows findings: by site, each with its evidence and its fix.
import { paint } from '../../cli/render/paint.ts';
import { safe } from '../../cli/render/safe.ts';
import type { Screen, Tone, View } from '../../cli/render/view.ts';
import { SEVERITIES, type Severity } from '../../core/features/findings/check.ts';
import type { FindingRow, Findings } from '../../core/features/findings/result.ts';
import { placeTitle } from '../../core/fleet/place-title.ts';
import { counted } from '../../core/util/counted.ts';
import { groupBy } from '../../core/util/lists.ts';

export const SEVERITY_TONES: Record<Severity, Tone> = { high: 'bad', medium: 'warn', low: 'dim' };
const SEVERITY_WIDTH = 8;
const INDENT = ' '.repeat(2 + SEVERITY_WIDTH);
const MOST_NAMED = 3;

export async function findingsText(rows: FindingRow[], screen: Screen): Promise<string> {
  const { default: wrap } = await import('wrap-ansi');
  const wrapped = (text: string) =>
    screen.width === null ? [text] : wrap(text, screen.width - INDENT.length).split('\n');
  // A command has a line of its own, and is never wrapped, so that it can be copied.
  const fixLines = (fix: string) => {
    const [, advice = fix, command] = /^(.*?) ?`(unifi [^`]+)`\.?$/.exec(fix) ?? [];
    return [...wrapped(`Fix: ${advice}`), ...(command ? [`  ${command}`] : [])];
  };
  const linesOf = ({ severity, check, subject, detail, fix }: FindingRow) => [
    `  ${paint(SEVERITY_TONES[severity], severity.padEnd(SEVERITY_WIDTH), screen)}${safe(subject)}  ${paint('dim', `[${check}]`, screen)}`,
    ...[...wrapped(safe(detail)), ...fixLines(safe(fix))].map((line) => INDENT + line),
  ];
  return [...groupBy(rows, placeTitle)]
    .map(([site, found]) => [paint('bold', safe(site), screen), ...found.flatMap(linesOf)])
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

/** One line for each reason, however many sites and checks it stopped. */
function uncheckedNotes({ unchecked, errors }: Findings): string[] {
  // The sites that did not answer are printed with the errors.
  const failed = new Set(errors.map(placeTitle));
  const named = (names: string[], noun: string) => {
    const distinct = [...new Set(names)];
    return distinct.length > MOST_NAMED ? counted(distinct.length, noun) : distinct.join(', ');
  };
  const gaps = unchecked.filter((row) => !failed.has(placeTitle(row)));
  return [...groupBy(gaps, ({ reason }) => reason)].map(([reason, rows]) => {
    const checks = rows.map(({ check }) => check);
    return `Unchecked (${named(checks, 'check')}) at ${named(rows.map(placeTitle), 'site')}: ${reason}`;
  });
}

function totals({ data, sites, unchecked, accepted }: Findings): string {
  const bySeverity = groupBy(data, ({ severity }) => severity);
  const split = SEVERITIES.flatMap((severity) => {
    const found = bySeverity.get(severity);
    return found ? `${found.length} ${severity}` : [];
  });
  const found =
    data.length === 0 ? 'No findings' : `${counted(data.length, 'finding')} (${split.join(', ')})`;
  return [
    `${found} in ${counted(sites, 'site')} checked.`,
    unchecked.length > 0 && `${unchecked.length} unchecked.`,
    accepted > 0 && `${accepted} accepted: see \`unifi finding list\`.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export const findingsView: View<Findings, FindingRow> = {
  text: ({ data }, screen) => findingsText(data, screen),
  empty: '',
  summary: (result) => [...uncheckedNotes(result), totals(result)].join('\n'),
};
