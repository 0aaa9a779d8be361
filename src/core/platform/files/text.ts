import { invalid, UnifiError } from '../../util/errors.ts';
import { withoutLineEnds } from '../../util/values.ts';

/** The text of a UTF-8 file, less its byte-order mark. Any other encoding is refused. */
export function decodeText(bytes: Uint8Array, source: string): string {
  if (bytes.includes(0)) {
    throw notUtf8(source, 'it holds NUL bytes, as UTF-16 text and Excel workbooks do');
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw notUtf8(source, 'it is in another encoding, such as Windows-1252');
  }
}

function notUtf8(source: string, cause: string): UnifiError {
  return new UnifiError('invalid_input', `${source} is not UTF-8 text: ${cause}.`, {
    hint: 'Save it again as UTF-8. In Excel choose "CSV UTF-8"; in PowerShell add -Encoding utf8.',
  });
}

/** Drops a byte-order mark and ends every line with \n, so that lines are counted one way. */
export function tidyText(text: string): string {
  return text.replace(/^\uFEFF+/, '').replace(/\r\n?/g, '\n');
}

/** A secret less the line endings after it. Spaces around it may or may not be meant, so are refused. */
export function secretIn(text: string, source: string): string {
  const secret = withoutLineEnds(text);
  if (secret === secret.trim()) return secret;
  throw invalid(
    `${source} starts or ends with a space or an empty line.`,
    'Remove it, so that only the secret is left.',
  );
}

/** Turns offsets into line numbers. Ask in ascending order: the text is passed over once. */
export function lineCounter(text: string): (offset: number) => number {
  let line = 1;
  let lineEnd = text.indexOf('\n');
  return (offset) => {
    for (; lineEnd !== -1 && lineEnd < offset; line++) lineEnd = text.indexOf('\n', lineEnd + 1);
    return line;
  };
}

/** "line 3, column 14" */
export function placeOf(text: string, offset: number): string {
  const column = offset - text.slice(0, offset).lastIndexOf('\n');
  return `line ${lineCounter(text)(offset)}, column ${column}`;
}
