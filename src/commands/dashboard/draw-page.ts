// The whole screen: a heading, the panels, more about the row under the cursor, and the keys.
import wrap from 'wrap-ansi';
import { withFlag } from '../../cli/fleet-flag.ts';
import { safe } from '../../cli/render/safe.ts';
import { sum } from '../../core/util/sum.ts';
import { drawPanel, linesWanted } from './draw-panel.ts';
import type { PageState } from './page-state.ts';
import type { PanelState } from './panel-state.ts';
import { type Area, drawEnds, drawLine, type Span, widthOfSpans } from './spans.ts';

const TWO_COLUMNS_FROM = 160;
const MAIN_COLUMN_SHARE = 0.6;
const COLUMN_GAP = '  ';
const FEWEST_DETAIL_LINES = 2;
/** The panel with the cursor gets this many lines for each that another gets. */
const FOCUS_WEIGHT = 2;

export interface Scene {
  page: PageState;
  /** The titles of the pages that led here, and this one's. */
  trail: string[];
  /** The server's URL, or null on this machine. */
  server: string | null;
  /** `demo` or `local`, if that flag was given. */
  placeFlag: string | undefined;
  /** A warning from a tool. */
  notice: string | undefined;
}

type PageArea = Area & { height: number };

export function drawPage(scene: Scene, area: PageArea): string[] {
  const footer = [...drawDetail(scene, area), drawKeys(scene, area)];
  const height = Math.max(0, area.height - 1 - footer.length);
  const lines = [drawHeading(scene, area), ...drawBody(scene.page, { ...area, height }), ...footer];
  return lines.slice(0, area.height);
}

function drawHeading({ page, trail, server, placeFlag }: Scene, area: Area): string {
  const clock = new Date().toTimeString().slice(0, 8);
  const source = [server ?? placeFlag, clock].filter(Boolean).join('  ');
  // The filter goes at the end that is never cut.
  const right: Span = page.filter
    ? { text: ` Filter: ${page.filter}_ `, tone: 'warn', inverse: true }
    : { text: ` ${source}`, tone: 'dim' };
  const name: Span = { text: area.colour ? ' unifi ' : 'unifi:', tone: 'bold', inverse: true };
  return drawEnds([name, { text: ` ${trail.join(' › ')}`, tone: 'bold' }], [right], area);
}

/** One column cuts off less text, so a wide screen has two only when one would be crowded. */
function drawBody({ panels, focused }: PageState, area: PageArea): string[] {
  const asides = panels.filter(({ panel }) => panel.aside);
  // Unfiltered, so that typing does not move the panels.
  const rows = sum(panels.map(({ reading }) => reading?.rows.length ?? 0));
  const isCrowded = rows + panels.length > area.height;
  if (area.width < TWO_COLUMNS_FROM || asides.length === 0 || !isCrowded) {
    return drawStack(panels, focused, area);
  }
  const width = Math.round(area.width * MAIN_COLUMN_SHARE);
  const mains = panels.filter(({ panel }) => !panel.aside);
  const right = drawStack(asides, focused, {
    ...area,
    width: area.width - width - COLUMN_GAP.length,
  });
  return drawStack(mains, focused, { ...area, width }).map(
    (line, index) => line + COLUMN_GAP + (right[index] ?? ''),
  );
}

/** Exactly `area.height` lines. Spare lines go between the panels, and then below them. */
function drawStack(panels: PanelState[], focused: PanelState, area: PageArea): string[] {
  const shares = shareLines(panels, focused, area.height);
  const blank = drawLine([], area);
  const hasGaps = area.height - sum(shares.map(({ height }) => height)) >= panels.length - 1;
  const lines = shares.flatMap(({ state, height }) => [
    ...drawPanel(state, { ...area, height, hasFocus: state === focused }),
    ...(hasGaps ? [blank] : []),
  ]);
  return Array.from({ length: area.height }, (_, index) => lines[index] ?? blank);
}

/** Each line goes to the panel that has the fewest for its weight and still wants more. */
function shareLines(panels: PanelState[], focused: PanelState, lines: number) {
  const shares = panels.map((state) => ({ state, wanted: linesWanted(state), height: 0 }));
  const served = ({ state, height }: (typeof shares)[number]) =>
    height / (state === focused ? FOCUS_WEIGHT : 1);
  for (let left = lines; left > 0; left--) {
    const [neediest] = shares
      .filter(({ height, wanted }) => height < wanted)
      .sort((one, other) => served(one) - served(other));
    if (neediest) neediest.height++;
  }
  return shares;
}

function drawDetail({ page, notice, placeFlag }: Scene, area: PageArea): string[] {
  const { panel, selected, failure, reading } = page.focused;
  const about = selected === undefined ? [] : (panel.describe?.(selected) ?? []);
  const problem = failure ?? reading?.warning;
  const paragraphs = [notice && `Warning: ${notice}`, ...about, about.length === 0 && problem];
  const lines = paragraphs.flatMap((text) => {
    if (!text) return [];
    const shown = safe(placeFlag ? withFlag(text, placeFlag) : text);
    return wrap(shown, area.width, { hard: true }).split('\n');
  });
  const most = Math.floor(area.height / 3);
  const length = Math.min(most, Math.max(FEWEST_DETAIL_LINES, lines.length));
  const rule = drawEnds([], [], area, '─');
  return [rule, ...Array.from({ length }, (_, at) => drawLine([{ text: lines[at] ?? '' }], area))];
}

/** Lists the keys that would do something now. The last ones are left out if they do not fit. */
function drawKeys({ page, trail }: Scene, area: Area): string {
  const hint = (key: string, label: string): Span[] => [
    { text: key, tone: 'bold' },
    { text: ` ${label}  `, tone: 'dim' },
  ];
  const quit = hint('^Q', 'quit');
  const hints = [
    page.filter ? hint('Esc', 'clear') : trail.length > 1 && hint('Esc', 'back'),
    page.next && hint('Enter', 'open'),
    ...page.actions.map(({ key, label }) => hint(`^${key}`, label)),
    page.panels.length > 1 && hint('Tab', 'panel'),
    hint('Type', 'to filter'),
    hint('^L', 'refresh'),
  ].filter((spans) => Array.isArray(spans));
  while (hints.length > 0 && widthOfSpans([...hints.flat(), ...quit]) > area.width) hints.pop();
  return drawLine([...hints.flat(), ...quit], area);
}
