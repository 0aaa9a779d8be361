import { withFleetFlag } from './fleet-flag.ts';
import type { Screen } from './render/view.ts';

export function screenOf(stream: NodeJS.WriteStream): Screen {
  if (!stream.isTTY) return { width: null, colour: false };
  return {
    width: stream.columns || 80,
    colour: !process.env.NO_COLOR && process.env.TERM !== 'dumb',
  };
}

/** Whether there is a person to ask. Prompts go to stderr, so stdout may still be a pipe. */
export function isInteractive(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

const UNBROKEN_SPACE = '\u00a0';

/** Writes lines for a person. A terminal would break them in mid-word, or in a command to copy. */
export async function say(message: string, stream: NodeJS.WriteStream = process.stderr) {
  const text = withFleetFlag(message);
  const { width } = screenOf(stream);
  const lines = text.split('\n');
  // An indented line is a command or a value.
  const isLong = (line: string) => line.length > (width ?? Infinity) && !line.startsWith(' ');
  if (width === null || !lines.some(isLong)) {
    stream.write(`${text}\n`);
    return;
  }
  const { default: wrap } = await import('wrap-ansi');
  const fold = (line: string) =>
    wrap(
      line.replace(/`[^`]*`/g, (quoted) => quoted.replaceAll(' ', UNBROKEN_SPACE)),
      width,
    ).replaceAll(UNBROKEN_SPACE, ' ');
  stream.write(`${lines.map((line) => (isLong(line) ? fold(line) : line)).join('\n')}\n`);
}
