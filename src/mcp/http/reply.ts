import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';

/** A request that goes no further. */
export class Refusal extends Error {
  /** JSON-RPC's code for it. */
  readonly code: number = -32_000;
  readonly status: number;
  readonly headers: OutgoingHttpHeaders;

  constructor(status: number, message: string, headers: OutgoingHttpHeaders = {}) {
    super(message);
    this.status = status;
    this.headers = headers;
  }
}

export class ParseRefusal extends Refusal {
  override readonly code = -32_700;

  constructor() {
    super(400, 'The request is not valid JSON.');
  }
}

export function sendJson(
  response: ServerResponse,
  status: number,
  body: object,
  headers: OutgoingHttpHeaders = {},
): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify(body));
}

/** In JSON-RPC's form, which is the one that clients show to their users. */
export function sendRefusal(
  response: ServerResponse,
  { status, code, message, headers }: Refusal,
): void {
  sendJson(response, status, { jsonrpc: '2.0', error: { code, message }, id: null }, headers);
}
