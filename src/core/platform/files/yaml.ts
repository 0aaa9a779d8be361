// js-yaml, because the `yaml` package needs ten times as long for a file of 50,000 controllers, and
// more than 400 MB of heap.
import * as yaml from 'js-yaml';
import { UnifiError } from '../../util/errors.ts';
import { MAX_INPUT_BYTES, MAX_INPUT_DEPTH } from '../settings/limits.ts';
import type { Settings } from '../settings/settings.ts';
import { checkDepth, checkSize, tooDeep } from './limits.ts';
import { placeOf } from './text.ts';

const { EVENT_ID } = yaml;

/** What a value counts for, beside its text, when aliases are measured against the size limit. */
const BYTES_PER_VALUE = 8;
/** The parser keeps some 300 bytes for each entry, so the size limit bounds their number too. */
const BYTES_PER_ENTRY = 20;
/**
 * Every entry and document has one of these characters. Counting those inside quotes only
 * overestimates.
 */
const ENTRY_MARK = /[,[{]|[-?:](?=\s)|^\.{3}/gm;

/** Only what is plainly a number becomes one: `007`, `12e345` and a long run of digits are ids. */
function plainOnly(tag: yaml.ScalarTagDefinition<number>): yaml.ScalarTagDefinition<number> {
  return {
    ...tag,
    resolve: (scalar, ...rest) =>
      /^-?(0|[1-9]\d{0,14})(\.\d+)?$/.test(scalar)
        ? tag.resolve(scalar, ...rest)
        : yaml.NOT_RESOLVED,
  };
}

const TEXT = yaml.FAILSAFE_SCHEMA.withTags(yaml.nullCoreTag, yaml.mergeTag);
const SCHEMAS = {
  text: TEXT,
  typed: TEXT.withTags(yaml.boolCoreTag, plainOnly(yaml.intCoreTag), plainOnly(yaml.floatCoreTag)),
};

export interface YamlDocument {
  value: unknown;
  /** Where each item begins, in the top-level list or the list under a top-level key. */
  itemOffsets: (listKey: string | undefined) => number[];
}

export function readYaml(
  text: string,
  source: string,
  settings: Settings,
  scalars: keyof typeof SCHEMAS,
): YamlDocument {
  checkEntries(text, source, settings);
  const { events, documents } = load(text, source, settings, SCHEMAS[scalars]);
  const [value = null, ...others] = documents;
  if (others.some((other) => other !== null)) {
    throw new UnifiError('invalid_input', `${source} holds more than one YAML document.`, {
      hint: 'Remove the --- lines between them.',
    });
  }
  if (events.some(({ type }) => type === EVENT_ID.ALIAS)) checkExpansion(value, source, settings);
  if (scalars === 'text') checkCommas(text, source, events);
  checkDepth(value, source, settings);
  return { value, itemOffsets: (listKey) => itemOffsets(text, events, listKey) };
}

function checkEntries(text: string, source: string, settings: Settings): void {
  const limit = Math.floor(settings.get(MAX_INPUT_BYTES) / BYTES_PER_ENTRY);
  const marks = new RegExp(ENTRY_MARK);
  let count = 0;
  while (count <= limit && marks.test(text)) count++;
  if (count <= limit) return;
  throw new UnifiError(
    'limit_exceeded',
    `${source} has more entries than the limit of ${limit.toLocaleString('en-US')} for YAML.`,
    { hint: `Split it, save it as JSON, or raise ${MAX_INPUT_BYTES.name}.` },
  );
}

function load(text: string, source: string, settings: Settings, schema: yaml.Schema) {
  try {
    // The parser counts scalars as levels too. checkDepth holds the exact limit.
    const events = yaml.parseEvents(text, { maxDepth: settings.get(MAX_INPUT_DEPTH) + 2 });
    const maxTotalMergeKeys = Math.ceil(settings.get(MAX_INPUT_BYTES) / BYTES_PER_VALUE);
    const documents = yaml.constructFromEvents(events, { source: text, schema, maxTotalMergeKeys });
    return { events, documents };
  } catch (error) {
    if (!(error instanceof yaml.YAMLException)) throw error;
    if (error.reason.includes('maxDepth')) throw tooDeep(source, settings);
    // A reason may go on to quote an alias or a tag, which is how an unquoted password can look.
    const reason = error.reason.replace(/( ["!]|: ).*/s, '');
    const place = error.mark ? ` at ${placeOf(text, error.mark.position)}` : '';
    throw new UnifiError('invalid_input', `${source} is not valid YAML${place}: ${reason}.`, {
      hint: 'Indent with spaces, and put quotes around a value that holds any of : # * & ! @ %.',
    });
  }
}

/** In `{password: ab,cd}` the password is `ab`, and `cd` is a key with no colon after it. */
function checkCommas(text: string, source: string, events: yaml.Event[]): void {
  for (const [index, event] of events.entries()) {
    const next = events[index + 1];
    if (event.type !== EVENT_ID.SCALAR || next?.type !== EVENT_ID.SCALAR) continue;
    const hasNoValue = event.valueStart >= 0 && next.valueStart < 0;
    if (!hasNoValue || !/^ *[,}]/.test(text.slice(event.valueEnd, event.valueEnd + 80))) continue;
    // `key:value` lacks only a space, and is reported as an unknown column.
    if (text.slice(event.valueStart, event.valueEnd).includes(':')) continue;
    const place = placeOf(text, event.valueStart);
    throw new UnifiError('invalid_input', `${source} has a key with no value at ${place}.`, {
      hint: 'Between braces, put quotes around a value that holds a comma.',
    });
  }
}

/**
 * A few lines of aliases can expand to gigabytes, so the size limit applies to the expanded value.
 */
function checkExpansion(root: unknown, source: string, settings: Settings): void {
  const expanded = `${source}, with its aliases expanded,`;
  const pending = [root];
  let bytes = 0;
  while (pending.length > 0) {
    const value = pending.pop();
    if (typeof value === 'string') bytes += value.length;
    else if (typeof value === 'object' && value !== null) {
      if (!Array.isArray(value)) bytes += Object.keys(value).join('').length;
      for (const child of Object.values(value)) {
        bytes += BYTES_PER_VALUE;
        pending.push(child);
      }
    }
    checkSize(bytes, expanded, settings);
  }
}

function itemOffsets(text: string, events: yaml.Event[], listKey: string | undefined): number[] {
  const offsets: number[] = [];
  const listDepth = listKey === undefined ? 1 : 2;
  let inList = listKey === undefined;
  let depth = 0;
  let topLevelNodes = 0;
  for (const event of events) {
    if (event.type === EVENT_ID.DOCUMENT) continue;
    if (event.type === EVENT_ID.POP) {
      depth--;
      continue;
    }
    if (listKey !== undefined && depth === 1 && topLevelNodes++ % 2 === 0) {
      inList = event.type === EVENT_ID.SCALAR && yaml.getScalarValue(text, event) === listKey;
    }
    if (inList && depth === listDepth) {
      if (event.type === EVENT_ID.ALIAS) offsets.push(event.anchorStart);
      else offsets.push(event.type === EVENT_ID.SCALAR ? event.valueStart : event.start);
    }
    if (event.type === EVENT_ID.MAPPING || event.type === EVENT_ID.SEQUENCE) depth++;
  }
  return offsets;
}
