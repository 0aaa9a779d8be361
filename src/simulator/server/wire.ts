// Between Node's HTTP objects and the plain requests and replies that routes deal in.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { gzipSync } from 'node:zlib';
import type { Faults } from '../state/faults.ts';
import { html, type Reply, type Request } from './messages.ts';

const NO_BYTES = Buffer.alloc(0);

export async function readRequest(incoming: IncomingMessage): Promise<Request> {
  const { method = 'GET', url = '/', headers } = incoming;
  const hasBody = 'content-length' in headers || 'transfer-encoding' in headers;
  const bytes = hasBody ? await buffer(incoming) : NO_BYTES;
  const [path = '/'] = url.split('?', 1);
  const query = new URLSearchParams(url.slice(path.length));
  return { method, path, query, headers, bytes, body: parseBody(bytes, headers['content-type']) };
}

function parseBody(bytes: Buffer, contentType = ''): unknown {
  if (bytes.length === 0) return undefined;
  const text = bytes.toString();
  try {
    return contentType.includes('json') ? JSON.parse(text) : text;
  } catch {
    // Left as text, for the route to refuse in its own API's words.
    return text;
  }
}

/** The reply of a machine too broken to reach any route, if the faults describe one. */
export function brokenReply(faults: Faults, { path, query }: Request): Reply | undefined {
  if (faults.reply) return faults.reply;
  if (faults.garbage) return { status: 200, body: '{"data":[{"\u0000\u001b[2J<<<' };
  if (faults.booting) {
    return path === '/' || path.endsWith('/login')
      ? html('UniFi OS is starting')
      : html('502 Bad Gateway', 502);
  }
  if (faults.redirectTo === undefined) return undefined;
  const search = query.size > 0 ? `?${query.toString()}` : '';
  return { status: 307, headers: { location: faults.redirectTo + path + search } };
}

export async function sendReply(response: ServerResponse, reply: Reply, faults: Faults) {
  const { status, headers, body = '', stream } = reply;
  if (stream) {
    response.writeHead(status, headers);
    if (!faults.cutOff) return pipeline(Readable.from(stream), response);
    cutOff(response, await buffer(Readable.from(stream).take(1)));
    return;
  }
  const text = typeof body === 'string' ? body : JSON.stringify(body);
  const bytes = faults.gzip ? gzipSync(text) : Buffer.from(text);
  response.writeHead(status, {
    ...(text && { 'content-type': 'application/json' }),
    'content-length': bytes.length,
    ...headers,
  });
  if (faults.cutOff) cutOff(response, bytes);
  else response.end(bytes);
}

function cutOff(response: ServerResponse, bytes: Uint8Array): void {
  response.write(bytes.subarray(0, bytes.length >> 1), () => response.destroy());
}
