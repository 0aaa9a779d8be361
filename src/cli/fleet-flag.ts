// Under `--demo` or `--local`, every suggested command gets the same flag. Without it, pasting one
// would run it on another fleet.
import { isObject } from '../core/util/values.ts';

/** A command is in backticks, or ends a line after a colon. */
const COMMAND = /(?<=`)unifi [^`\n]+(?=`)|(?<=: )unifi [^`\n]+$/gm;

/** The commands that do not take each flag. */
const REFUSING: Record<string, RegExp> = {
  demo: /^unifi (login|logout|autocomplete|demo)\b/,
  local: /^unifi (login|logout|autocomplete|demo|worker|mcp (serve|config))\b/,
};

let flag: string | undefined;

/** Call it once, with the words of this process's command line. */
export function noteFleetFlag(argv: string[]): void {
  flag = Object.keys(REFUSING).find((name) => argv.includes(`--${name}`));
}

export const withFleetFlag = (text: string) => (flag ? withFlag(text, flag) : text);

export function withFlag(text: string, name: string): string {
  const isDone = (command: string) =>
    REFUSING[name]?.test(command) === true || command.endsWith(` --${name}`);
  return text.replace(COMMAND, (command) => (isDone(command) ? command : `${command} --${name}`));
}

/** For a result, before a view wraps its text and takes the commands out of their backticks. */
export function withFleetFlagThroughout<Value>(value: Value): Value {
  if (!flag) return value;
  if (typeof value === 'string') return withFleetFlag(value) as Value;
  if (Array.isArray(value)) return value.map(withFleetFlagThroughout) as Value;
  if (!isObject(value) || value instanceof Date) return value;
  const fields = Object.entries(value).map(([name, one]) => [name, withFleetFlagThroughout(one)]);
  return Object.fromEntries(fields) as Value;
}
