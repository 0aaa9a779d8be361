// Every character that the dashboard draws passes through `drawLine`, which makes it safe to print.
import { paint } from '../../cli/render/paint.ts';
import { safe } from '../../cli/render/safe.ts';
import type { Tone } from '../../cli/render/view.ts';
import { clip, widthOf } from '../../cli/render/width.ts';

export interface Span {
  text: string;
  tone?: Tone | 'bold' | undefined;
  inverse?: boolean | undefined;
}

export interface Area {
  width: number;
  colour: boolean;
}

export const widthOfSpans = (spans: Span[]) =>
  spans.reduce((total, { text }) => total + widthOf(safe(text)), 0);

/** Exactly `width` cells: cut, or padded with spaces. */
export function drawLine(spans: Span[], area: Area): string {
  let line = '';
  let room = area.width;
  for (const { text, tone, inverse } of spans) {
    if (room <= 0) break;
    const shown = clip(safe(text), room);
    const painted = paint(tone, shown, area);
    line += inverse ? paint('inverse', painted, area) : painted;
    room -= widthOf(shown);
  }
  return line + ' '.repeat(Math.max(0, room));
}

/** `left` and `right` at the two ends of a line. Where both do not fit, `left` is cut. */
export function drawEnds(left: Span[], right: Span[], area: Area, filler = ' '): string {
  const rightWidth = Math.min(area.width, widthOfSpans(right));
  const gap = Math.max(0, area.width - rightWidth - widthOfSpans(left));
  const filled: Span[] = [...left, { text: filler.repeat(gap), tone: 'dim' }];
  return (
    drawLine(filled, { ...area, width: area.width - rightWidth }) +
    drawLine(right, { ...area, width: rightWidth })
  );
}
