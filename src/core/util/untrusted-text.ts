// Text from a controller or an upstream server is chosen by strangers: any guest picks a hostname.

const MAX_NAME_LENGTH = 200;
const ELLIPSIS = '…';

/** Zero-width and direction characters, fillers, variation selectors and Unicode tags. */
const INVISIBLE = /[\p{Cf}\p{Default_Ignorable_Code_Point}]/gu;
const CONTROLS = /[\p{Cc}\p{Zl}\p{Zp}]+/gu;
const PRINTABLE_ASCII = /^[ -~]*$/;

export function withoutInvisible(text: string): string {
  return PRINTABLE_ASCII.test(text) ? text : text.replace(INVISIBLE, '');
}

/** Control characters become a space, so that the words on either side stay apart. */
export function singleLine(text: string): string {
  return PRINTABLE_ASCII.test(text) ? text : withoutInvisible(text).replace(CONTROLS, ' ');
}

export function truncate(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  return text.slice(0, maxLength - 1).replace(/[\ud800-\udbff]$/, '') + ELLIPSIS;
}

/** A name as a model is shown it. Cleaning it again changes nothing. */
export function cleanName(name: string): string {
  const line = singleLine(name);
  return truncate(line === name ? name : line.trim(), MAX_NAME_LENGTH);
}

/** The rows with exactly this name or, if there are none, those that a model sees under it. */
export function rowsNamed<Row extends Record<string, unknown>>(rows: Row[], wanted: string): Row[] {
  const exact = rows.filter(({ name }) => name === wanted);
  if (exact.length > 0) return exact;
  return rows.filter(({ name }) => typeof name === 'string' && cleanName(name) === wanted);
}

/** Whether `cleanName` may have cut this from a longer name. */
export function looksTruncated(name: string): boolean {
  const gap = MAX_NAME_LENGTH - name.length;
  return (gap === 0 || gap === 1) && name.endsWith(ELLIPSIS);
}
