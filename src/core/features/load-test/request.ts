// HTTP requests are written out here, whole, so that wrk's script copies bytes and builds none.
import * as z from 'zod';
import { invalid } from '../../util/errors.ts';

/** Without HEAD: wrk would wait for a body that never comes. */
const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'] as const;
export const method = z.enum(METHODS);
type Method = z.output<typeof method>;

export const headerMap = z.record(z.string(), z.string());
export type HeaderMap = z.output<typeof headerMap>;

export interface Request {
  method: Method;
  /** With its query. */
  path: string;
  headers: HeaderMap;
  body?: Buffer | undefined;
}

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const CONTROL = /(?!\t)\p{Cc}/u;
/** These decide where a request or its reply ends. */
const FRAMING = ['content-length', 'transfer-encoding', 'upgrade', 'expect'];

export function headerOf(headers: HeaderMap, name: string): string | undefined {
  return Object.entries(headers).findLast(([key]) => key.toLowerCase() === name)?.[1];
}

/** Later headers replace earlier ones, however they are capitalised. */
export function mergeHeaders(...layers: (HeaderMap | undefined)[]): HeaderMap {
  const entries = layers.flatMap((layer) => Object.entries(layer ?? {}));
  const byName = new Map(entries.map((entry) => [entry[0].toLowerCase(), entry]));
  return Object.fromEntries(byName.values());
}

/** No message quotes a value, or a name that is not one: either may be a secret. */
export function checkHeaders(headers: HeaderMap): HeaderMap {
  for (const [name, value] of Object.entries(headers)) {
    if (!HEADER_NAME.test(name)) {
      throw invalid(
        'A header has an invalid name.',
        'A name is letters, digits and dashes, with no space or colon.',
      );
    }
    if (CONTROL.test(value)) {
      throw invalid(
        `The ${name} header holds a line break or another control character.`,
        'Keep each header to one line of text.',
      );
    }
    if (FRAMING.includes(name.toLowerCase())) {
      throw invalid(
        `The ${name} header cannot be set.`,
        'Leave it out: each request is sent whole, with its length.',
      );
    }
  }
  return headers;
}

/** The path as typed. Only what a request line cannot carry is encoded: spaces and non-ASCII. */
export function wirePath(path: string): string {
  if (/\p{Cc}|#/u.test(path)) {
    throw invalid(
      'A path holds a #, a line break or another control character.',
      'Remove it, or write it percent-encoded, as %23 for #.',
    );
  }
  return path.replace(/[^!-~]+/g, percentEncode);
}

/** The round trip replaces a lone surrogate, on which `encodeURIComponent` would throw. */
export const percentEncode = (text: string) => encodeURIComponent(Buffer.from(text).toString());

export function headerLines(headers: HeaderMap): string[] {
  return Object.entries(checkHeaders(headers)).map(([name, value]) => `${name}: ${value}`);
}

export function serialise({ method, path, headers, body }: Request): Buffer {
  const sized = body !== undefined || ['POST', 'PUT', 'PATCH'].includes(method);
  const lines = [
    `${method} ${wirePath(path)} HTTP/1.1`,
    ...headerLines(headers),
    ...(sized ? [`Content-Length: ${body?.length ?? 0}`] : []),
  ];
  return Buffer.concat([Buffer.from(`${lines.join('\r\n')}\r\n\r\n`), body ?? Buffer.alloc(0)]);
}

export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A JSON object or list says so, unless another header is laid over this. */
export function impliedType(body: Buffer | undefined): HeaderMap {
  const isJson = body !== undefined && typeof jsonIn(body.toString()) === 'object';
  return isJson ? { 'Content-Type': 'application/json' } : {};
}
