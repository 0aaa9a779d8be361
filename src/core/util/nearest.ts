import { distance } from 'fastest-levenshtein';
import { cleanName, withoutInvisible } from './untrusted-text.ts';

// Unicode does not treat these as a letter and an accent, but people who type them do.
const PLAIN_LETTERS: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ð: 'd',
  þ: 'th',
  ı: 'i',
};

/** A text without case, accents or invisible characters: `Café Müller` gives `cafe muller`. */
export function fold(text: string): string {
  if (/^[ -~]*$/.test(text)) return text.toLowerCase();
  return withoutInvisible(text)
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, '')
    .replace(/[ßæœøłđðþı]/g, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .normalize('NFC');
}

/** The form in which names are compared, so that the cleaned name that a model saw still matches. */
export const nameKey = (name: string) => fold(cleanName(name));

/** The candidates that someone who typed `wanted` may have meant, likeliest first. */
export function nearest(wanted: string, candidates: readonly string[], most = 5): string[] {
  const typed = fold(wanted.trim());
  if (!typed) return [];
  return [...new Set(candidates)]
    .map((candidate) => ({ candidate, cost: costOf(typed, fold(candidate)) }))
    .filter(({ cost }) => cost < Infinity)
    .sort((a, b) => a.cost - b.cost)
    .slice(0, most)
    .map(({ candidate }) => candidate);
}

/** The edit distance. A substring of the candidate ranks between one edit and two. */
function costOf(typed: string, candidate: string): number {
  const gap = Math.abs(typed.length - candidate.length);
  if (candidate.includes(typed)) return (2 * gap) / (gap + 1);
  const allowed = typed.length < 3 ? 1 : Math.max(2, Math.floor(typed.length / 3));
  const edits = gap > allowed ? Infinity : distance(typed, candidate);
  if (edits <= allowed) return edits;
  return candidate.length >= 3 && typed.includes(candidate) ? gap : Infinity;
}
