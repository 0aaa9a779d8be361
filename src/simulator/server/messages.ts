import type { IncomingHttpHeaders, OutgoingHttpHeaders } from 'node:http';

export interface Request {
  method: string;
  /** As it was sent, without the query. */
  path: string;
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  /** Parsed, where it is JSON; otherwise the text. Undefined when empty. */
  body: unknown;
  bytes: Buffer;
}

export interface Reply {
  status: number;
  headers?: OutgoingHttpHeaders;
  /** A string is sent as it is, and anything else as JSON. */
  body?: unknown;
  /** Sent in place of `body`, at the pace that the client reads. */
  stream?: Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
  /** Makes it a WebSocket, which is asked often for the messages that it has not yet given. */
  news?: () => unknown[];
}

export const json = (body: unknown, status = 200): Reply => ({ status, body });

export const html = (title: string, status = 200): Reply => ({
  status,
  headers: { 'content-type': 'text/html' },
  body: `<!doctype html><html><head><title>${title}</title></head><body></body></html>`,
});

export const binary = (contentType: string, chunks: Reply['stream']): Reply => ({
  status: 200,
  headers: { 'content-type': contentType },
  stream: chunks,
});

/** Thrown by a route, and answered in the error shape of the route's API. */
export class Refusal extends Error {
  readonly status: number;
  /** The vendor's code, where the API's usual one for the status will not do. */
  readonly code: string | undefined;
  readonly headers: OutgoingHttpHeaders = {};

  constructor(status: number, message: string, code?: string) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

export function found<T>(thing: T | undefined, what: string): T {
  if (thing === undefined) throw new Refusal(404, `${what} not found`);
  return thing;
}

/** The fields of a request's JSON object. */
export function fieldsOf(body: unknown): Record<string, unknown> {
  if (typeof body === 'object' && body !== null && !Array.isArray(body)) return { ...body };
  throw new Refusal(400, 'Expected a JSON object');
}

export function integerParameter(
  query: URLSearchParams,
  name: string,
  { fallback, least = 0, most = 2 ** 31 - 1 }: { fallback: number; least?: number; most?: number },
): number {
  const text = query.get(name);
  if (text === null) return fallback;
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new Refusal(400, `${name} must be an integer from ${least} to ${most}`);
}
