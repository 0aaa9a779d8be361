import { toColumn } from './columns.ts';
import { formatValue, NOTHING } from './format.ts';
import { fit, GAP, type Measured } from './layout.ts';
import { paint } from './paint.ts';
import { ROWS_IN_A_PART } from './parts.ts';
import { safe } from './safe.ts';
import type { Column, Screen, Tone } from './view.ts';
import { clip, widthOf } from './width.ts';

/** cli-table3's layout is quadratic in its rows, so it is given a few at a time. */
const ROWS_PER_CHUNK = 20;
/** Even so it is too slow past this many rows, which then get one line each. */
const MOST_WRAPPED_ROWS = 2000;
/** Wrapping is quadratic too, and nobody reads more than this in one cell of a terminal. */
const LONGEST_CELL = 1000;
/** In a pipe, one huge cell overhangs its column rather than padding every other row. */
const WIDEST_PADDING = 100;
/** In a narrower column, prose breaks within its words. */
const NARROWEST_PROSE = 20;

/** UUIDs, MACs, IP addresses, fingerprints, plain numbers and times. */
const IDENTIFIER = /^[\da-f:./-]+([ T][\d:.+-]+Z?)?$/i;

interface Filled extends Measured {
  /** Index 0 is the header. Cells are made as they are needed, since a table may be very long. */
  cellAt: (index: number) => string;
  toneAt: (index: number) => Tone | undefined;
  isEmpty: boolean;
  align: 'left' | 'right';
}

/** A borderless table, with no final newline. Every cell is made safe to print. */
export async function table<Row>(
  rows: readonly Row[],
  columns: readonly (string | Column<Row>)[],
  screen: Screen,
): Promise<string> {
  return [...(await tableParts(rows, columns, screen))].join('').slice(0, -1);
}

/** The same table in parts, each of which ends with a newline. */
export async function tableParts<Row>(
  rows: readonly Row[],
  columns: readonly (string | Column<Row>)[],
  screen: Screen,
): Promise<Iterable<string>> {
  const filled = columns
    .map((column) => fill(toColumn(column), rows, screen))
    .filter(({ optional, isEmpty }) => !optional || !isEmpty);
  if (rows.length === 0 || filled.length === 0) return [];
  const count = rows.length + 1;
  if (screen.width === null) return drawLines(filled, count, screen);
  const shown = fit(filled, screen.width);
  if (rows.length > MOST_WRAPPED_ROWS) return drawLines(shown, count, screen);
  const last = filled.at(-1);
  return last && isSqueezed(last, shown)
    ? drawWithProseBelow(fit(filled.slice(0, -1), screen.width), last, count, screen)
    : drawWrapped(shown, count, screen);
}

function isSqueezed({ kind, width, cellAt }: Filled, shown: Filled[]): boolean {
  const room = shown.find((one) => one.cellAt === cellAt)?.width ?? Infinity;
  return kind === 'prose' && shown.length > 1 && room < NARROWEST_PROSE && width > 2 * room;
}

/** Prose that would get a word to a line goes under its row instead, across the screen. */
async function drawWithProseBelow(columns: Filled[], prose: Filled, count: number, screen: Screen) {
  const { default: wrap } = await import('wrap-ansi');
  const room = Math.max(1, (screen.width ?? 0) - GAP);
  const below = (index: number) => {
    const text = prose.cellAt(index);
    if (index === 0 || text === NOTHING) return '';
    const lines = wrap(text, room, { hard: true }).split('\n');
    return toPart(lines.map((line) => ' '.repeat(GAP) + paint(prose.toneAt(index), line, screen)));
  };
  const rows = await drawWrapped(columns, count, screen, 1);
  return rows.map((row, index) => row + below(index));
}

/** A place such as `harbour-dental/Default` is broken after a slash rather than within a name. */
function breakAtSlashes(text: string, width: number): string {
  return text.replace(/\S+/g, (word) =>
    widthOf(word) > width ? word.replace(/\/(?=[^/]*$)/, '/\n') : word,
  );
}

