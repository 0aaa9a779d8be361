import { CsvError, parse } from 'csv-parse/sync';
import { UnifiError } from '../../util/errors.ts';
import { isSecretField } from '../../util/redact.ts';
import type { Columns, RawRow } from './columns.ts';
import { unguardFormula } from './formula.ts';
import {
  MOST_COLUMNS,
  rowErrors,
  type RowProblem,
  tooManyColumns,
  tooManyRows,
} from './row-errors.ts';

const DELIMITERS = [',', ';', '\t'];
const HEADER_SEARCH = { characters: 65_536, lines: 200 };
/** A spreadsheet can pad its export with rows of bare separators, up to its own length. */
const MOST_BLANK_ROWS = 2 ** 20;

interface Line {
  line: number;
  cells: string[];
}

interface ParsedLine extends Line {
  /** The cells with any padding inside their quotes, and any formula guard, still on. */
  asWritten: string[];
}

export interface CsvTable {
  header: Line;
  rows: RawRow[];
  problems: RowProblem[];
}

/** Reads the header and, at most, `mostRows` rows below it. */
export function readCsv(
  text: string,
  source: string,
  columns: Columns,
  mostRows: number,
): CsvTable {
  const start = findHeader(text, source, columns);
  if (widestRow(text, start) > MOST_COLUMNS) throw tooManyColumns(source);
  const [header = { line: start.line, cells: [] }, ...body] = split(text, source, start, mostRows);
  const rows: RawRow[] = [];
  const problems: RowProblem[] = [];
  const names = header.cells.map((cell) => columns.nameOf(cell));
  const isSecret = header.cells.map((cell, at) => isSecretField(names[at] ?? cell));
  // An unquoted delimiter in a secret would otherwise put its end in an ignored column, unnoticed.
  const afterSecret = names.findIndex((name, at) => !name && header.cells[at] && isSecret[at - 1]);
  for (const { line, cells, asWritten } of body) {
    const hasSpilt = cells.length > header.cells.length && Boolean(cells[afterSecret]);
    const stray = hasSpilt
      ? header.cells.length
      : cells.findIndex((cell, index) => cell && !header.cells[index]);
    if (cells[0] === '```') {
      problems.push({ line, message: 'this is a Markdown fence, not a row; remove it' });
    } else if (stray !== -1) {
      const advice = `name the column, or put quotes around a value that holds ${JSON.stringify(start.delimiter)}`;
      problems.push({ line, message: `cell ${stray + 1} has no header; ${advice}` });
    } else if (cells.length > 1 && header.cells.every((name, index) => name === cells[index])) {
      problems.push({ line, message: 'the header is repeated here' });
    } else {
      rows.push({
        line,
        cells: cells.flatMap((tidied, at) => {
          const cell = isSecret[at] ? asWritten[at] : tidied;
          return cell ? [[header.cells[at] ?? '', cell]] : [];
        }),
      });
    }
  }
  return { header, rows, problems };
}

interface Start {
  line: number;
  offset: number;
  delimiter: string;
}

/** Picks the line and delimiter that match the most known columns. */
function findHeader(text: string, source: string, columns: Columns): Start {
  const lines = text.slice(0, HEADER_SEARCH.characters).split('\n', HEADER_SEARCH.lines);
  const declared = /^"?sep=(.)/i.exec(text)?.[1];
  let best = { known: 0, index: 0, delimiter: ',' };
  for (const [index, line] of lines.entries()) {
    for (const delimiter of declared ? [declared] : DELIMITERS) {
      const names = roughCells(line, delimiter).flatMap((cell) => columns.nameOf(cell) ?? []);
      const known = new Set(names).size;
      if (known > best.known) best = { known, index, delimiter };
    }
  }
  if (best.known === 0) {
    throw new UnifiError('invalid_input', `${source} has no header row that names a column.`, {
      hint: `Begin with a row of column names, separated by commas, semicolons or tabs: ${columns.names.join(', ')}.`,
    });
  }

  // Titles are skipped, but rows that a sort has moved above the header must not be.
  const { index, delimiter } = best;
  const above = lines.slice(0, index);
  const rowLike = roughCells(lines[index] ?? '', delimiter).length > 2 ? 3 : 2;
  const misplaced = above.findIndex((line) => roughCells(line, delimiter).length >= rowLike);
  if (misplaced !== -1) {
    const message = `this looks like a row, but the header is on line ${index + 1}; move or remove it`;
    throw rowErrors(source, [{ line: misplaced + 1, message }]);
  }
  const offset = above.reduce((sum, line) => sum + line.length + 1, 0);
  return { line: index + 1, offset, delimiter };
}

/** The filled cells of one line, which need not be valid CSV: a title may hold anything. */
function roughCells(line: string, delimiter: string): string[] {
  return line
    .replace(/"[^"]*"/g, (quoted) => quoted.replaceAll(delimiter, ' '))
    .split(delimiter)
    .filter((cell) => /[^\s"]/.test(cell));
}

/**
 * Check the width first: the parser builds a whole row in memory, and millions of cells take
 * gigabytes.
 */
function widestRow(text: string, { offset, delimiter }: Start): number {
  let widest = 1;
  let cells = 1;
  let quoted = false;
  for (let at = offset; at < text.length; at++) {
    const character = text[at];
    if (character === '"') quoted = !quoted;
    else if (!quoted && character === '\n') cells = 1;
    else if (!quoted && character === delimiter) widest = Math.max(widest, ++cells);
  }
  return widest;
}

function split(text: string, source: string, start: Start, mostRows: number): ParsedLine[] {
  const found: ParsedLine[] = [];
  let previous = { lines: 0, empty_lines: 0 };
  let blankRows = 0;
  // The parser counts to a record's end, and a quoted cell may span lines.
  const firstLine = (emptyLines: number) =>
    start.line + previous.lines + emptyLines - previous.empty_lines;
  const enough = new Error('enough rows');
  try {
    parse(text.slice(start.offset), {
      delimiter: start.delimiter,
      record_delimiter: '\n',
      relax_column_count: true,
      skip_empty_lines: true,
      trim: true,
      on_record: (record, progress) => {
        const cells = record.map((cell) => unguardFormula(cell.trim()));
        const line = firstLine(progress.empty_lines);
        if (cells.some(Boolean)) found.push({ line, cells, asWritten: record });
        else if (++blankRows > MOST_BLANK_ROWS) throw tooManyRows(source, MOST_BLANK_ROWS);
        if (found.length > mostRows) throw enough;
        previous = progress;
        return null;
      },
    });
  } catch (error) {
    if (error === enough) return found;
    if (!(error instanceof CsvError)) throw error;
    // The parser's own message quotes the cell, which may be a secret.
    const message =
      error.code === 'INVALID_OPENING_QUOTE'
        ? 'a cell holds a quote; put the whole cell in quotes and double the ones inside it'
        : 'a quote is not closed at the end of its cell; double any quote inside a cell';
    throw rowErrors(source, [{ line: firstLine(Number(error.empty_lines)), message }]);
  }
  return found;
}
