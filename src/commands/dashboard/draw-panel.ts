// One panel: a title with the age of its data, then only the rows that are in view.
import { formatAge, formatValue, NOTHING } from '../../cli/render/format.ts';
import { fit, GAP } from '../../cli/render/layout.ts';
import { safe } from '../../cli/render/safe.ts';
import { clip, widthOf } from '../../cli/render/width.ts';
import type { PanelState } from './panel-state.ts';
import { type Area, drawEnds, drawLine, type Span } from './spans.ts';

/** The cursor is a character as well as a highlight, so that it shows without colour. */
const CURSOR = '> ';
const MARGIN = ' '.repeat(CURSOR.length);
/** Columns are sized to this many rows besides those in view, so that scrolling seldom moves them. */
const MEASURED_ROWS = 40;
/** A quicker refresh is not worth mentioning. */
const SLOW_MS = 2000;
/** In fewer lines than this, a row is worth more than the header. */
const LINES_FOR_HEADER = 4;

interface PanelArea extends Area {
  height: number;
  hasFocus: boolean;
}

/** The lines that would show the whole panel. */
export function linesWanted(state: PanelState): number {
  const { rows, panel } = state;
  const header = panel.hasHeader && rows.length > 0 ? 1 : 0;
  return 1 + (noticeOf(state) ? 1 : 0) + header + rows.length;
}

/** Exactly `area.height` lines. */
export function drawPanel(state: PanelState, area: PanelArea): string[] {
  const notice = noticeOf(state);
  const notices = notice ? [drawLine([{ text: MARGIN }, notice], area)] : [];
  const room = Math.max(0, area.height - 1 - notices.length);
  const hasHeader =
    state.panel.hasHeader === true && (room >= LINES_FOR_HEADER || room > state.rows.length);
  const height = Math.max(0, room - Number(hasHeader));
  const first = state.scrollInto(height);
  const visible = state.rows.slice(first, first + height);
  const lines = [
    drawTitle(state, area, first, visible.length),
    ...notices,
    ...(visible.length > 0 ? drawRows(state, area, { first, visible, hasHeader }) : []),
  ];
  return Array.from({ length: area.height }, (_, index) => lines[index] ?? drawLine([], area));
}

function noticeOf({ failure, reading }: PanelState): Span | undefined {
  if (failure) return { text: `! ${failure}`, tone: 'bad' };
  return reading?.warning ? { text: `! ${reading.warning}`, tone: 'warn' } : undefined;
}

function drawTitle(state: PanelState, area: PanelArea, first: number, shown: number): string {
  const { panel, rows } = state;
  const rule = area.hasFocus ? '━' : '─';
  const left: Span[] = [
    { text: rule, tone: 'dim' },
    { text: ` ${panel.title} `, tone: 'bold' },
    ...countsOf(state, area),
  ];
  const range =
    shown === 0 ? `${rows.length} hidden` : `${first + 1}-${first + shown}/${rows.length}`;
  const position: Span[] = shown < rows.length ? [{ text: ` ${range} ·`, tone: 'dim' }] : [];
  const { text, tone } = ageOf(state);
  return drawEnds(left, [...position, { text: ` ${text}`, tone }], area, rule);
}

function countsOf({ panel, reading, rows }: PanelState, { colour }: Area): Span[] {
  if (!reading) return [];
  const total = reading.rows.length;
  if (total === 0) return [{ text: `${panel.empty} `, tone: 'dim' }];
  if (rows.length < total) return [{ text: `${rows.length} of ${total} match `, tone: 'dim' }];
  return (reading.badges ?? []).flatMap(({ text, tone }): Span[] => [
    { text: colour ? ` ${text} ` : `[${text}]`, tone, inverse: true },
    { text: ' ' },
  ]);
}

/** The age counts from when the controllers were asked, so it includes that of the snapshots. */
function ageOf({ reading, failure, busySince }: PanelState): Span {
  if (!reading)
    return failure ? { text: 'no data', tone: 'bad' } : { text: 'reading…', tone: 'dim' };
  const { at, snapshots } = reading;
  if (snapshots?.ageSeconds === null) return { text: 'no snapshots yet', tone: 'warn' };
  const age = `${formatAge((Date.now() - at) / 1000 + (snapshots?.ageSeconds ?? 0))} old`;
  const text = snapshots ? `snapshots ${age}` : age;
  const isSlow = busySince !== undefined && Date.now() - busySince > SLOW_MS;
  const activity = isSlow ? 'refreshing, ' : '';
  if (failure ?? snapshots?.stale) return { text: `${activity}STALE, ${text}`, tone: 'bad' };
  return { text: `${activity}${text}`, tone: isSlow ? 'warn' : 'dim' };
}

function drawRows(
  state: PanelState,
  area: PanelArea,
  { first, visible, hasHeader }: { first: number; visible: unknown[]; hasHeader: boolean },
): string[] {
  const columns = fitColumns(state, visible, area.width - MARGIN.length);
  const padded = (text: string, { width, align }: (typeof columns)[number]) => {
    const shown = clip(text, width);
    const padding = ' '.repeat(Math.max(0, width - widthOf(shown)));
    return align === 'right' ? padding + shown : shown + padding;
  };
  const gap = ' '.repeat(GAP);
  const lines = visible.map((row, offset) => {
    const cells = columns.map((column, index) => ({
      text: (index > 0 ? gap : '') + padded(column.cellOf(row), column),
      // Green must not vouch for a state that could not be refreshed.
      tone: state.failure ? 'dim' : column.tone?.(row),
    }));
    if (!area.hasFocus || first + offset !== state.cursor) {
      return drawLine([{ text: MARGIN }, ...cells], area);
    }
    const text = drawLine([{ text: CURSOR }, ...cells], { ...area, colour: false });
    return drawLine([{ text, inverse: true }], area);
  });
  const header = MARGIN + columns.map((column) => padded(column.header, column)).join(gap);
  return hasHeader ? [drawLine([{ text: header, tone: 'dim' }], area), ...lines] : lines;
}

function fitColumns({ panel, columns, rows }: PanelState, visible: unknown[], width: number) {
  const sample = [...new Set([...rows.slice(0, MEASURED_ROWS), ...visible])];
  const measured = columns.flatMap((column) => {
    const cellOf = (row: unknown) => {
      const value = column.value(row);
      return value === '' ? '' : safe(formatValue(value));
    };
    const cells = sample.map(cellOf);
    const optional = column.optional ?? false;
    if (optional && cells.every((cell) => cell === NOTHING || cell === '')) return [];
    const widest = Math.max(panel.hasHeader ? column.header.length : 1, ...cells.map(widthOf));
    const kind = column.wrap ? ('prose' as const) : ('text' as const);
    return { ...column, cellOf, optional, kind, width: widest };
  });
  return fit(measured, Math.max(1, width));
}
