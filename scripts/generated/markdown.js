export const NOTICE = '<!-- Written by `npm run generate`. Change the source, not this file. -->';

/** Keeps a description's own punctuation from being read as Markdown. */
export function prose(text) {
  return text
    .split(/(`[^`]*`)/)
    .map((part, index) => (index % 2 ? part : part.replace(/[*<[]/g, '\\$&')))
    .join('');
}

export function table(headers, rows) {
  const line = (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [headers, headers.map(() => '---'), ...rows].map(line).join('\n');
}

export function page(...blocks) {
  return `${blocks.flat(Infinity).filter(Boolean).join('\n\n')}\n`;
}
