// The calls of remote command lines that this process is running, and what can end them.
//
// MCP cancels a call by closing its stream, which loses the reply. But after Ctrl-C a command prints
// what it has so far. So it first sends `notifications/cancelled`, and keeps its stream open.
import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import * as z from 'zod';
import { hasCode, interrupted, UnifiError } from '../../core/util/errors.ts';
import type { Exchange } from '../exchange.ts';
import { COMMAND_LINE_KEY } from './contract.ts';

const TOKEN_CHECK_MS = 10_000;

const commandLineMessage = z.object({
  method: z.enum(['tools/call', 'notifications/cancelled']),
  params: z.object({
    requestId: z.string().optional(),
    _meta: z.object({ [COMMAND_LINE_KEY]: z.object({}) }),
  }),
});

/** Undefined for a message of any other client. */
export const readCommandLineMessage = (body: unknown) => commandLineMessage.safeParse(body).data;

/** One HTTP request of a remote command line. */
export interface CommandLineLink {
  /** Runs `work` under a signal. An `endless` call, such as a tail, does not delay a shutdown. */
  run<T>(
    exchange: Exchange,
    options: { endless: boolean },
    work: (signal: AbortSignal) => Promise<T>,
  ): Promise<T>;
  /** Resolves once the caller has read enough for more to be sent. */
  drained(signal: AbortSignal): Promise<void>;
}

export class RunningCommands {
  /** By principal and request id, so that no caller can interrupt another. */
  readonly #calls = new Map<string, AbortController>();

  /** False if the call has ended, or runs on another replica. */
  interrupt(principalId: string, requestId: string): boolean {
    const call = this.#calls.get(`${principalId} ${requestId}`);
    call?.abort(interrupted());
    return call !== undefined;
  }

  link(principalId: string, response: ServerResponse): CommandLineLink {
    return {
      run: async (exchange, { endless }, work) => {
        const key = `${principalId} ${exchange.request.id}`;
        const call = new AbortController();
        this.#calls.set(key, call);
        try {
          return await runUntilEnded(exchange, call, endless, work);
        } finally {
          this.#calls.delete(key);
        }
      },
      async drained(signal) {
        signal.throwIfAborted();
        if (response.writableNeedDrain) await once(response, 'drain', { signal });
      },
    };
  }
}

async function runUntilEnded<T>(
  { host, signal, caller }: Exchange,
  call: AbortController,
  endless: boolean,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const interrupt = () => call.abort(interrupted());
  // A tool ends quietly when it is aborted, so the caller must be told that it was not their doing.
  let cutShortBy: UnifiError | undefined;
  const cutShort = (error: UnifiError) => {
    cutShortBy ??= error;
    interrupt();
  };
  const onStopping = () =>
    cutShort(
      new UnifiError('unavailable', 'The server is stopping.', { hint: 'Run the command again.' }),
    );
  const checkToken = () =>
    void caller.identify().catch((error: unknown) => {
      if (hasCode(error, 'auth')) cutShort(error);
    });

  if (signal.aborted) interrupt();
  signal.addEventListener('abort', interrupt);
  if (endless) host.stopping.addEventListener('abort', onStopping);
  // Otherwise a tail would outlive the revocation of its token.
  const tokenTimer = endless ? setInterval(checkToken, TOKEN_CHECK_MS) : undefined;
  try {
    return await work(call.signal).finally(() => {
      if (cutShortBy) throw cutShortBy;
    });
  } finally {
    clearInterval(tokenTimer);
    signal.removeEventListener('abort', interrupt);
    host.stopping.removeEventListener('abort', onStopping);
  }
}
