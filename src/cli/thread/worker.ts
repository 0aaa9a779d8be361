// The worker thread's entry point. It owns the session: the store, the demo's simulator or the login.
import { once } from 'node:events';
import { MessageChannel, type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { Settings } from '../../core/platform/settings/settings.ts';
import { interrupted } from '../../core/util/errors.ts';
import { runSession } from '../session.ts';
import type { Tools } from '../tools.ts';
import {
  type CallEvent,
  type OpenedSession,
  packOutcome,
  type Question,
  settle,
  type Settled,
  type ThreadCall,
  type ThreadData,
  unwrap,
} from './messages.ts';

/** Reports once when the session is open, and once when it has closed or failed to open. */
async function serveSession(parent: MessagePort, data: ThreadData): Promise<void> {
  const { directories, version, options, warnings } = data;
  const environment = { settings: Settings.fromProcess(), directories, version };
  const warn = (text: string) => warnings.postMessage(text);
  await runSession(environment, { ...options, warn }, async ({ tools, runtime }) => {
    const value = { server: tools.server, directories: runtime.directories };
    parent.postMessage({ value } satisfies Settled<OpenedSession>);
    await new Promise<void>((close) => {
      parent.on('message', (message: ThreadCall | 'close') => {
        if (message === 'close') close();
        else void serveCall(tools, message);
      });
    });
  });
}

async function serveCall(tools: Tools, { request, canAsk, port }: ThreadCall): Promise<void> {
  const stop = new AbortController();
  port.once('message', () => stop.abort(interrupted()));
  const call = tools.call({
    ...request,
    signal: stop.signal,
    ask: canAsk ? (...args) => askParent<boolean>(port, { hook: 'ask', args }) : undefined,
    onWarnings: (...args) => askParent<undefined>(port, { hook: 'onWarnings', args }),
    onProgress: (progress) => port.postMessage({ kind: 'progress', progress } satisfies CallEvent),
  });
  const outcome = await settle(call.then(packOutcome));
  port.postMessage({ kind: 'end', outcome } satisfies CallEvent);
}

async function askParent<Answer>(port: MessagePort, question: Question): Promise<Answer> {
  const { port1: answers, port2: reply } = new MessageChannel();
  port.postMessage({ kind: 'question', question, reply } satisfies CallEvent, [reply]);
  const [answer] = (await once(answers, 'message')) as [Settled<Answer>];
  answers.close();
  return unwrap(answer);
}

const parent = parentPort;
if (!parent) throw new Error('This module runs only on a worker thread.');
void settle(serveSession(parent, workerData as ThreadData)).then((end) => parent.postMessage(end));
