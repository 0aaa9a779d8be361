import type { Screen } from './view.ts';

const CODES = {
  good: [32, 39],
  warn: [33, 39],
  bad: [31, 39],
  dim: [2, 22],
  bold: [1, 22],
  inverse: [7, 27],
} as const;

export function paint(tone: keyof typeof CODES | undefined, text: string, screen: Screen): string {
  if (!tone || !screen.colour || text === '') return text;
  const [on, off] = CODES[tone];
  return `\u001b[${on}m${text}\u001b[${off}m`;
}
