/** The lower-case words of prose, or of a name in any case style. */
export function wordsOf(text: string): string[] {
  return (
    text
      .replace(/wi-?fi/gi, 'wifi')
      .replace(/(?<=\p{Ll}{2})(?=\p{Lu}\p{Ll}{2})/gu, ' ')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}
