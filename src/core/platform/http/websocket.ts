// A WebSocket along the same trusted route as any request. It takes no place in the pool, since it
// may stay open for days.
import type { IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { createWebSocketStream, WebSocket } from 'ws';
import { UnifiError } from '../../util/errors.ts';
import { timerMs } from '../../util/values.ts';
import type { Endpoint } from './endpoint.ts';
import type { Bounds, HttpRequest, Reply } from './exchange.ts';
import { connectFailure, type HttpRoute, timedOut } from './route.ts';
import { openTrusted } from './trust.ts';
import { abortable } from './waiting.ts';

const LONGEST_REFUSAL = 64 * 1024;

/** If the upgrade is accepted, the reply's `stream` gives each message as one chunk. */
export async function openWebSocket(
  endpoint: Endpoint & { name: string },
  route: HttpRoute,
  { path, headers }: HttpRequest,
  bounds: Bounds,
): Promise<Reply> {
  const { title, timeoutSeconds, maxBytes } = bounds;
  const deadline = AbortSignal.timeout(timerMs(timeoutSeconds));
  const opening = AbortSignal.any([bounds.signal, deadline]);
  let connection;
  try {
    const trusted = (connection = await openTrusted(endpoint, route, opening));
    const socket = new WebSocket(endpoint.url + path, {
      headers,
      maxPayload: maxBytes,
      createConnection: () => trusted,
    });
    const reply = await abortable(answerTo(socket, bounds), opening);
    if (!reply.stream) connection.destroy();
    return reply;
  } catch (error) {
    connection?.destroy();
    bounds.signal.throwIfAborted();
    throw deadline.aborted
      ? timedOut(route, timeoutSeconds, title)
      : connectFailure(error, route, title);
  }
}

function answerTo(socket: WebSocket, bounds: Bounds): Promise<Reply> {
  return new Promise((resolve, reject) => {
    socket.on('error', reject);
    // Listen at once, since the first message may have arrived with the upgrade.
    socket.once('open', () =>
      resolve({ status: 101, headers: {}, text: '', stream: messagesOf(socket, bounds) }),
    );
    socket.once('unexpected-response', (_, response: IncomingMessage) => {
      const { statusCode: status = 0, headers } = response;
      resolve(text(upTo(LONGEST_REFUSAL, response)).then((text) => ({ status, headers, text })));
    });
  });
}

async function* upTo(most: number, body: AsyncIterable<Buffer>) {
  for await (const chunk of body) {
    yield chunk;
    if ((most -= chunk.length) <= 0) return;
  }
}

/** A dead connection looks the same as an idle one, so send pings to detect it. */
function messagesOf(socket: WebSocket, { title, signal, timeoutSeconds }: Bounds): Readable {
  const stream = createWebSocketStream(socket, { readableObjectMode: true });
  let answered = true;
  const pinging = setInterval(() => {
    if (answered || socket.isPaused) socket.ping();
    else stream.destroy(silent(title, timeoutSeconds));
    answered = false;
  }, timerMs(timeoutSeconds));
  const abort = () => stream.destroy(signal.reason as Error);

  socket.on('pong', () => (answered = true)).on('message', () => (answered = true));
  signal.addEventListener('abort', abort);
  stream.once('end', () => stream.destroy());
  stream.once('close', () => {
    clearInterval(pinging);
    signal.removeEventListener('abort', abort);
  });
  // A failure may come before the caller listens; reading the stream then reports it.
  return stream.on('error', () => undefined);
}

function silent(title: string, seconds: number): UnifiError {
  return new UnifiError('timeout', `${title}: no answer to a ping in ${seconds} s.`, {
    hint: 'Check the link, and whether the console is restarting.',
  });
}
