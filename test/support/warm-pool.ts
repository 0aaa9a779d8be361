// Reuses processes of the built program, since loading and compiling it is most of a short command.
// Commands that run at the same time still get a process each.
import { fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { fileURLToPath } from 'node:url';

const WARM_PROGRAM = fileURLToPath(new URL('warm-program.js', import.meta.url));
const GUARD = fileURLToPath(new URL('loopback-only.cjs', import.meta.url));
const MOST_IDLE = 4;
/** libsql frees a closed database late, so a process is replaced before it runs out of files. */
const MOST_COMMANDS = 150;

/** A test runs most code too briefly to repay optimising it, which is an eighth of its CPU time. */
export const LAZY_OPTIMISER = ['--interrupt-budget=2000000'];

/** What every process of the program is started with. */
export const PROCESS_ENV = {
  PATH: process.env.PATH,
  NODE_OPTIONS: `--require ${JSON.stringify(GUARD)}`,
};

/** Node or a library reads these once, as it loads. */
const READ_AT_START = /^(NODE_|SSL_|OPENSSL_|UV_|LC_|LANG|TZ$|TERM|DEBUG$)|COLOR|COLUMNS/;

export const canRunWarm = (env) =>
  Object.keys(env).every((name) => !READ_AT_START.test(name) || env[name] === PROCESS_ENV[name]);

const idle = new Set<WarmProcess>();
const busy = new Set<WarmProcess>();

class WarmProcess {
  commands = 0;
  child = fork(WARM_PROGRAM, {
    env: PROCESS_ENV,
    execArgv: LAZY_OPTIMISER,
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    serialization: 'advanced',
  });
  closed = new Promise((resolve) =>
    this.child.on('close', (code, signal) => {
      idle.delete(this);
      resolve({ code, signal });
    }),
  );

  async run(command) {
    this.commands++;
    const endMark = randomUUID();
    const [stdout, stderr] = [this.child.stdout, this.child.stderr].map((stream) =>
      readUntil(stream, endMark),
    );
    this.child.send({ ...command, endMark });
    const [out, err] = await Promise.all([stdout, stderr]);
    const survived = out.code !== undefined;
    const ending = survived ? { code: out.code, signal: null } : await this.closed;
    return { survived, result: { ...ending, stdout: out.text, stderr: err.text } };
  }

  kill() {
    this.child.kill('SIGKILL');
    return this.closed;
  }
}

/** The text before `endMark` and the exit code after it, or all the text if the process ends. */
function readUntil(stream, endMark) {
  const ending = new RegExp(`${endMark}(\\d+)\\n$`);
  return new Promise((resolve) => {
    let text = '';
    let tail = '';
    const finish = (result) => {
      stream.off('data', onData).off('close', onClose);
      resolve(result);
    };
    const onClose = () => finish({ text });
    const onData = (chunk) => {
      text += chunk;
      tail = (tail + chunk).slice(-2 * endMark.length);
      const found = ending.exec(tail);
      if (found) finish({ text: text.slice(0, -found[0].length), code: Number(found[1]) });
    };
    stream.setEncoding('utf8').on('data', onData).on('close', onClose);
  });
}

/** Runs `{argv, env, cwd, stdin}`, and resolves to `{code, signal, stdout, stderr}`. */
export async function runWarm(command) {
  const [warm = new WarmProcess()] = idle;
  idle.delete(warm);
  busy.add(warm);
  const { survived, result } = await warm.run(command);
  busy.delete(warm);
  if (survived && idle.size < MOST_IDLE && warm.commands < MOST_COMMANDS) idle.add(warm);
  else await warm.kill();
  return result;
}

/** Ends the commands that a test file left running. Idle processes end with their parent. */
export const killBusyProcesses = () => Promise.all([...busy].map((warm) => warm.kill()));
