// Draws the screen of an xterm.js terminal as an SVG picture.
import escape from 'escape-html';

const CELL = { width: 8.4, height: 19 };
const PADDING = 14;
const BACKGROUND = '#14181f';
const FOREGROUND = '#d9dee7';
const DIM = '#848d9c';
/** By ANSI colour number. */
const PALETTE = { 1: '#ff6b66', 2: '#5fd08a', 3: '#f2c14e' };
const FONT = "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace";
/** Fonts leave gaps between these, so they are drawn as bars: `[height, opacity]`. */
const BARS = { '─': [1, 0.6], '━': [2, 1], '█': [11, 1], '░': [11, 0.25] };

const round = (number) => Number(number.toFixed(1));

export function terminalSvg({ buffer, cols, rows }, description) {
  const width = round(cols * CELL.width + 2 * PADDING);
  const height = rows * CELL.height + 2 * PADDING;
  const shapes = Array.from({ length: rows }, (_, row) =>
    runsOf(buffer.active.getLine(row), cols)
      .map((run) => drawRun(run, PADDING + row * CELL.height))
      .join(''),
  );
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img" font-family="${FONT}" font-size="14">`,
    `<title>${escape(description)}</title>`,
    `<rect width="100%" height="100%" rx="8" fill="${BACKGROUND}"/>`,
    ...shapes.filter(Boolean),
    '</svg>\n',
  ].join('\n');
}

/** Neighbouring cells of one style. */
function runsOf(line, columns) {
  const runs = [];
  for (let column = 0; column < columns; column++) {
    const cell = line.getCell(column);
    const text = cell.getChars() || ' ';
    const style = {
      colour: cell.isDim() ? DIM : (PALETTE[cell.getFgColor()] ?? FOREGROUND),
      isBold: Boolean(cell.isBold()),
      isInverse: Boolean(cell.isInverse()),
      bar: BARS[text],
    };
    const last = runs.at(-1);
    if (JSON.stringify(last?.style) === JSON.stringify(style)) last.text += text;
    else runs.push({ column, text, style });
  }
  return runs;
}

function drawRun({ column, text, style: { colour, isBold, isInverse, bar } }, top) {
  const x = (offset) => round(PADDING + (column + offset) * CELL.width);
  const box = (height, opacity) =>
    `<rect x="${x(0)}" y="${top + (CELL.height - height) / 2}" width="${round(text.length * CELL.width)}" height="${height}" fill="${colour}" opacity="${opacity}"/>`;
  if (bar) return box(...bar);
  const paint = `fill="${isInverse ? BACKGROUND : colour}"${isBold ? ' font-weight="bold"' : ''}`;
  // Each phrase has its own place and length, so the columns line up in any font.
  const phrases = [...text.matchAll(/\S+( \S+)*/g)].map(
    ({ 0: phrase, index }) =>
      `<text x="${x(index)}" y="${top + 14}" textLength="${round(phrase.length * CELL.width)}" ${paint}>${escape(phrase)}</text>`,
  );
  return (isInverse ? box(CELL.height - 1, 1) : '') + phrases.join('');
}
