// Names come from other people's networks. None may move the cursor, retitle the window or
// reorder the text around it.
const UNSAFE_BUT_NEWLINE = /[^\P{Cc}\n]|[\p{Bidi_Control}\u2028\u2029]/gu;

/** Text for one line of a terminal. Breaks and tabs become spaces; other controls are spelled out. */
export function safe(text: string): string {
  return hasControls(text) ? escapeControls(text.replace(/[\t\n\r]+/g, ' ')) : text;
}

/** Like `safe`, for text whose line breaks matter. */
export function safeLines(text: string): string {
  return hasControls(text) ? text.split(/\r?\n/).map(safe).join('\n') : text;
}

/** Writes each control but \n as `\uXXXX`, which means the same inside JSON's or YAML's quotes. */
export function escapeControls(text: string): string {
  return text.replace(
    UNSAFE_BUT_NEWLINE,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function hasControls(text: string): boolean {
  return text.includes('\n') || text.search(UNSAFE_BUT_NEWLINE) !== -1;
}
