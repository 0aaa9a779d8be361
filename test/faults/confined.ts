// Runs the built program under the limits that an operating system can put on it.
import { PROGRAM } from '../support/cli.ts';

const parsed = (text) => (text.startsWith('{') ? JSON.parse(text) : undefined);

/** `script` is shell text in which "$@" is the command. `body` is its JSON output, if any. */
export async function inShell(home, script, args, options?) {
  const command = ['-c', script, 'bash', process.execPath, PROGRAM, ...args];
  const ended = await home.spawn('bash', command, options).done;
  return { ...ended, body: args.includes('--json') ? parsed(ended.stdout) : undefined };
}

/** Killed past its heap or its processor time, neither of which depends on the machine's load. */
export const capped = (home, args, { megabytes = 400, stdin = '' } = {}) =>
  inShell(home, 'ulimit -t 40; exec "$@"', [...args, '--json'], {
    stdin,
    env: { NODE_OPTIONS: `${home.env.NODE_OPTIONS} --max-old-space-size=${megabytes}` },
  });

/** No file can grow past `kilobytes`, which fails a write as a full disk does. */
export const onFullDisk = (home, args, kilobytes = 0) =>
  inShell(home, `ulimit -f ${kilobytes}; exec "$@"`, [...args, '--json']);

/** Root ignores a file's mode, unless it gives up the right to. */
export function heedingModes(home, args) {
  const humbly = process.getuid() === 0 ? 'setpriv --bounding-set -dac_override' : '';
  return inShell(home, `exec ${humbly} "$@"`, [...args, '--json']);
}
