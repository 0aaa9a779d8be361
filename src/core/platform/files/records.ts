import { isSecretField, secretsIn } from '../../util/redact.ts';
import { isObject, type JsonObject } from '../../util/values.ts';
import type { Settings } from '../settings/settings.ts';
import { Columns, type RawRow, shownHeader } from './columns.ts';
import { admit, formatOf } from './document.ts';
import { readList } from './list.ts';
import {
  MOST_COLUMNS,
  rowErrors,
  type RowProblem,
  tooManyColumns,
  tooManyRows,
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
  /** `ignore` still refuses a header that is a near miss of a real column. */
  extraColumns?: 'refuse' | 'keep' | 'ignore';
  /** Headers that `ignore` must refuse too, under the column that holds that information. */
  mistakenFor?: Record<string, readonly string[]>;
}

export interface FileRecord {
  line: number;
  /** By column name. A cell is text, or a map or list from JSON or YAML. Empty ones are absent. */
  values: JsonObject;
  /** The cells of other columns, by their headers as written. */
  extra: JsonObject;
}

/** Reads a list of records from CSV, JSON or YAML. One bad row refuses the whole file. */
export async function readRecords(text: string, options: RecordOptions, settings: Settings) {
  return (await readTable(text, options, settings)).records;
}

/** The records, and the headers that name none of the columns. */
export async function readTable(
  text: string,
  options: RecordOptions,
  settings: Settings,
): Promise<{ records: FileRecord[]; otherColumns: string[] }> {
  const { source, maxRows = MOST_ROWS } = options;
  const content = admit(text, source, settings);
  const format = formatOf(content, source);
  const matcher = new Matcher(options);
  const refusal = () => tooManyRows(source, maxRows, options.maxRowsSetting);

  let table;
  if (format === 'csv') {
    const { readCsv } = await import('./csv.ts');
    table = readCsv(content, source, matcher.columns, maxRows + 1);
    matcher.checkHeader(table.header.line, table.header.cells.filter(Boolean));
    const problems = matcher.problems();
    if (problems.length > 0) throw rowErrors(source, problems);
    if (table.rows.length + table.problems.length > maxRows) throw refusal();
  } else {
    table = await readList(content, source, format, settings, { most: maxRows, refusal });
  }

  const records = table.rows.flatMap((row) => matcher.toRecord(row) ?? []);
  const problems = [...table.problems, ...matcher.problems()];
  if (problems.length > 0) throw rowErrors(source, problems);
  return { records, otherColumns: [...matcher.unknown.keys()].map(shownHeader) };
}

/** Matches headers to columns, and gathers what is wrong along the way. */
class Matcher {
  readonly columns: Columns;
  /** Each header that names no column, with the line where it first appears. */
  readonly unknown = new Map<string, number>();
  readonly #problems: RowProblem[] = [];
  readonly #options: RecordOptions;
  readonly #names = new Map<string, string | undefined>();

  constructor(options: RecordOptions) {
    this.#options = options;
    this.columns = new Columns(options.columns);
  }

  problems(): RowProblem[] {
    const { extraColumns = 'refuse', mistakenFor = {} } = this.#options;
    if (extraColumns === 'keep') return this.#problems;
    const present = new Set([...this.#names.values()].filter((name) => name !== undefined));
    const mistakes = new Columns(mistakenFor);
    const refused = [...this.unknown].flatMap(([header, line]) => {
      const meant = mistakes.nameOf(header) ?? this.columns.nearMiss(header, present);
      const runsIntoValue = /:\S/.test(header);
      if (extraColumns === 'ignore' && !meant && !runsIntoValue) return [];
      return [{ line, message: this.columns.describeUnknown(header, meant) }];
    });
    return [...refused, ...this.#problems];
  }

  checkHeader(line: number, headers: string[]): void {
    const present = this.#checkRepeats(line, headers);
    for (const name of this.#options.required) {
      if (!present.has(name)) this.#problems.push({ line, message: `there is no ${name} column` });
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
      const name = this.#nameOf(line, header);
      if (!name && this.#options.extraColumns === 'ignore') continue;
      const isSecret = name !== undefined && isSecretField(name);
      const value = tidyCell(cell, isSecret);
      if (value === null || value === '') continue;
      // Line ends have been converted by now, so this secret may no longer be what was written.
      if (isSecret && typeof value === 'string' && value.includes('\n')) {
        this.#problems.push({ line, message: `${name} holds a line break; remove it` });
      }
      if (name) values[name] = value;
      else extra.push([header.normalize(), value]);
    }
    if (extra.length + Object.keys(values).length === 0) return undefined;
    for (const name of this.#options.required) {
      if (!(name in values)) this.#problems.push({ line, message: `${name} is missing` });
    }
    return { line, values, extra: Object.fromEntries(extra) };
  }

  #checkRepeats(line: number, headers: string[]): Set<string> {
    const seen = new Set<string>();
    for (const header of headers) {
      const known = this.#nameOf(line, header);
      if (!known && this.#options.extraColumns === 'ignore') continue;
      const name = known ?? header;
      if (seen.has(name)) this.#problems.push({ line, message: `column ${name} is given twice` });
      seen.add(name);
    }
    return seen;
  }

  #nameOf(line: number, header: string): string | undefined {
    if (this.#names.has(header)) return this.#names.get(header);
    if (this.#names.size >= MOST_COLUMNS) throw tooManyColumns(this.#options.source);
    const name = this.columns.nameOf(header);
    this.#names.set(header, name);
    if (!name) this.unknown.set(header, line);
    return name;
  }
}

/** A secret stays exactly as it was written. Other text is trimmed and composed. */
function tidyCell(cell: unknown, isSecret: boolean): unknown {
  if (typeof cell === 'boolean') return String(cell);
  if (isSecret) return cell;
  return composed(typeof cell === 'string' ? cell.trim() : cell);
}

/** macOS may save é as two characters, which would then never match a typed é. */
function composed(value: unknown): unknown {
  if (typeof value === 'string') {
    const normal = value.normalize();
    // A proxy's URL may hold its password.
    return normal === value || secretsIn(value).length > 0 ? value : normal;
  }
  if (Array.isArray(value)) return value.map(composed);
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key.normalize(), composed(inner)]),
  );
}
