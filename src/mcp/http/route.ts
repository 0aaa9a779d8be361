import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Bearer } from './gate.ts';

interface Visit {
  request: IncomingMessage;
  response: ServerResponse;
  url: URL;
  /** Checks Host, Origin and the token, or throws. A route that does not call it is open to all. */
  admit: () => Promise<Bearer>;
}

export interface Route {
  methods: string[];
  handle(visit: Visit): void | Promise<void>;
}
