// JSON.parse cannot stop at a limit, notice a repeated key, keep a number as written or say where an
// item was, and its messages quote the text. So values are built from jsonc-parser's events.
import { printParseErrorCode, visit } from 'jsonc-parser';
import { UnifiError } from '../../util/errors.ts';
import type { JsonObject } from '../../util/values.ts';
import { MAX_INPUT_DEPTH } from '../settings/limits.ts';
import type { Settings } from '../settings/settings.ts';
import { tooDeep } from './limits.ts';
import { placeOf } from './text.ts';

export interface JsonOptions {
  /** `text` keeps each number as it is written, so that `12.50` does not become `12.5`. */
  numbers?: 'typed' | 'text';
  /** Allows comments and trailing commas, as editors do in their settings files. */
  comments?: boolean;
  /** Called for each item of a top-level list, or of a list under a top-level key. */
  onItem?: (list: unknown[], offset: number) => void;
}

const MOST_SPACES = 2 ** 22;

type Fault = ReturnType<typeof printParseErrorCode>;

const CAUSES: Partial<Record<Fault, string>> = {
  InvalidSymbol: 'Expected a value, or a name in double quotes',
  ValueExpected: 'Expected a value',
  PropertyNameExpected: 'Expected a name in double quotes',
  ColonExpected: 'Expected a colon',
  CommaExpected: 'Expected a comma',
  EndOfFileExpected: 'There is more text after the value',
  InvalidCommentToken: 'It has a comment',
  UnexpectedEndOfString: 'A string is not closed on its line',
  InvalidCharacter: 'A string holds a tab or another control character',
  InvalidEscapeCharacter: 'A string holds a backslash that must be doubled',
  InvalidUnicode: 'A string holds a backslash that must be doubled',
};

export function readJson(
  text: string,
  source: string,
  settings: Settings,
  { numbers = 'typed', comments = false, onItem }: JsonOptions = {},
): unknown {
  const maxDepth = settings.get(MAX_INPUT_DEPTH);
  const open: (JsonObject | unknown[])[] = [];
  let root: unknown;
  let key = '';

  function add(value: unknown, offset: number): void {
    const parent = open.at(-1);
    if (!parent) root = value;
    else if (!Array.isArray(parent)) setField(parent, key, value);
    else {
      parent.push(value);
      if (parent === root || (open.length === 2 && !Array.isArray(root))) onItem?.(parent, offset);
    }
  }
  function begin(container: JsonObject | unknown[], offset: number): void {
    add(container, offset);
    if (open.push(container) > maxDepth) throw tooDeep(source, settings);
  }

  const content = text.trimEnd();
  checkPadding(content, source);
  visit(
    content,
    {
      onObjectBegin: (offset) => begin({}, offset),
      onArrayBegin: (offset) => begin([], offset),
      onObjectEnd: () => void open.pop(),
      onArrayEnd: () => void open.pop(),
      onObjectProperty(name, offset) {
        if (Object.hasOwn(open.at(-1) ?? {}, name)) throw repeatedKey(text, source, offset);
        key = name;
      },
      onLiteralValue(value: unknown, offset, length) {
        const asWritten = typeof value === 'number' && numbers === 'text';
        add(asWritten ? text.slice(offset, offset + length) : value, offset);
      },
      onError(code, offset, length) {
        const fault = printParseErrorCode(code);
        const reach = fault === 'UnexpectedEndOfString' ? offset + length : offset;
        throw reach >= content.length
          ? syntaxError(text, source, content.length, 'It ends too soon')
          : syntaxError(text, source, offset, CAUSES[fault] ?? 'This is not allowed here');
      },
    },
    { disallowComments: !comments, allowTrailingComma: comments },
  );
  return root;
}

/** jsonc-parser holds some 30 bytes for each space in a run, so 20 MB of them would take 600 MB. */
function checkPadding(text: string, source: string): void {
  if (text.length <= MOST_SPACES) return;
  for (const [run] of text.matchAll(/[ \t]{100}[ \t]*/g)) {
    if (run.length <= MOST_SPACES) continue;
    const limit = MOST_SPACES.toLocaleString('en-US');
    throw new UnifiError('limit_exceeded', `${source} has more than ${limit} spaces in a row.`, {
      hint: 'Remove the padding.',
    });
  }
}

function setField(object: JsonObject, key: string, value: unknown): void {
  // Assigning to `__proto__` would replace the object's prototype.
  if (key !== '__proto__') object[key] = value;
  else
    Object.defineProperty(object, key, {
      value,
      enumerable: true,
      writable: true,
      configurable: true,
    });
}

function repeatedKey(text: string, source: string, offset: number): UnifiError {
  return new UnifiError('invalid_input', `${source} repeats a key at ${placeOf(text, offset)}.`, {
    hint: 'Keep one of the two.',
  });
}

function syntaxError(text: string, source: string, offset: number, cause: string): UnifiError {
  return new UnifiError(
    'invalid_input',
    `${source} is not valid JSON at ${placeOf(text, offset)}. ${cause}.`,
    { hint: 'JSON needs straight double quotes, and allows no comments or trailing commas.' },
  );
}
