/**
 * Matches a name against a case-sensitive pattern in which `*` is any text and `?` one character.
 * A regular expression would take exponential time on a pattern such as `*?*?*?*?x`.
 */
export function matchesGlob(name: string, pattern: string): boolean {
  const [first = '', ...parts] = pattern.split('*');
  const isAt = (part: string, start: number) =>
    start + part.length <= name.length &&
    part.split('').every((character, at) => character === '?' || character === name[start + at]);

  const last = parts.pop();
  if (!isAt(first, 0)) return false;
  if (last === undefined) return first.length === name.length;

  // The earliest place for each part leaves the most room for the rest.
  let position = first.length;
  for (const part of parts) {
    while (!isAt(part, position)) if (++position > name.length) return false;
    position += part.length;
  }
  const lastStart = name.length - last.length;
  return lastStart >= position && isAt(last, lastStart);
}
