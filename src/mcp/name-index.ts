// Finds known names in a text. A call may read 100,000 names, so they are not tried one by one.
import { redact } from '../core/util/redact.ts';

const PREFIX_LENGTH = 2;
/** A message that was cut short may hold only the start of a name. This much of one is a match. */
const LONG_NAME = 48;
const WORD_CHARACTER = /[\p{L}\p{N}_]/u;

interface NameSpan {
  start: number;
  end: number;
}

export class NameIndex {
  readonly #spellings = new Set<string>();
  readonly #lengthsByPrefix = new Map<string, Set<number>>();
  readonly #longNames = new Map<string, Set<string>>();
  readonly #included = new Set<NameIndex>();

  get isEmpty(): boolean {
    return this.#spellings.size === 0 && [...this.#included].every(({ isEmpty }) => isEmpty);
  }

  /** From now on, also finds the names that were added to `other`. */
  include(other: NameIndex): void {
    this.#included.add(other);
  }

  /** A message may hold a name trimmed, on one line, or with what looked like a secret redacted. */
  add(name: string): void {
    for (const spelling of new Set([name, name.trim(), name.replace(/\s+/g, ' '), redact(name)])) {
      if (spelling.trim() === '' || spelling.length < PREFIX_LENGTH) continue;
      const prefix = spelling.slice(0, PREFIX_LENGTH);
      const lengths = this.#lengthsByPrefix.get(prefix) ?? new Set();
      this.#lengthsByPrefix.set(prefix, lengths.add(spelling.length));
      this.#spellings.add(spelling);
      if (spelling.length <= LONG_NAME) continue;
      const start = spelling.slice(0, LONG_NAME);
      this.#longNames.set(start, (this.#longNames.get(start) ?? new Set<string>()).add(spelling));
    }
  }

  /** Overlapping names are merged, so that one name cannot leave the rest of another uncovered. */
  spansIn(text: string): NameSpan[] {
    const spans: NameSpan[] = [];
    for (let start = 0; start < text.length; start++) {
      let end = this.#endOfNameAt(text, start);
      for (const other of this.#included) end = Math.max(end, other.#endOfNameAt(text, start));
      if (end === start) continue;
      const last = spans.at(-1);
      if (last && start < last.end) last.end = Math.max(last.end, end);
      else spans.push({ start, end });
    }
    return spans;
  }

  /** Where the longest name that begins at `start` ends, or `start` if none does. */
  #endOfNameAt(text: string, start: number): number {
    const lengths = this.#lengthsByPrefix.get(text.slice(start, start + PREFIX_LENGTH));
    if (!lengths || splitsWord(text, start)) return start;
    let longest = start;
    for (const length of lengths) {
      const end = start + length;
      const fits = end > longest && end <= text.length && !splitsWord(text, end);
      if (fits && this.#spellings.has(text.slice(start, end))) longest = end;
    }
    for (const name of this.#longNames.get(text.slice(start, start + LONG_NAME)) ?? []) {
      let length = LONG_NAME;
      while (length < name.length && name[length] === text[start + length]) length++;
      longest = Math.max(longest, start + length);
    }
    return longest;
  }
}

/** A hyphen joins words too: `shop` is not a name in `shop-1`. */
function splitsWord(text: string, at: number): boolean {
  const inWord = (character = '') => character === '-' || WORD_CHARACTER.test(character);
  return inWord(text[at - 1]) && inWord(text[at]);
}
