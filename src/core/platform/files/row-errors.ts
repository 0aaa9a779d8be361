import { UnifiError } from '../../util/errors.ts';

export interface RowProblem {
  line: number;
  message: string;
}

const MOST_LISTED = 10;
/** The most columns that a spreadsheet can have. */
export const MOST_COLUMNS = 16_384;

/** One error for all of a file's bad rows, so that they can be fixed in one go. */
export function rowErrors(source: string, problems: readonly RowProblem[]): UnifiError {
  const listed = problems.toSorted((a, b) => a.line - b.line).slice(0, MOST_LISTED);
  const lines = listed.map(({ line, message }) => `  line ${line}: ${message}`);
  if (problems.length > listed.length) lines.push(`  and ${problems.length - listed.length} more`);
  const count = problems.length === 1 ? 'a problem' : `${problems.length} problems`;
  return new UnifiError(
    'invalid_input',
    [`${source} has ${count}, so nothing was changed:`, ...lines].join('\n'),
    { hint: 'Correct the file and run the command again.', details: { problems: listed } },
  );
}

export function tooManyRows(source: string, limit: number, setting?: string): UnifiError {
  return new UnifiError(
    'limit_exceeded',
    `${source} has more rows than the limit of ${limit.toLocaleString('en-US')}.`,
    { hint: setting ? `Split it, or raise ${setting}.` : 'Split it into smaller files.' },
  );
}

export function tooManyColumns(source: string): UnifiError {
  return new UnifiError(
    'limit_exceeded',
    `${source} has more columns than the limit of ${MOST_COLUMNS.toLocaleString('en-US')}.`,
    { hint: 'Check that it is the right file, and that each row ends with a line break.' },
  );
}
