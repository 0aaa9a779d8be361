// Drives the built program as a user would, in a home directory of its own.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { type FleetSpec, startSimulator } from '../../src/simulator/index.ts';
import { onCleanup } from './cleanup.ts';
import { canRunWarm, PROCESS_ENV, runWarm } from './warm-pool.ts';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const PROGRAM = join(ROOT, 'bin/run.js');

export { onCleanup };

/** Splits a command line at spaces, keeping "quoted words" whole. */
const words = (line) =>
  Array.isArray(line) ? line : line.match(/"[^"]*"|\S+/g).map((word) => word.replace(/^"|"$/g, ''));

export class Home {
  directory = mkdtempSync(join(tmpdir(), 'unifi-test-'));
  dataDirectory = join(this.directory, 'data');
  env: Record<string, string>;

  constructor(env = {}) {
    this.env = {
      ...PROCESS_ENV,
      HOME: this.directory,
      UNIFI_DATA_DIR: this.dataDirectory,
      UNIFI_CONFIG_DIR: join(this.directory, 'config'),
      UNIFI_CACHE_DIR: join(this.directory, 'cache'),
      UNIFI_CLOUD_API_URL: 'http://127.0.0.1:9',
      ...env,
    };
    onCleanup(() => rmSync(this.directory, { recursive: true, force: true }));
  }

  /** Writes a file in the home directory and returns its path. */
  file(name, content) {
    const path = join(this.directory, name);
    writeFileSync(
      path,
      typeof content === 'string' || ArrayBuffer.isView(content)
        ? content
        : JSON.stringify(content),
    );
    return path;
  }

  /** Starts the program in a new process. `stdin: null` leaves its input open. */
  start(line, { env = {}, stdin = '' } = {}) {
    return this.spawn(process.execPath, [PROGRAM, ...words(line)], { env, stdin });
  }

  spawn(program, args, { env = {}, stdin = '' } = {}) {
    const child = spawn(program, args, { cwd: this.directory, env: { ...this.env, ...env } });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) {
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
    }
    child.stdin.on('error', () => {});
    if (stdin !== null) child.stdin.end(stdin);
    const done = once(child, 'close').then(([code, signal]) => ({ code, signal, ...output }));
    onCleanup(() => (child.kill('SIGKILL'), Promise.allSettled([done])));
    const until = (pattern) =>
      expect
        .poll(() => output.stdout + output.stderr, { timeout: 60_000, interval: 20 })
        .toMatch(pattern);
    return { child, output, done, until };
  }

  /**
   * Resolves to `{code, stdout, stderr}`. The process may have run other commands before: use
   * `start` to test how the process itself begins or ends.
   */
  run(line, { env = {}, stdin = '' } = {}) {
    const given = Object.entries({ ...this.env, ...env }).filter(
      ([, value]) => value !== undefined,
    );
    const whole = Object.fromEntries(given);
    if (stdin === null || !canRunWarm(whole)) return this.start(line, { env, stdin }).done;
    return runWarm({ argv: words(line).map(String), env: whole, cwd: this.directory, stdin });
  }

  /** Runs with --json, and resolves to `{code, body, stdout, stderr}`. */
  async json(line, options?) {
    const result = await this.run([...words(line), '--json'], options);
    expect(result.stdout, result.stderr).not.toBe('');
    return { ...result, body: JSON.parse(result.stdout) };
  }

  /** The JSON result of a command that must succeed. */
  async ok(line, options?) {
    const { code, body } = await this.json(line, options);
    expect(code, JSON.stringify(body)).toBe(0);
    return body;
  }

  /** The error of a command that must fail, with its exit code as `exit`. */
  async fails(line, options?) {
    const { code, body } = await this.json(line, options);
    expect(body).toHaveProperty('error.code');
    return { ...body.error, exit: code };
  }

  /** Runs on a pseudo-terminal, which util-linux's `script` provides. */
  terminal(line, { columns = 120, env = {} } = {}) {
    const quote = (word) => `'${word.replaceAll("'", `'\\''`)}'`;
    const command = [process.execPath, PROGRAM, ...words(line)].map(quote).join(' ');
    const args = ['-qec', `stty cols ${columns} rows 50; exec ${command}`, '/dev/null'];
    const running = this.spawn('script', args, { env: { TERM: 'xterm', ...env }, stdin: null });
    const answer = async (question, text) => {
      await running.until(question);
      running.child.stdin.write(`${text}\r`);
    };
    return { ...running, answer };
  }

  import(controllers) {
    return this.ok([
      'controller',
      'import',
      this.file('controllers.json', controllers),
      '--confirm',
    ]);
  }
}

/** A simulated fleet, and a home in which it is registered. */
export async function startFleet(spec: FleetSpec, env = {}) {
  const sim = await startSimulator(spec);
  onCleanup(() => sim.close());
  const home = new Home(env);
  await home.import(sim.controllers);
  return { sim, home };
}
