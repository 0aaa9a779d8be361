// cli-table3 measures with the same major version of string-width; another would disagree with it.
import stringWidth from 'string-width';

const ONE_CELL_EACH = /^[\x20-\x7e\xa0-\u024f]*$/;
let graphemes: Intl.Segmenter | undefined;

/** The terminal cells that a text takes up. */
export function widthOf(text: string): number {
  return ONE_CELL_EACH.test(text) ? text.length : stringWidth(text);
}

/** Cuts a text to a width, between whole characters, and marks the cut. */
export function clip(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  if (ONE_CELL_EACH.test(text)) return `${text.slice(0, Math.max(0, width - 1))}…`;
  let kept = '';
  let used = 0;
  for (const { segment } of (graphemes ??= new Intl.Segmenter()).segment(text)) {
    used += widthOf(segment);
    if (used >= width) break;
    kept += segment;
  }
  return `${kept}…`;
}
