// A session whose tools run on a worker thread, so that a long read never blocks the terminal.
import { once } from 'node:events';
import { MessageChannel, Worker } from 'node:worker_threads';
import type { Environment } from '../environment.ts';
import { createProgress } from '../render/progress.ts';
import { interruptSignal, type Session } from '../session.ts';
import type { ToolCall, ToolOutcome, Tools } from '../tools.ts';
import {
  type CallEvent,
  type OpenedSession,
  type PackedOutcome,
  type Question,
  settle,
  type Settled,
  type ThreadCall,
  type ThreadData,
  unpackOutcome,
  unwrap,
} from './messages.ts';

/** V8's default would let the second heap hold far more garbage between collections. */
const YOUNG_GENERATION_MB = 8;

/** Like `runSession`. Its tools cannot follow a stream or deliver a file. */
export async function runThreadedSession<T>(
  environment: Environment,
  options: ThreadData['options'],
  work: (session: Session) => Promise<T>,
): Promise<T> {
  const { directories, version, warn } = environment;
  const signal = interruptSignal();
  const progress = createProgress(process.stderr);
  const { port1: incomingWarnings, port2: warnings } = new MessageChannel();
  incomingWarnings.on('message', (text: string) => {
    progress.clear();
    warn(text);
  });
  // An uncaught error on the worker is thrown on this thread, and ends the process as any crash does.
  const worker = new Worker(new URL('tools-thread.js', import.meta.url), {
    workerData: { directories, version, options, warnings } satisfies ThreadData,
    transferList: [warnings],
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB },
  });
  const opened = await nextReport<OpenedSession>(worker);
  const runtime = { ...environment, directories: opened.directories };
  const tools: Tools = { server: opened.server, call: (call) => callWorker(worker, call) };
  try {
    return await work({ runtime, tools, signal, progress });
  } finally {
    progress.clear();
    worker.postMessage('close');
    await nextReport(worker);
  }
}

async function nextReport<T>(worker: Worker): Promise<T> {
  const [report] = (await once(worker, 'message')) as [Settled<T>];
  return unwrap(report);
}

async function callWorker(worker: Worker, call: ToolCall): Promise<ToolOutcome> {
  const { tool, arguments: input, controls, signal } = call;
  signal.throwIfAborted();
  const { port1: events, port2: port } = new MessageChannel();
  const request = { tool, arguments: input, controls };
  const canAsk = call.ask !== undefined;
  worker.postMessage({ request, canAsk, port } satisfies ThreadCall, [port]);

  const abort = () => events.postMessage('abort');
  signal.addEventListener('abort', abort);
  const outcome = await new Promise<Settled<PackedOutcome>>((end) => {
    events.on('message', (event: CallEvent) => {
      if (event.kind === 'end') end(event.outcome);
      else if (event.kind === 'progress') call.onProgress?.(event.progress);
      else void settle(answer(call, event.question)).then((one) => event.reply.postMessage(one));
    });
  });
  signal.removeEventListener('abort', abort);
  events.close();
  return unpackOutcome(unwrap(outcome));
}

async function answer(call: ToolCall, { hook, args }: Question): Promise<unknown> {
  return hook === 'ask' ? call.ask?.(...args) : call.onWarnings?.(...args);
}
