import type { McpRequestContext, ServerContext } from '@modelcontextprotocol/server';
import type { Caller, Progress } from '../core/tool/caller.ts';
import type { Host } from './host.ts';

/** One request, as the handlers see it. */
export interface Exchange {
  host: Host;
  /** The SDK's names: `modern` is protocol 2026-07-28, and `legacy` is any earlier revision. */
  era: McpRequestContext['era'];
  request: ServerContext['mcpReq'];
  /** Whether the client can show its user a form. */
  canElicit: boolean;
  caller: Caller;
  signal: AbortSignal;
  onProgress?: (progress: Progress) => void;
}