function fill<Row>(column: Column<Row>, rows: readonly Row[], screen: Screen): Filled {
  const header = safe(column.header);
  const cellOf = (row: Row) => {
    const text = safe(formatValue(column.value(row)));
    const tooLong = screen.width !== null && text.length > LONGEST_CELL;
    return tooLong ? `${text.slice(0, LONGEST_CELL)}…` : text;
  };
  const kind = rows.every((row) => IDENTIFIER.test(cellOf(row))) ? 'id' : 'text';
  return {
    cellAt: (index) => (index === 0 ? header : cellOf(rows[index - 1] as Row)),
    width: rows.reduce(
      (widest, row) => Math.max(widest, widthOf(cellOf(row))),
      widthOf(header) || 1,
    ),
    kind: column.wrap ? 'prose' : kind,
    optional: column.optional ?? false,
    isEmpty: rows.every((row) => cellOf(row) === NOTHING),
    align: column.align ?? 'left',
    toneAt: (index) => (index === 0 ? 'dim' : column.tone?.(rows[index - 1] as Row)),
  };
}

const toPart = (lines: string[]) => lines.map((line) => `${line.trimEnd()}\n`).join('');

function* drawLines(columns: Filled[], count: number, screen: Screen): Generator<string> {
  const drawCell = ({ cellAt, width, align, toneAt }: Filled, index: number) => {
    const whole = cellAt(index);
    const text = screen.width === null ? whole : clip(whole, width);
    const room = screen.width === null ? Math.min(width, WIDEST_PADDING) : width;
    const padding = ' '.repeat(Math.max(0, room - widthOf(text)));
    const painted = paint(toneAt(index), text, screen);
    return align === 'right' ? padding + painted : painted + padding;
  };
  const drawLine = (index: number) =>
    columns.map((column) => drawCell(column, index)).join(' '.repeat(GAP));
  for (let first = 0; first < count; first += ROWS_IN_A_PART) {
    const length = Math.min(ROWS_IN_A_PART, count - first);
    yield toPart(Array.from({ length }, (_, offset) => drawLine(first + offset)));
  }
}

const BORDERS = ['top', 'bottom'].flatMap((edge) => [
  edge,
  `${edge}-left`,
  `${edge}-mid`,
  `${edge}-right`,
]);
const RULES = ['left', 'left-mid', 'mid', 'mid-mid', 'right', 'right-mid'];

async function drawWrapped(
  columns: Filled[],
  count: number,
  screen: Screen,
  rowsPerChunk = ROWS_PER_CHUNK,
): Promise<string[]> {
  const [{ default: Table }, { default: wrap }] = await Promise.all([
    import('cli-table3'),
    import('wrap-ansi'),
  ]);
  const drawCell = ({ cellAt, width, kind, toneAt }: Filled, index: number) => {
    const text = cellAt(index);
    const wraps = kind === 'prose' && index > 0 && widthOf(text) > width;
    return (wraps ? wrap(breakAtSlashes(text, width), width, { hard: true }).split('\n') : [text])
      .map((line) => paint(toneAt(index), clip(line, width), screen))
      .join('\n');
  };
  const chunks: string[] = [];
  for (let first = 0; first < count; first += rowsPerChunk) {
    const chunk = new Table({
      chars: {
        ...Object.fromEntries([...BORDERS, ...RULES].map((name) => [name, ''])),
        middle: ' '.repeat(GAP),
      },
      style: { 'padding-left': 0, 'padding-right': 0, head: [], border: [], compact: true },
      colWidths: columns.map(({ width }) => width),
      colAligns: columns.map(({ align }) => align),
    });
    for (let index = first; index < Math.min(count, first + rowsPerChunk); index++) {
      chunk.push(columns.map((column) => drawCell(column, index)));
    }
    chunks.push(chunk.toString());
  }
  return chunks.map((chunk) => toPart(chunk.split('\n')));
}
