import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { ServerNotification, ServerRequest } from '@modelcontextprotocol/sdk/types.js';
import type { Caller, Progress } from '../core/tool/caller.ts';
import type { Host } from './host.ts';

export type RequestExtra = RequestHandlerExtra<ServerRequest, ServerNotification>;

/** One request, as the handlers see it. */
export interface Exchange {
  host: Host;
  caller: Caller;
  signal: AbortSignal;
  onProgress?: (progress: Progress) => void;
}
