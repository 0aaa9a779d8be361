// One request and its reply, on one connection, within one timeout.
import type { IncomingHttpHeaders } from 'node:http';
import { PassThrough, type Readable } from 'node:stream';
import { promisify } from 'node:util';
import { createGunzip, gunzip } from 'node:zlib';
import { type Client, type Dispatcher, errors } from 'undici';
import { messageOf, UnifiError } from '../../util/errors.ts';
import { timerMs } from '../../util/values.ts';
import { MAX_REPLY_BYTES } from '../settings/limits.ts';
import { isNestedTooDeep, MAX_REPLY_DEPTH } from './nesting.ts';
import type { PooledConnection, Pool } from './pool.ts';
import { connectFailure, systemCode, timedOut } from './route.ts';

export interface HttpRequest {
  method: string;
  /** With its query. */
  path: string;
  headers: Record<string, string>;
  body?: string | Uint8Array | undefined;
  /** Hand a successful reply over as it arrives, whatever its size. */
  stream?: boolean;
  /** Ask for a WebSocket, whose messages are then the reply's stream. */
  upgrade?: boolean | undefined;
}

export interface Reply {
  status: number;
  headers: IncomingHttpHeaders;
  /** Empty where `stream` is set. */
  text: string;
  stream?: Readable;
}

export interface Bounds {
  /** The prefix of every error message. */
  title: string;
  signal: AbortSignal;
  timeoutSeconds: number;
  maxBytes: number;
}

/** The connection broke. A retry may succeed. */
export class Dropped extends UnifiError {
  /** Whether the request may have reached the controller. */
  readonly sent: boolean;
  /** Whether the connection had been idle, and so may simply have been closed meanwhile. */
  readonly stale: boolean;

  constructor(title: string, connection: PooledConnection, cause: unknown) {
    super('unreachable', `${title}: the connection was dropped before the reply was complete.`, {
      hint: 'Try again. If it keeps happening, check the link and whether it is restarting.',
      cause,
    });
    this.sent = !connection.connecting;
    this.stale = connection.used;
  }
}

export async function exchange(pool: Pool, request: HttpRequest, bounds: Bounds): Promise<Reply> {
  const { title, signal, timeoutSeconds } = bounds;
  const connection = await pool.borrow(signal);
  const abort = () => connection.destroy(signal.reason as Error);
  const expire = () => connection.destroy(timedOut(pool.route, timeoutSeconds, title));
  const timer = setTimeout(expire, timerMs(timeoutSeconds));
  signal.addEventListener('abort', abort);

  const finish = () => {
    clearTimeout(timer);
    signal.removeEventListener('abort', abort);
    connection.used = true;
    pool.giveBack(connection);
  };
  const fail = (error: unknown): Error => {
    const failure = signal.aborted
      ? (signal.reason as Error)
      : explain(error, connection, pool, bounds);
    connection.destroy(failure);
    return failure;
  };

  try {
    signal.throwIfAborted();
    const { method, path, headers, body = null } = request;
    const sent = { method, path, headers, body };
    let reply: WholeReply;
    if (request.stream) {
      // A download may take any time, as long as it keeps moving.
      const begun = await connection.client.request({
        ...sent,
        bodyTimeout: timerMs(timeoutSeconds),
      });
      const { statusCode: status, headers } = begun;
      if (status < 300) {
        clearTimeout(timer);
        const stream = relay(begun.body, headers, fail).once('close', finish);
        return { status, headers, text: '', stream };
      }
      const refusal = new BoundedBody(bounds);
      for await (const chunk of begun.body) refusal.add(chunk as Buffer);
      reply = { status, headers, bytes: refusal.bytes };
    } else reply = await requestWhole(connection.client, sent, bounds);
    const text = await decode(reply.bytes, bounds);
    if (isNestedTooDeep(text)) throw malformed(title, `it is nested over ${MAX_REPLY_DEPTH} deep`);
    finish();
    return { status: reply.status, headers: reply.headers, text };
  } catch (error) {
    const failure = fail(error);
    finish();
    throw failure;
  }
}

