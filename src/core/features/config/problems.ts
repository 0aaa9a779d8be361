// Collects the faults in configuration files, so that they are reported all at once.
import { UnifiError } from '../../util/errors.ts';
import { nearest } from '../../util/nearest.ts';

const MOST_LISTED = 50;

export class ConfigProblems {
  /** A set, since every site that a file selects meets the same fault. */
  readonly #found = new Set<string>();

  /** `source` is `file:line`. */
  add(source: string, message: string): void {
    this.addSentences([`${source}: ${message}`]);
  }

  addSentences(sentences: string[]): void {
    for (const sentence of sentences) this.#found.add(sentence);
  }

  get sentences(): string[] {
    return [...this.#found];
  }

  throwIfAny(): void {
    if (this.#found.size === 0) return;
    const byPlace = new Intl.Collator('en', { numeric: true });
    const all = this.sentences.sort(byPlace.compare);
    const problems = all.slice(0, MOST_LISTED);
    const more = all.length > MOST_LISTED ? [`and ${all.length - MOST_LISTED} more`] : [];
    const heading = `The configuration has ${all.length} problem${all.length === 1 ? '' : 's'}:`;
    throw new UnifiError('invalid_input', [heading, ...problems, ...more].join('\n  '), {
      hint: 'Nothing was changed. Correct them, and run it again.',
      details: { problems },
    });
  }
}

export function suggestion(given: string, known: string[]): string {
  const [guess] = nearest(given.replaceAll('-', '_'), known, 1);
  if (guess) return `Did you mean ${guess}?`;
  return known.length > 0 ? `Use one of: ${known.slice(0, 30).join(', ')}.` : '';
}
