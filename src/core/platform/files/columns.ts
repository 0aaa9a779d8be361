import { distance } from 'fastest-levenshtein';
import * as z from 'zod';
import { fold, nearest } from '../../util/nearest.ts';
import { isObject } from '../../util/values.ts';

/** The columns that a file may have, and the ways that people spell them. */
export class Columns {
  readonly names: string[];
  readonly #bySpelling = new Map<string, string>();

  constructor(spellings: Record<string, readonly string[]>) {
    this.names = Object.keys(spellings);
    for (const [name, others] of Object.entries(spellings)) {
      for (const other of others) this.#bySpelling.set(bare(other), name);
    }
    for (const name of this.names) this.#bySpelling.set(bare(name), name);
  }

  /** The column that a header means: `API Key` and `apiKey` both give `api_key`. */
  nameOf(header: string): string | undefined {
    return this.#bySpelling.get(bare(header));
  }

  /**
   * The column that an unknown header was probably meant to be. A typo always counts. A longer or
   * shorter name, such as `Admin password`, counts only if the file lacks the column itself.
   */
  nearMiss(header: string, present: ReadonlySet<string>): string | undefined {
    const key = shownHeader(header);
    const typed = bare(key);
    const words = fold(key.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')).split(/[^\p{L}]+/u);
    const spellings = [...this.#bySpelling];
    const isVariant = (spelling: string) =>
      words.includes(spelling) ||
      (spelling.length > 3 && (typed.startsWith(spelling) || typed.endsWith(spelling))) ||
      (typed.length > 3 && spelling.startsWith(typed));
    const [, name] =
      spellings.find(([spelling]) => isTypo(typed, spelling)) ??
      spellings.find(([spelling, name]) => !present.has(name) && isVariant(spelling)) ??
      [];
    return name;
  }

  describeUnknown(header: string, meant?: string): string {
    const [spelling = ''] = nearest(bare(header), [...this.#bySpelling.keys()], 1);
    const guess = meant ?? this.#bySpelling.get(spelling);
    const advice = guess ? `did you mean ${guess}?` : `the columns are ${this.names.join(', ')}`;
    return `unknown column "${shownHeader(header)}"; ${advice}`;
  }
}

/** With no space after its colon, a YAML key runs on into its value, which may be a secret. */
export function shownHeader(header: string): string {
  return header.replace(/([:=]).+/s, '$1…').slice(0, 60);
}

/**
 * A step before a schema, which reads a key such as `Base Path` as the field that it means.
 * A second spelling of one field is an issue, because either could be the one meant.
 */
export function anySpelling<Schema extends z.ZodObject>(schema: Schema) {
  const fields = new Columns(
    Object.fromEntries(Object.keys(schema.shape).map((name) => [name, []])),
  );
  return z.preprocess((given, context) => {
    if (!isObject(given)) return given;
    const respelt = new Map<string, unknown>();
    for (const [key, value] of Object.entries(given)) {
      const name = fields.nameOf(key) ?? key;
      if (respelt.has(name))
        context.addIssue({ code: 'custom', path: [name], message: 'is given twice', input: given });
      respelt.set(name, value);
    }
    return Object.fromEntries(respelt);
  }, schema);
}

/**
 * Allows one edit, or two in a long word. `Cost` and `Date` are real words, not typos of `host` and
 * `name`.
 */
function isTypo(typed: string, spelling: string): boolean {
  if (Math.abs(typed.length - spelling.length) > 2) return false;
  const edits = distance(typed, spelling);
  if (spelling.length > 6) return edits <= 2;
  const letters = (word: string) => word.split('').sort().join('');
  if (edits <= 2 && letters(typed) === letters(spelling)) return true;
  const changesInitial = typed.length === spelling.length && typed[0] !== spelling[0];
  return edits === 1 && spelling.length > 2 && !changesInitial;
}

function bare(header: string): string {
  return fold(header).replace(/[^\p{L}\p{N}]/gu, '');
}

/** A record as the file has it, before its headers are matched to columns. */
export interface RawRow {
  line: number;
  cells: [header: string, value: unknown][];
}
