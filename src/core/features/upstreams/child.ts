// MCP over a child's stdin and stdout. The SDK's own transport stops only the process that it
// started, which with npx is not the server, and stops nothing if we are killed.
import {
  type JSONRPCMessage,
  serializeMessage,
  type Transport,
} from '@modelcontextprotocol/client';
import { getDefaultEnvironment } from '@modelcontextprotocol/client/stdio';
import spawn from 'cross-spawn';
import type { ChildProcess } from 'node:child_process';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../util/errors.ts';
import type { Launch, UpstreamSecrets } from './config.ts';
import { MessageReader } from './message-reader.ts';

type Program = Extract<Launch, { transport: 'stdio' }>;

const WINDOWS = process.platform === 'win32';
const GRACE_MS = 500;
const STDERR_KEPT = 8192;

export class ChildTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** Why it stopped, unless we asked it to. */
  ending: string | undefined;
  /** The end of what it wrote to stderr. */
  stderr = '';
  readonly #program: Program;
  readonly #variables: UpstreamSecrets;
  readonly #reader = new MessageReader();
  #child: ChildProcess | undefined;
  #stop: (() => Promise<void>) | undefined;
  #closing: Promise<void> | undefined;

  constructor(program: Program, variables: UpstreamSecrets) {
    this.#program = program;
    this.#variables = variables;
  }

  async start(): Promise<void> {
    const { command, args, cwd } = this.#program;
    if (!existsSync(cwd)) throw new Error(`Its working folder, ${cwd}, is gone`);
    const env = { ...getDefaultEnvironment(), ...this.#variables };
    const child = spawn(command, args, { cwd, env, detached: !WINDOWS, windowsHide: true });
    this.#child = child;
    if (child.pid !== undefined) this.#stop = supervise(child, child.pid);
    // A broken pipe means that it has ended, which `exit` reports.
    child.stdin?.on('error', () => undefined);
    child.stdout?.on('data', (chunk: Buffer) => this.#receive(chunk));
    child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.stderr = (this.stderr + text).slice(-STDERR_KEPT);
    });
    child.on('exit', (code, signal) =>
      this.#fail(`It ended with ${signal ?? `status ${code ?? 0}`}`),
    );
    await new Promise((resolve, reject) => child.on('spawn', resolve).on('error', reject));
  }

  send(message: JSONRPCMessage): Promise<void> {
    this.#child?.stdin?.write(serializeMessage(message));
    return Promise.resolve();
  }

  close(): Promise<void> {
    return (this.#closing ??= Promise.resolve(this.#stop?.()).then(() => this.onclose?.()));
  }

  #fail(why: string): void {
    if (!this.#closing) this.ending = why;
    void this.close();
  }

  #receive(chunk: Buffer): void {
    try {
      for (const message of this.#reader.read(chunk)) this.onmessage?.(message);
    } catch (error) {
      this.#child?.stdout?.destroy();
      this.#fail(`Its output is not MCP: ${messageOf(error)}`);
    }
  }
}

/** Returns a function that stops a child and its descendants: first gracefully, then by force. */
function supervise(child: ChildProcess, pid: number): () => Promise<void> {
  const closed = ended(child);
  const grace = () => Promise.race([closed, sleep(GRACE_MS, undefined, { ref: false })]);
  if (WINDOWS) {
    return async () => {
      child.stdin?.end();
      await grace();
      if (child.exitCode === null) await ended(spawn('taskkill', ['/pid', `${pid}`, '/t', '/f']));
    };
  }

  // It kills the child's process group once its input closes, which happens however we end.
  const guard = spawn('/bin/sh', ['-c', `read _; kill -s KILL -- -${pid}`], {
    detached: true,
    env: {},
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const guardEnded = ended(guard);
  guard.stdin?.on('error', () => undefined);
  return async () => {
    child.stdin?.end();
    await grace();
    signalGroup(pid, 'SIGTERM');
    await grace();
    signalGroup(pid, 'SIGKILL');
    guard.kill('SIGKILL');
    await Promise.all([guardEnded, grace()]);
  };
}

function ended(child: ChildProcess): Promise<unknown> {
  return new Promise((resolve) => child.on('close', resolve).on('error', resolve));
}

function signalGroup(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-pid, signal);
  } catch {
    // None of the group is left.
  }
}
