// Runs a program on a real pseudo-terminal, and reads its screen through xterm.js. The dashboard's
// tests, benchmark and picture share it. It needs util-linux's `script`.
import { execFileSync, spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import xterm from '@xterm/headless';

export const KEYS = {
  up: '\u001b[A',
  down: '\u001b[B',
  pageDown: '\u001b[6~',
  end: '\u001b[F',
  home: '\u001b[H',
  escape: '\u001b',
  backspace: '\u007f',
  enter: '\r',
  tab: '\t',
  ctrl: (letter) => String.fromCharCode(letter.charCodeAt(0) & 0x1f),
};

const quote = (word) => `'${word.replaceAll("'", `'\\''`)}'`;

export function startOnTerminal(argv, { env, columns = 80, rows = 24, timeoutMs = 60_000 }) {
  const emulator = new xterm.Terminal({ cols: columns, rows, allowProposedApi: true });
  const changes = new EventEmitter();
  const command = `stty cols ${columns} rows ${rows}; echo "pid $$"; exec ${argv.map(quote).join(' ')}`;
  const child = spawn('script', ['-qec', command, '/dev/null'], {
    env: { TERM: 'xterm-256color', ...env },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  let written = '';
  child.stdin.on('error', () => {});
  child.stdout.setEncoding('utf8').on('data', (text) => {
    written += text;
    emulator.write(text, () => changes.emit('change'));
  });

  const pid = () => Number(/pid (\d+)/.exec(written)[1]);
  const screen = () => {
    const { active } = emulator.buffer;
    const lineAt = (_, row) =>
      active
        .getLine(active.baseY + row)
        .translateToString(false, 0, emulator.cols)
        .trimEnd();
    return Array.from({ length: emulator.rows }, lineAt).join('\n');
  };
  return {
    emulator,
    pid,
    screen,
    /** Every byte that the program wrote. */
    written: () => written,
    type: (text) => child.stdin.write(text),
    /** Resolves to the exit code, once the screen is final. */
    exited: once(child, 'close').then(
      ([code]) => new Promise((resolve) => emulator.write('', () => resolve(code))),
    ),
    /** Closes the terminal, as closing its window would. */
    close: () => child.kill('SIGKILL'),
    resize(newColumns, newRows) {
      emulator.resize(newColumns, newRows);
      const size = ['cols', String(newColumns), 'rows', String(newRows)];
      execFileSync('stty', ['-F', `/proc/${pid()}/fd/0`, ...size]);
    },
    /** Resolves to the screen once it matches every pattern. */
    async until(...patterns) {
      const signal = AbortSignal.timeout(timeoutMs);
      while (!patterns.every((pattern) => pattern.test(screen()))) {
        await once(changes, 'change', { signal }).catch(() => {
          throw new Error(`The screen never matched ${patterns.join(' and ')}:\n${screen()}`);
        });
      }
      return screen();
    },
  };
}
