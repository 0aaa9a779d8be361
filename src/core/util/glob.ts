/** Matches a name against a case-sensitive pattern in which `*` is any text and `?` one character. */
export function matchesGlob(name: string, pattern: string): boolean {
  const source = pattern
    .replace(/[^\w*?]/g, '\\$&')
    .replace(/\*+/g, '.*')
    .replaceAll('?', '.');
  return new RegExp(`^${source}$`).test(name);
}
