// The MCP server for one stdio process, one HTTP session, or one request that has no session.
import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type ClientCapabilities,
  type Implementation,
  type jsonSchemaValidator,
  type McpRequestContext,
  type RequestId,
  Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import type { Caller, Selection } from '../core/tool/caller.ts';
import { collectingNames } from '../core/util/seen-names.ts';
import type { CommandLineLink } from './command-line/running-commands.ts';
import type { Exchange } from './exchange.ts';
import { SERVER_DESCRIPTION, serverInfo } from './handshake.ts';
import type { Host } from './host.ts';
import { cleanSentence } from './untrusted.ts';

const PROGRESS_INTERVAL_MS = 200;

/** Our only form checks its own answer, so the server needs no schema compiler. */
const UNCHECKED: jsonSchemaValidator = {
  getValidator: () => (data) => ({ valid: true, data: data as never, errorMessage: undefined }),
};

interface Connection {
  era: McpRequestContext['era'];
  caller: Caller;
  /** Called with the client's name once its handshake is over, or else before each request. */
  onReady?: (client: string | undefined) => void;
  onCancelled?: (request: RequestId) => void;
  /** Set where the client is a remote command line. */
  commandLine?: CommandLineLink | undefined;
}

/* eslint-disable @typescript-eslint/no-deprecated --
   McpServer would load every tool's code at start, and earlier revisions need the handshake's data. */
export function createServer(host: Host, connection: Connection) {
  const { era, caller, onReady, onCancelled, commandLine } = connection;
  const server = new Server(serverInfo(host.runtime.version), {
    ...SERVER_DESCRIPTION,
    jsonSchemaValidator: UNCHECKED,
  });
  server.oninitialized = () => onReady?.(server.getClientVersion()?.name);

  function exchangeOf(
    { mcpReq: request, sessionId }: ServerContext,
    signal: AbortSignal,
  ): Exchange {
    const capabilities =
      era === 'modern' ? clientOf(request).capabilities : server.getClientCapabilities();
    return {
      host,
      era,
      request,
      canElicit: showsForms(capabilities),
      caller: { ...caller, sessionId },
      signal,
      onProgress: progressTo(request),
    };
  }

  function serve<T>(context: ServerContext, work: (exchange: Exchange) => Promise<T>): Promise<T> {
    const { id, signal: cancelled } = context.mcpReq;
    if (era === 'modern') onReady?.(clientOf(context.mcpReq).info?.name);
    cancelled.addEventListener('abort', () => onCancelled?.(id));
    return host.serve(cancelled, (signal) =>
      collectingNames(() => work(exchangeOf(context, signal))),
    );
  }

  // Loaded on first use, so that `initialize` is answered sooner.
  const listing = () => import('./listing.ts');
  const calls = () => import('./call.ts');
  const commands = () => import('./command-line/answer.ts');
  const resources = () => import('./resources.ts');
  server.setRequestHandler('tools/list', (_, context) =>
    serve(context, async (exchange) => (await listing()).listTools(exchange)),
  );
  server.setRequestHandler('tools/call', ({ params }, context) =>
    serve(context, async (exchange) =>
      commandLine
        ? (await commands()).answerCommandLine(exchange, params, commandLine)
        : (await calls()).answerCall(exchange, params),
    ),
  );
  server.setRequestHandler('resources/list', (_, context) =>
    serve(context, async (exchange) => (await resources()).listResources(exchange)),
  );
  server.setRequestHandler('resources/templates/list', (_, context) =>
    serve(context, async (exchange) => (await resources()).listTemplates(exchange)),
  );
  server.setRequestHandler('resources/read', ({ params }, context) =>
    serve(context, async (exchange) => (await resources()).readResource(exchange, params.uri)),
  );
  return server;
}
/* eslint-enable @typescript-eslint/no-deprecated */

/** From 2026-07-28 there is no handshake: each request describes its client, and the SDK checks it. */
function clientOf({ envelope }: Exchange['request']) {
  const declared: Record<string, unknown> = envelope ?? {};
  return {
    info: declared[CLIENT_INFO_META_KEY] as Implementation | undefined,
    capabilities: declared[CLIENT_CAPABILITIES_META_KEY] as ClientCapabilities | undefined,
  };
}

/** An elicitation capability that names no mode means forms. */
function showsForms({ elicitation }: ClientCapabilities = {}): boolean {
  return elicitation !== undefined && (elicitation.form !== undefined || !elicitation.url);
}

/** A choice of controller that lasts as long as the connection. */
export function sessionSelection(): Selection {
  let selected: string | undefined;
  return {
    get: () => Promise.resolve(selected),
    set(name) {
      selected = name;
      return Promise.resolve();
    },
  };
}

/** A sweep reports every console, which is more than a client can use. Progress must only rise. */
function progressTo({ _meta, notify }: Exchange['request']): Exchange['onProgress'] {
  const progressToken = _meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let last = { done: -1, at: -Infinity };
  return ({ done, total, message }) => {
    const at = performance.now();
    if (done <= last.done || (done < total && at - last.at < PROGRESS_INTERVAL_MS)) return;
    last = { done, at };
    const params = {
      progressToken,
      progress: done,
      total,
      message: message && cleanSentence(message),
    };
    // A client that has gone away is no reason to fail the call.
    notify({ method: 'notifications/progress', params }).catch(() => undefined);
  };
}