/** Wraps the body in a stream that fails with a UnifiError, and aborts the request if abandoned. */
function relay(body: Readable, headers: IncomingHttpHeaders, fail: (error: unknown) => Error) {
  const stream = headers['content-encoding'] === 'gzip' ? createGunzip() : new PassThrough();
  body.on('error', (error) => stream.destroy(fail(error)));
  // Close at once, so that a connection with half a reply on it is never reused.
  stream.once('close', () => body.readableEnded || fail(undefined));
  // A failure may come before the caller listens; reading the stream then reports it.
  stream.on('error', () => undefined);
  return body.pipe(stream);
}

interface WholeReply extends Pick<Reply, 'status' | 'headers'> {
  bytes: Buffer;
}

class BoundedBody {
  readonly #bounds: Bounds;
  readonly #chunks: Buffer[] = [];
  #size = 0;

  constructor(bounds: Bounds) {
    this.#bounds = bounds;
  }

  add(chunk: Buffer): void {
    this.#size += chunk.length;
    if (this.#size > this.#bounds.maxBytes) throw tooLarge(this.#bounds);
    this.#chunks.push(chunk);
  }

  get bytes(): Buffer {
    return Buffer.concat(this.#chunks, this.#size);
  }
}

/** By `dispatch`, because the stream that `request` makes for each reply is measurable in a sweep. */
function requestWhole(client: Client, request: Dispatcher.DispatchOptions, bounds: Bounds) {
  return new Promise<WholeReply>((resolve, reject) => {
    const body = new BoundedBody(bounds);
    let status: number, headers: IncomingHttpHeaders;
    client.dispatch(request, {
      // undici tells its current handler API from the former one by this method.
      onRequestStart: () => undefined,
      onResponseStart: (_, ...head) => ([status, headers] = head),
      onResponseData: (_, chunk) => body.add(chunk),
      onResponseEnd: () => resolve({ status, headers, bytes: body.bytes }),
      onResponseError: (_, error) => reject(error),
    });
  });
}

const utf8 = new TextDecoder();
const inflate = promisify(gunzip);

async function decode(bytes: Buffer, bounds: Bounds): Promise<string> {
  // The cloud connector sends gzip without saying so, so the bytes decide, not the header.
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return utf8.decode(bytes);
  try {
    return utf8.decode(await inflate(bytes, { maxOutputLength: bounds.maxBytes }));
  } catch (error) {
    if (systemCode(error) === 'ERR_BUFFER_TOO_LARGE') throw tooLarge(bounds);
    throw malformed(bounds.title, error);
  }
}

function tooLarge({ title, maxBytes }: Bounds): UnifiError {
  const megabytes = Number((maxBytes / 1024 / 1024).toPrecision(3));
  return new UnifiError('limit_exceeded', `${title}: the reply is larger than ${megabytes} MB.`, {
    hint: `Ask for less, or raise ${MAX_REPLY_BYTES.name}.`,
  });
}

function malformed(title: string, cause: unknown): UnifiError {
  return new UnifiError('bad_response', `${title}: the reply is malformed: ${messageOf(cause)}.`, {
    hint: "Check that the address and port are the controller's.",
    cause,
  });
}

function explain(
  error: unknown,
  connection: PooledConnection,
  pool: Pool,
  bounds: Bounds,
): UnifiError {
  const { title } = bounds;
  if (error instanceof UnifiError) return error;
  if (connection.connecting && systemCode(error) !== 'ECONNRESET') {
    return connectFailure(error, pool.route, title);
  }
  if (error instanceof errors.BodyTimeoutError) {
    return timedOut(pool.route, bounds.timeoutSeconds, title);
  }
  if (error instanceof errors.HTTPParserError || error instanceof errors.HeadersOverflowError) {
    return malformed(title, error);
  }
  if (error instanceof errors.InvalidArgumentError) {
    return new UnifiError('invalid_input', `${title}: cannot send the request: ${error.message}.`, {
      hint: 'Check the path and the API key for line breaks and other stray characters.',
    });
  }
  return new Dropped(title, connection, error);
}
