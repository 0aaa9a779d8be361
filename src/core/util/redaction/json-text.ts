// Finds the secrets in JSON that comes as text. Parsing and printing it again would round large
// numbers and change its layout, so this reads it token by token.
import { type FieldOrigin, isSecretValue, type Parent, REDACTED, secrecyWithin } from './names.ts';
import type { Span } from './span.ts';

interface Open extends Parent {
  isList: boolean;
  /** In an object, the field whose value comes next. */
  key?: string | undefined;
}

/** Undefined if the text is not JSON. `search` finds the secrets within one of its strings. */
export function jsonSecrets(
  text: string,
  origin: FieldOrigin,
  search: (inner: string) => Span[],
): Span[] | undefined {
  if (!isJson(text)) return undefined;
  const spans: Span[] = [];
  const outer: Open[] = [];
  let open: Open = { name: '', secrecy: 'plain', fields: {}, isList: true };
  const tokens = /["{}[\],]|-?\d[\d.e+-]*/gi;
  for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
    const { 0: token, index: start } = match;
    const { key } = open;
    const secrecy = key === undefined ? open.secrecy : secrecyWithin(open, key, origin);
    if (token === '{' || token === '[') {
      outer.push(open);
      open = { name: key ?? open.name, secrecy, fields: {}, isList: token === '[' };
    } else if (token === '}' || token === ']') {
      open = outer.pop() ?? open;
    } else if (token === ',') {
      open.key = undefined;
    } else if (token !== '"') {
      const span = { start, end: tokens.lastIndex, secret: token, mask: `"${REDACTED}"` };
      if (isSecretValue(token, secrecy, origin)) spans.push(span);
    } else {
      const end = closingQuote(text, start);
      tokens.lastIndex = end + 1;
      const value = JSON.parse(text.slice(start, end + 1)) as string;
      if (!open.isList && key === undefined) open.key = value;
      else if (isSecretValue(value, secrecy, origin)) {
        spans.push({ start: start + 1, end, secret: value, mask: REDACTED });
      } else {
        if (key === 'field' || key === 'name') open.fields[key] = value;
        for (const span of escaped(search(value), text, start + 1)) spans.push(span);
      }
    }
  }
  return spans;
}

export function isJson(text: string): boolean {
  if (!/^\s*[[{"]/.test(text) || !/[\]}"]/.test(text.trimEnd().slice(-1))) return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function closingQuote(text: string, opening: number): number {
  let at = opening + 1;
  while (text[at] !== '"') at += text[at] === '\\' ? 2 : 1;
  return at;
}

/** Converts positions in a decoded string to positions in the JSON, where it begins at `from`. */
function escaped(spans: Span[], text: string, from: number): Span[] {
  let at = from;
  let decoded = 0;
  const advanceTo = (position: number) => {
    for (; decoded < position; decoded++) {
      if (text[at] === '\\') at += text[at + 1] === 'u' ? 6 : 2;
      else at += 1;
    }
    return at;
  };
  return spans.map(({ start, end, secret, mask }) => ({
    start: advanceTo(start),
    end: advanceTo(end),
    secret,
    mask: JSON.stringify(mask).slice(1, -1),
  }));
}
