// Runs the wrk program: no shell, no secret in its arguments or environment, nothing left behind.
import { spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import type { Writable } from 'node:stream';
import * as z from 'zod';
import { systemCode } from '../../platform/http/route.ts';
import { WRK_PATH } from '../../platform/settings/bench.ts';
import type { Context } from '../../tool/context.ts';
import { UnifiError } from '../../util/errors.ts';
import { timerMs } from '../../util/values.ts';
import type { Load } from './load.ts';
import type { LoginRenewal } from './renewal.ts';
import { jsonIn } from './request.ts';
import {
  encodeHeaders,
  encodeJob,
  FIRST_UPDATE_FD,
  INTERIM,
  RESULT,
  SCRIPT,
  STARTED,
  type WrkJob,
} from './script.ts';

/** Beyond the run itself: for loading the requests, and for working out the figures. */
const GRACE_SECONDS = 60;
const INSTALL_HINT = `Install it with \`apt install wrk\` (Debian, Ubuntu) or \`brew install wrk\` (macOS), or set ${WRK_PATH.name} to where it is. Windows needs WSL.`;

const counts = z.record(z.string(), z.number());
const figures = z.object({
  duration: z.number().positive(),
  requests: z.number(),
  bytes: z.number(),
  errors: z.object({
    connect: z.number(),
    read: z.number(),
    write: z.number(),
    timeout: z.number(),
    status: z.number(),
  }),
  latency: z.object({ mean: z.number(), stdev: z.number(), max: z.number() }),
  percentiles: counts,
  statuses: counts,
  flow: counts.default({}),
  inspected: z.object({ with_length: z.number(), longest_gap: z.number(), final_gap: z.number() }),
});

/** What wrk measured. Times are in microseconds. */
export type Figures = Omit<z.output<typeof figures>, 'inspected'> & {
  /** Absent unless the job inspected replies. A gap is a time in which a thread got no reply. */
  inspected?: z.output<typeof figures>['inspected'];
};

interface Execution {
  args: string[];
  seconds: number;
  directory?: string;
  input?: Buffer;
  onLine?: (line: string) => void;
  /** Extra pipes to the process, one for each thread, and what to do with them once it runs. */
  updates?: { pipes: number; onOpen: (pipes: Writable[]) => void } | undefined;
}

/** Fails where wrk is missing, before anything has been sent. */
export async function requireWrk(context: Context): Promise<void> {
  await execute({ args: ['--version'], seconds: 0 }, context);
}

export async function runWrk(
  origin: string,
  load: Load,
  job: WrkJob,
  context: Context,
  renewal?: LoginRenewal,
): Promise<Figures> {
  const { duration_seconds: seconds } = load;
  // It is also where wrk runs, since Lua would load a wrk.lua from the working directory.
  const directory = await mkdtemp(join(tmpdir(), 'unifi-wrk-'));
  const removeDirectory = () => rmSync(directory, { recursive: true, force: true });
  let ticker: NodeJS.Timeout | undefined;
  let report: unknown;
  let interimStatus: string | undefined;

  const ended = new AbortController();
  const updates = renewal && {
    pipes: load.threads,
    onOpen: (pipes: Writable[]) => {
      void renewal.runUntil(ended.signal, (headers) => {
        for (const pipe of pipes) pipe.write(encodeHeaders(headers));
      });
    },
  };

  const onLine = (line: string) => {
    if (line.startsWith(RESULT)) report = jsonIn(line.slice(RESULT.length));
    if (line.startsWith(INTERIM)) interimStatus = line.slice(INTERIM.length);
    if (line !== STARTED) return;
    // Now, so that nothing stays even if this process is killed outright.
    removeDirectory();
    let elapsed = 0;
    const tick = () => {
      const done = Math.min(elapsed++, seconds);
      context.progress({ done, total: seconds, message: `s of load on ${origin}` });
    };
    tick();
    ticker = setInterval(tick, 1000);
  };
  try {
    await writeFile(join(directory, 'run.lua'), SCRIPT, { mode: 0o600 });
    const args = [
      `--threads=${load.threads}`,
      `--connections=${load.connections}`,
      `--duration=${seconds}s`,
      `--timeout=${load.timeout_seconds}s`,
      '--script=run.lua',
      origin,
    ];
    const input = encodeJob(job);
    const ending = await execute({ args, seconds, directory, input, onLine, updates }, context);
    if (interimStatus !== undefined) throw interimReplyError(origin, interimStatus);
    const { data } = figures.safeParse(report);
    if (data) return job.inspectReplies ? data : { ...data, inspected: undefined };
    const code = ending.startsWith('unable to connect') ? 'unreachable' : 'unavailable';
    throw new UnifiError(code, `wrk gave no result: ${ending}.`, {
      hint: `Check that the target is still up, and that ${WRK_PATH.name} is wrk 4.`,
    });
  } finally {
    ended.abort();
    clearInterval(ticker);
    removeDirectory();
  }
}

function interimReplyError(origin: string, status: string): UnifiError {
  return new UnifiError(
    'unsupported',
    `${origin} sends an interim reply (HTTP ${status}), which wrk would count as a request served. The test was stopped.`,
    { hint: 'Test a route that sends none, or turn off Early Hints on the server for the test.' },
  );
}

/** Settles only once the process is gone, with what it said or how it ended. */
async function execute(
  { args, seconds, directory, input, onLine, updates }: Execution,
  { settings, signal }: Context,
): Promise<string> {
  signal.throwIfAborted();
  const named = settings.get(WRK_PATH);
  const child = spawn(named === basename(named) ? named : resolve(named), args, {
    cwd: directory,
    env: { PATH: settings.variable('PATH'), LD_LIBRARY_PATH: settings.variable('LD_LIBRARY_PATH') },
    signal,
    killSignal: 'SIGKILL',
    stdio: Array.from({ length: FIRST_UPDATE_FD + (updates?.pipes ?? 0) }, () => 'pipe' as const),
  });
  // Not spawn's own timeout, whose timer outlives a program that could not be started.
  const watchdog = setTimeout(() => child.kill('SIGKILL'), timerMs(seconds + GRACE_SECONDS));
  let complaint = '';
  let failure: Error | undefined;
  child.on('error', (error) => (failure = error));
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    complaint = (complaint + text).slice(0, 500);
  });
  createInterface(child.stdout).on('line', (line) => onLine?.(line));
  // A program that ends without reading says why on stderr.
  child.stdin.on('error', () => undefined).end(input);
  const pipes = child.stdio.slice(FIRST_UPDATE_FD) as Writable[];
  // A renewal can be written just as wrk exits.
  updates?.onOpen(pipes.map((pipe) => pipe.on('error', () => undefined)));
  const ending = await new Promise<string>((done) => {
    child.on('close', (code, killer) => done(`it ended with ${killer ?? `code ${String(code)}`}`));
  });
  clearTimeout(watchdog);

  signal.throwIfAborted();
  if (!failure) return complaint.trim() || ending;
  const problem = systemCode(failure) === 'ENOENT' ? 'was not found' : 'cannot be run';
  throw new UnifiError('unsupported', `Load tests need the wrk program, and ${named} ${problem}.`, {
    hint: INSTALL_HINT,
    cause: failure,
  });
}
