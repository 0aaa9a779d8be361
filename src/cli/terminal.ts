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
