// `--sort`, for any list and in any format.
import type { ToolEntry } from '../core/tool/entry.ts';
import { invalid } from '../core/util/errors.ts';
import { rowsOf, valueAt } from '../core/util/fields.ts';
import { choiceSpelled } from '../core/util/spelling.ts';
import type { JsonObject } from '../core/util/values.ts';
import type { Invocation } from './invoke.ts';
import { columnsOf } from './render/columns.ts';
import { formatValue, NOTHING } from './render/format.ts';
import { isIsoTime } from './render/time.ts';
import type { Column } from './render/view.ts';

type SortValue = number | string | undefined;

/** The units in which cells show amounts, so that "2 d" sorts after "3 h". */
const SCALES = new Map([
  ...Object.entries({ ms: 0.001, s: 1, min: 60, h: 3600, d: 86_400 }),
  ...Object.entries({ 'kbit/s': 1e3, 'Mbit/s': 1e6, 'Gbit/s': 1e9 }),
  ...Object.entries({ kbps: 1e3, Mbps: 1e6, Gbps: 1e9 }),
  ...['B', 'KB', 'MB', 'GB', 'TB', 'PB'].map((unit, power) => [unit, 1024 ** power] as const),
  ...['%', 'dBm', 'MHz', 'GHz'].map((unit) => [unit, 1] as const),
]);
const AMOUNT = /(-?\d+(?:\.\d+)?) ?([a-z/%]+) ?/giy;

/** Digits compare as numbers, which orders addresses, versions and "AP 2" before "AP 10". */
const collator = new Intl.Collator('en', { numeric: true });

/** The same invocation, with its rows in the order of `--sort`. */
export function sorting(invocation: Invocation, { inputSchema }: ToolEntry): Invocation {
  const { input, flags, view = {}, finish } = invocation;
  const order = String(flags.sort);
  // The first ten by CPU are not among the first ten, so fetch every row and cut afterwards.
  const { limit, offset, ...unlimited } = input;
  const [first, most] = [Number(offset ?? 0), Number(limit ?? Infinity)];
  // The tool refuses a bad limit or offset in its own words.
  const isValid = Number.isInteger(first) && first >= 0 && most > 0 && most === Math.floor(most);
  const { offset: paging, limit: limiting } = inputSchema.properties;
  const cutsHere = isValid && paging !== undefined && limiting?.default === undefined;
  const { rows: reshape } = view;
  return {
    ...invocation,
    input: cutsHere ? unlimited : input,
    view: reshape
      ? { ...view, rows: (result) => sortRows(reshape(result), order, columnsOf(view, [], result)) }
      : view,
    async finish(given, ...rest) {
      const result = (await finish?.(given, ...rest)) ?? given;
      const rows = rowsOf(result);
      const showsOwnRows =
        !reshape || flags.json === true || Boolean(flags.fields) || isForScript(flags.output);
      if (!rows || !showsOwnRows) return result;
      const sorted = sortRows(rows, order, columnsOf(reshape ? {} : view, rows, result));
      if (!cutsHere || (limit ?? offset) === undefined) return { ...result, data: sorted };
      const data = sorted.slice(first, first + most);
      const window = { offset: first, limit: limit === undefined ? null : most };
      return { ...result, ...window, count: data.length, totalCount: rows.length, data };
    },
  };
}

const isForScript = (output: unknown) => output !== undefined && output !== 'table';

export function sortRows(rows: JsonObject[], order: string, columns: Column[]): JsonObject[] {
  if (rows.length === 0) return rows;
  const keys = order.split(',').map((term) => {
    const [, minus, name = '', direction] = /^(-)?(.*?)(?::(asc|desc))?$/is.exec(term.trim()) ?? [];
    const read = readerOf(name, rows, columns);
    const sign = minus || direction?.toLowerCase() === 'desc' ? -1 : 1;
    return { sign, values: rows.map((row) => sortValueOf(read(row))) };
  });
  const byKeys = (one: number, other: number) =>
    keys.reduce((found, { sign, values }) => found || compare(values[one], values[other], sign), 0);
  return rows
    .map((row, index) => ({ row, index }))
    .sort((one, other) => byKeys(one.index, other.index))
    .map(({ row }) => row);
}

/** A column wins over a field of the same name, so that the table looks sorted. */
function readerOf(name: string, rows: JsonObject[], columns: Column[]): Column['value'] {
  const headers = columns.map(({ header }) => header);
  const header = choiceSpelled(name, headers);
  const column = columns.find((one) => one.header === header);
  if (column) return column.value;
  const fields = new Set<string>();
  for (const row of rows) for (const field of Object.keys(row)) fields.add(field);
  const path = choiceSpelled(name, [...fields]) ?? name;
  if (rows.some((row) => valueAt(row, path) !== undefined)) return (row) => valueAt(row, path);
  const typed = headers.map((one) => one.toLowerCase().replaceAll(' ', '-'));
  throw invalid(
    `There is no column or field "${name}" to sort by.`,
    `The columns are: ${typed.join(', ')}.\nThe fields are: ${[...fields].join(', ')}.`,
  );
}

function sortValueOf(value: unknown): SortValue {
  if (typeof value === 'number') return value;
  if (isIsoTime(value)) return Date.parse(value);
  const text = formatValue(value);
  return text === NOTHING ? undefined : (amountIn(text) ?? text);
}

/** "2 h 5 min so far" is 7,500. Undefined for text that does not start with an amount. */
function amountIn(text: string): number | undefined {
  let total: number | undefined;
  for (const [, amount, unit = ''] of text.matchAll(AMOUNT)) {
    const scale = SCALES.get(unit);
    if (scale === undefined) break;
    total = (total ?? 0) + Number(amount) * scale;
  }
  return total;
}

/** In either direction, words such as "offline" follow the numbers, and empty cells come last. */
function compare(one: SortValue, other: SortValue, sign: number): number {
  if (one === undefined || other === undefined) {
    return Number(one === undefined) - Number(other === undefined);
  }
  if (typeof one === 'number' && typeof other === 'number') return sign * (one - other);
  if (typeof one === 'string' && typeof other === 'string') {
    return sign * collator.compare(one, other);
  }
  return typeof one === 'number' ? -1 : 1;
}
