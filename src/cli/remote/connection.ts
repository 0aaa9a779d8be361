// Posts one JSON-RPC message to the server, and reads the messages that come back.
//
// The SDK's client would take longer to load than most commands take to run. This one also follows
// no redirect and retries nothing, so a token goes to one address and a change is sent once.
import { createParser } from 'eventsource-parser';
import { once } from 'node:events';
import { type IncomingMessage, request as httpRequest } from 'node:http';
import type { Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import * as z from 'zod';
import { inspect } from '../../core/platform/http/certificate.ts';
import { openTrusted } from '../../core/platform/http/trust.ts';
import { SERVER_FINGERPRINT } from '../../core/platform/settings/remote.ts';
import { hasCode, UnifiError } from '../../core/util/errors.ts';
import type { JsonObject } from '../../core/util/values.ts';
import type { Environment } from '../environment.ts';
import type { Login } from './login.ts';
import { notAServer, refusalOf } from './refusals.ts';

export const PROTOCOL_VERSION = '2026-07-28';
/** A server that is at work says so every 15 seconds. */
const SILENCE_MS = 60_000;

const incomingMessage = z.object({
  method: z.string().optional(),
  params: z.unknown().optional(),
  result: z.looseObject({}).optional(),
  error: z.object({ message: z.string() }).optional(),
});

type ServerMessage = z.output<typeof incomingMessage>;

interface ClientMessage {
  id?: string;
  method: string;
  params: JsonObject & { name?: string };
}

/** The request left, and no whole reply came. The server may or may not have acted on it. */
export class ReplyLost extends Error {}

export function endpointOf({ server, fingerprint }: Omit<Login, 'token'>) {
  const { origin, host } = new URL(server);
  return { url: origin, name: host, fingerprint, proxy: null, ca: null, insecure: false };
}

export async function* post(
  login: Login,
  environment: Environment,
  message: ClientMessage,
  signal: AbortSignal,
): AsyncGenerator<ServerMessage> {
  const socket = await connect(login, environment, signal);
  socket.setTimeout(SILENCE_MS, () => socket.destroy(new Error('it fell silent')));
  try {
    const response = await send(socket, login, message, signal);
    const status = response.statusCode ?? 0;
    if (status === 202) return;
    if (status === 200 && response.headers['content-type']?.startsWith('text/event-stream')) {
      for await (const data of eventsOf(response)) {
        // Time spent on a slow disk or pipe here is not the server's silence.
        socket.setTimeout(0);
        yield parseMessage(data) ?? fail(notAServer(login));
        socket.setTimeout(SILENCE_MS);
      }
      return;
    }
    const reply = parseMessage(await text(response));
    if (status === 200) yield reply ?? fail(notAServer(login));
    // A proxy gives these when the server behind it breaks off.
    else if (status >= 500 && !reply?.error) throw new Error(`a proxy answered HTTP ${status}`);
    else throw refusalOf(login, response, reply?.error?.message);
  } catch (error) {
    if (error instanceof UnifiError) throw error;
    throw new ReplyLost((error as Error).message, { cause: error });
  } finally {
    socket.destroy();
  }
}

function fail(error: Error): never {
  throw error;
}

/** Nothing is sent on the socket until its certificate has been checked. */
async function connect(login: Login, { settings }: Environment, signal: AbortSignal) {
  const endpoint = endpointOf(login);
  try {
    return await inspect(endpoint, { settings, signal }, (route, bounded) =>
      openTrusted(endpoint, route, bounded),
    );
  } catch (error) {
    // The transport's own advice is about controllers.
    if (!hasCode(error, 'certificate', 'unreachable', 'timeout')) throw error;
    const hint =
      error.code === 'certificate'
        ? `Nothing was sent. If the server's operator confirms that fingerprint, pin it with \`unifi login ${login.server} --fingerprint SHA256\`, or ${SERVER_FINGERPRINT.name}.`
        : 'Nothing was sent. Check that the unifi server is running, and the way to it. --local runs a command on this machine instead.';
    throw new UnifiError(error.code, error.message, { hint, details: error.details, cause: error });
  }
}

async function send(socket: Socket, login: Login, message: ClientMessage, signal: AbortSignal) {
  const { host, pathname } = new URL(login.server);
  const { method, params } = message;
  const request = httpRequest({
    method: 'POST',
    path: pathname,
    createConnection: () => socket,
    signal,
    headers: {
      host,
      authorization: `Bearer ${login.token}`,
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
      'mcp-protocol-version': PROTOCOL_VERSION,
      'mcp-method': method,
      ...(params.name !== undefined && { 'mcp-name': headerValue(params.name) }),
    },
  });
  // A failure after the headers have come shows on the response.
  request.on('error', () => undefined);
  request.end(JSON.stringify({ jsonrpc: '2.0', ...message }));
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  return response;
}

/** MCP's encoding for text that a header cannot carry. */
function headerValue(value: string): string {
  return /^[\w.-]+$/.test(value) ? value : `=?base64?${Buffer.from(value).toString('base64')}?=`;
}

async function* eventsOf(response: IncomingMessage): AsyncGenerator<string> {
  const ready: string[] = [];
  const parser = createParser({ onEvent: ({ data }) => ready.push(data) });
  for await (const chunk of response.setEncoding('utf8') as AsyncIterable<string>) {
    parser.feed(chunk);
    yield* ready.splice(0);
  }
}

function parseMessage(json: string): ServerMessage | undefined {
  try {
    return incomingMessage.parse(JSON.parse(json));
  } catch {
    return undefined;
  }
}
