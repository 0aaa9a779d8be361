// Makes text from controllers and upstream servers fit to put before a model, or in a dialog.
import { isNameField, noteNames, seenNames, sharedNames } from '../core/util/seen-names.ts';
import { cleanName, singleLine, truncate, withoutInvisible } from '../core/util/untrusted-text.ts';
import { isObject } from '../core/util/values.ts';
import { NameIndex } from './name-index.ts';

const SENTENCE_FIELD = /^(hint|warnings|risks|summary|detail|reasons?|fix|error)$/;
/** These echo a request, in which a field's name says nothing of who wrote it. */
const ECHO_FIELD = /^(request|parameters|body)$/;
/** Too plain to carry an instruction, and not to be told from our own words and numbers. */
const PLAIN_WORD = /^([a-z]{1,12}|[\d.]+|UniFi|Network|Protect)$/;
/** Bounds a name that this call never read, as in a sentence that was stored earlier. */
const MAX_UNQUOTED_LENGTH = 2000;

/** A growing set of names, indexed as they are needed. */
class IndexedNames {
  readonly #seen: ReadonlySet<string>;
  readonly #indexes = {
    /** To be quoted in sentences. */
    all: { index: new NameIndex(), read: 0, wants: (name: string) => !PLAIN_WORD.test(name) },
    /** To be cleaned wherever they appear. */
    unclean: { index: new NameIndex(), read: 0, wants: (name: string) => cleanName(name) !== name },
  };

  constructor(seen: ReadonlySet<string>) {
    this.#seen = seen;
  }

  index(kind: 'all' | 'unclean'): NameIndex {
    const state = this.#indexes[kind];
    if (state.read < this.#seen.size) {
      for (const name of [...this.#seen].slice(state.read))
        if (state.wants(name)) state.index.add(name);
      state.read = this.#seen.size;
    }
    return state.index;
  }
}

const indexed = new WeakMap<ReadonlySet<string>, IndexedNames>();

function indexOfSet(seen: ReadonlySet<string>, kind: 'all' | 'unclean'): NameIndex {
  const names = indexed.get(seen) ?? new IndexedNames(seen);
  indexed.set(seen, names);
  return names.index(kind);
}

/** The names that this call has read. The registry's are indexed once, for all calls. */
function indexOf(kind: 'all' | 'unclean'): NameIndex {
  const index = indexOfSet(seenNames() ?? new Set(), kind);
  for (const shared of sharedNames()) index.include(indexOfSet(shared, kind));
  return index;
}

/** One of our sentences, on one line, with each name in it cleaned and quoted. */
export function cleanSentence(sentence: string): string {
  let [result, at, inQuotes] = ['', 0, false];
  const copyUpTo = (end: number) => {
    const own = truncate(singleLine(sentence.slice(at, end)), MAX_UNQUOTED_LENGTH);
    if (own.replace(/\\./g, '').split('"').length % 2 === 0) inQuotes = !inQuotes;
    result += own;
    return inQuotes;
  };
  for (const { start, end } of indexOf('all').spansIn(sentence)) {
    const quoted = JSON.stringify(cleanName(sentence.slice(start, end)));
    const isQuoted = copyUpTo(start);
    result += isQuoted ? quoted.slice(1, -1) : quoted;
    at = end;
  }
  copyUpTo(sentence.length);
  return result;
}

/**
 * An audit record keeps a summary without the names in it. Our own part of a summary is short and
 * clean, so a summary whose rest is not holds an unknown name, and is quoted whole.
 */
function cleanSummary(summary: string): string {
  const spans = indexOf('all').spansIn(summary);
  const rest = [{ end: 0 }, ...spans].map(({ end }, at) => summary.slice(end, spans[at]?.start));
  const holdsUnknown = rest.some((part) => cleanName(part) !== part);
  return holdsUnknown ? JSON.stringify(cleanName(summary)) : cleanSentence(summary);
}

/** Any other text keeps its length and line breaks, apart from the names in it. */
export function cleanText(text: string): string {
  const index = indexOf('unclean');
  let [result, at] = ['', 0];
  for (const { start, end } of index.isEmpty ? [] : index.spansIn(text)) {
    result += text.slice(at, start) + cleanName(text.slice(start, end));
    at = end;
  }
  return withoutInvisible(result + text.slice(at));
}

/** Whether we wrote it. A `message` is ours in an error or a log entry, and a `note` beside a list. */
function holdsSentence(field: string, parent: Record<string, unknown>): boolean {
  if (field === 'message') return 'code' in parent || 'hint' in parent || 'key' in parent;
  return field === 'note' ? 'data' in parent : SENTENCE_FIELD.test(field);
}

/** A result or an error of one of our tools. `onChange` is told each value that was altered. */
export function cleanResult<T>(result: T, onChange?: (cleaned: string) => void): T {
  const clean = (value: unknown, how: (text: string) => string, isEcho: boolean): unknown => {
    if (typeof value === 'string') return reporting(value, how(value), onChange);
    if (Array.isArray(value)) return value.map((item) => clean(item, how, isEcho));
    if (!isPlainObject(value)) return value;
    const entries = Object.entries(value).map(([field, inner]) => {
      const isSentence = !isEcho && holdsSentence(field, value);
      const sentenceCleaner = field === 'summary' ? cleanSummary : cleanSentence;
      const cleaner = isSentence ? sentenceCleaner : isNameField(field) ? cleanName : cleanText;
      return [cleanText(field), clean(inner, cleaner, isEcho || ECHO_FIELD.test(field))];
    });
    return Object.fromEntries(entries);
  };
  noteResultNames(result);
  return clean(result, cleanText, false) as T;
}

/** What an upstream server wrote: its results, errors, descriptions and schemas. */
export function cleanUpstream<T>(value: T, onChange?: (cleaned: string) => void): T {
  if (typeof value === 'string') return reporting(value, withoutInvisible(value), onChange) as T;
  if (Array.isArray(value)) return value.map((item: unknown) => cleanUpstream(item, onChange)) as T;
  if (!isPlainObject(value)) return value;
  const entries = Object.entries(value).map(([field, inner]) => [
    withoutInvisible(field),
    cleanUpstream(inner, onChange),
  ]);
  return Object.fromEntries(entries) as T;
}

/**
 * A result from a cache was read by no request, so its own name fields count as read. Of those,
 * the slugs that operators give to controllers, tokens and tools need no quotes.
 */
export function noteResultNames(result: unknown): void {
  noteNames(result, (name) => !/^[a-z0-9_.-]{1,64}$/.test(name));
}

function reporting(text: string, cleaned: string, onChange?: (cleaned: string) => void): string {
  if (cleaned !== text) onChange?.(cleaned);
  return cleaned;
}

/** A Date or a Buffer is left for `JSON.stringify`. */
const isPlainObject = (value: unknown): value is Record<string, unknown> =>
  isObject(value) && typeof value.toJSON !== 'function';
