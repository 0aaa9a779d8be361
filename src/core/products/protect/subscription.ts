// One of Protect's WebSockets, kept open across restarts and broken links.
import { addAbortSignal, type Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { titleOf } from '../../fleet/model.ts';
import { isNestedTooDeep } from '../../platform/http/nesting.ts';
import type { ConsoleContext } from '../../tool/context.ts';
import { hasCode, messageOf, UnifiError } from '../../util/errors.ts';
import { protectOf } from './api.ts';

const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 30_000;

const messageSchema = z.object({ type: z.string(), item: z.record(z.string(), z.unknown()) });

export type Message = z.output<typeof messageSchema>;

export interface Listening {
  /** Ends the messages, without an error. */
  until: AbortSignal;
  /** Called whenever the link breaks. Protect does not send later what was missed. */
  onGap: (reason: string) => void;
}

/** A first connection that fails is an error. A later one is tried until it works or is refused. */
export async function* messagesFrom(
  path: string,
  context: ConsoleContext,
  { until, onGap }: Listening,
): AsyncGenerator<Message> {
  let stream: Readable | undefined = await open(path, context);
  let pauseMs = FIRST_PAUSE_MS;
  try {
    for (;;) {
      if (stream) {
        let reason = `${titleOf(context)} closed the connection.`;
        try {
          for await (const chunk of addAbortSignal(until, stream)) {
            pauseMs = FIRST_PAUSE_MS;
            yield* parse(String(chunk));
          }
        } catch (error) {
          until.throwIfAborted();
          reason = messageOf(error);
        }
        onGap(reason);
      }
      await sleep(pauseMs, undefined, { signal: until });
      pauseMs = Math.min(pauseMs * 2, LONGEST_PAUSE_MS);
      stream = await reopen(path, context, until);
    }
  } catch (error) {
    if (!until.aborted) throw error;
  }
}

async function open(path: string, context: ConsoleContext): Promise<Readable> {
  try {
    return await protectOf(context).subscribe(path);
  } catch (error) {
    const refused = hasCode(error, 'api_error', 'not_found', 'bad_response');
    if (!refused || context.controller.type !== 'cloud') throw error;
    throw new UnifiError('unsupported', error.message, {
      hint: 'The cloud connector may not carry WebSockets. Add the console as a local controller.',
    });
  }
}

/**
 * Returns undefined while the console is down. A refused key is not retried, since that could lock
 * it out.
 */
async function reopen(path: string, context: ConsoleContext, until: AbortSignal) {
  const fleet = (await context.fleet()).within({ signal: until, mayWrite: false });
  try {
    return await open(path, { ...context, api: await fleet.api(context.console) });
  } catch (error) {
    if (hasCode(error, 'auth', 'forbidden', 'certificate')) throw error;
    return undefined;
  }
}

/** Nothing, for a message that is not in the documented form. */
function parse(text: string): Message[] {
  if (isNestedTooDeep(text)) return [];
  try {
    return [messageSchema.parse(JSON.parse(text))];
  } catch {
    return [];
  }
}
