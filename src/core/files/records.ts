import { isSecretField } from '../redact.ts';
import type { Settings } from '../settings/settings.ts';
import { isObject, type JsonObject } from '../values.ts';
import { Columns, type RawRow } from './columns.ts';
import { admit, formatOf } from './document.ts';
import { countItems, readList } from './list.ts';
import {
  MOST_COLUMNS,
  rowErrors,
  tooManyColumns,
  tooManyRows,
  type RowProblem,
} from './row-errors.ts';

export { rowErrors, type RowProblem };

const MOST_ROWS = 250_000;

export interface RecordOptions {
  /** The file's name, for messages and for its extension. */
  source: string;
  /** Each column's name, with its other spellings. Case, spacing and accents need no listing. */
  columns: Record<string, readonly string[]>;
  /** The columns that every row must fill. */
  required: readonly string[];
  maxRows?: number;
  /** The setting that raises `maxRows`, for the refusal to name. */
  maxRowsSetting?: string;
  extraColumns?: 'refuse' | 'keep';
}

export interface FileRecord {
  line: number;
  /** By column name. A cell is text, or a map or list from JSON or YAML. Empty ones are absent. */
  values: JsonObject;
  /** The cells of other columns, by their headers as written. */
  extra: JsonObject;
}

/** Reads a list of records from CSV, JSON or YAML. One bad row refuses the whole file. */
export async function readRecords(
  text: string,
  options: RecordOptions,
  settings: Settings,
): Promise<FileRecord[]> {
  const { source, maxRows = MOST_ROWS } = options;
  const content = admit(text, source, settings);
  const format = formatOf(content, source);
  const matcher = new Matcher(options);

  if (format !== 'csv' && countItems(content, format) > maxRows) {
    throw tooManyRows(source, maxRows, options.maxRowsSetting);
  }

  let table;
  if (format === 'csv') {
    const { readCsv } = await import('./csv.ts');
    table = readCsv(content, source, matcher.columns, maxRows + 1);
    matcher.checkHeader(table.header.line, table.header.cells.filter(Boolean));
    if (matcher.problems.length > 0) throw rowErrors(source, matcher.problems);
  } else {
    table = await readList(content, source, format, settings, maxRows + 1);
  }
  if (table.rows.length + table.problems.length > maxRows) {
    throw tooManyRows(source, maxRows, options.maxRowsSetting);
  }

  const records = table.rows.flatMap((row) => matcher.toRecord(row) ?? []);
  const problems = [...table.problems, ...matcher.problems];
  if (problems.length > 0) throw rowErrors(source, problems);
  return records;
}

/** Matches headers to columns, and gathers what is wrong along the way. */
class Matcher {
  readonly columns: Columns;
  readonly problems: RowProblem[] = [];
  readonly #options: RecordOptions;
  readonly #names = new Map<string, string | undefined>();

  constructor(options: RecordOptions) {
    this.#options = options;
    this.columns = new Columns(options.columns);
  }

  checkHeader(line: number, headers: string[]): void {
    const present = this.#checkRepeats(line, headers);
    for (const name of this.#options.required) {
      if (!present.has(name)) this.problems.push({ line, message: `there is no ${name} column` });
    }
  }

  toRecord({ line, cells }: RawRow): FileRecord | undefined {
    this.#checkRepeats(
      line,
      cells.map(([header]) => header),
    );
    const values: JsonObject = {};
    const extra: RawRow['cells'] = [];
    for (const [header, cell] of cells) {
      if (cell === null || (typeof cell === 'string' && cell.trim() === '')) continue;
      const name = this.#nameOf(line, header);
      if (typeof cell === 'number' && Math.abs(cell) > Number.MAX_SAFE_INTEGER) {
        const message = `${name ?? header} has too many digits for a number; put it in quotes`;
        this.problems.push({ line, message });
      }
      const value = tidyCell(cell, name ?? header);
      if (name) values[name] = value;
      else extra.push([header.normalize(), value]);
    }
    if (extra.length + Object.keys(values).length === 0) return undefined;
    for (const name of this.#options.required) {
      if (!(name in values)) this.problems.push({ line, message: `${name} is missing` });
    }
    return { line, values, extra: Object.fromEntries(extra) };
  }

  #checkRepeats(line: number, headers: string[]): Set<string> {
    const seen = new Set<string>();
    for (const header of headers) {
      const name = this.#nameOf(line, header) ?? header;
      if (seen.has(name)) this.problems.push({ line, message: `column ${name} is given twice` });
      seen.add(name);
    }
    return seen;
  }

  /** An unknown header is reported once, where it first appears. */
  #nameOf(line: number, header: string): string | undefined {
    if (this.#names.has(header)) return this.#names.get(header);
    if (this.#names.size >= MOST_COLUMNS) throw tooManyColumns(this.#options.source);
    const name = this.columns.nameOf(header);
    this.#names.set(header, name);
    if (!name && this.#options.extraColumns !== 'keep') {
      this.problems.push({ line, message: this.columns.describeUnknown(header) });
    }
    return name;
  }
}

/** Padding is dropped, except from a secret that JSON or YAML has quoted with it. */
function tidyCell(cell: unknown, column: string): unknown {
  if (typeof cell === 'number' || typeof cell === 'boolean') return String(cell);
  return composed(typeof cell === 'string' && !isSecretField(column) ? cell.trim() : cell);
}

/** macOS may save é as two characters, which would then never match a typed é. */
function composed(value: unknown): unknown {
  if (typeof value === 'string') return value.normalize();
  if (Array.isArray(value)) return value.map(composed);
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key.normalize(), composed(inner)]),
  );
}
