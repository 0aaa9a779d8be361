// Everything that the HTTP server answers, by path.
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Bearer } from './gate.ts';
import { sendJson } from './reply.ts';
import type { Sessions } from './sessions.ts';

export interface Visit {
  request: IncomingMessage;
  response: ServerResponse;
  /** Checks Host, Origin and the token, or throws. A route that does not call it is open to all. */
  admit: () => Promise<Bearer>;
}

export interface Route {
  methods: string[];
  handle(visit: Visit): void | Promise<void>;
}

export function routesOf(sessions: Sessions): Map<string, Route> {
  return new Map<string, Route>([
    [
      '/healthz',
      {
        methods: ['GET', 'HEAD'],
        handle: ({ response }) => sendJson(response, 200, { status: 'ok' }),
      },
    ],
    [
      '/mcp',
      {
        // No GET: the server says nothing unasked, so it needs no standing stream.
        methods: sessions.stateless ? ['POST'] : ['POST', 'DELETE'],
        handle: async ({ request, response, admit }) =>
          sessions.handle(request, response, await admit()),
      },
    ],
  ]);
}
