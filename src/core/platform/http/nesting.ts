/**
 * The vendor's replies are never this deep. A much deeper one would overflow the stack of the code
 * that reads it.
 */
export const MAX_REPLY_DEPTH = 100;

const code = (mark: string) => mark.charCodeAt(0);
const [QUOTE, BACKSLASH] = [code('"'), code('\\')];
const [OPEN_LIST, CLOSE_LIST] = [code('['), code(']')];
const [OPEN_OBJECT, CLOSE_OBJECT] = [code('{'), code('}')];

/**
 * Skips to the next bracket, or to a string with an escape in it, twice as fast as a loop does. The
 * bound keeps the regular expression's own stack small.
 */
const PLAIN_RUN = /[^"[\]{}]*(?:"[^"\\]*"[^"[\]{}]*){0,500}/y;

/** Scans the text, because parsing megabytes of brackets would itself fill the heap. */
export function isNestedTooDeep(json: string): boolean {
  if (!/^\s*[[{]/.test(json)) return false;
  let depth = 0;
  for (let at = 0; at < json.length; at++) {
    PLAIN_RUN.lastIndex = at;
    PLAIN_RUN.test(json);
    at = PLAIN_RUN.lastIndex;
    const mark = json.charCodeAt(at);
    if (mark === QUOTE) {
      while (++at < json.length && json.charCodeAt(at) !== QUOTE) {
        if (json.charCodeAt(at) === BACKSLASH) at++;
      }
    } else if (mark === OPEN_LIST || mark === OPEN_OBJECT) {
      if (++depth > MAX_REPLY_DEPTH) return true;
    } else if (mark === CLOSE_LIST || mark === CLOSE_OBJECT) depth--;
  }
  return false;
}
