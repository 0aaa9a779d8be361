// `/mcp`: a request of protocol 2026-07-28 stands alone, and an earlier one goes to its session.
import { toNodeHandler, toWebRequest } from '@modelcontextprotocol/node';
import { createMcpHandler, isLegacyRequest } from '@modelcontextprotocol/server';
import type { IncomingMessage } from 'node:http';
import readBody from 'raw-body';
import { MCP_MAX_REQUEST_BYTES } from '../../core/platform/settings/mcp.ts';
import { readCommandLineMessage, RunningCommands } from '../command-line/running-commands.ts';
import type { Host } from '../host.ts';
import { createServer } from '../server.ts';
import { ParseRefusal, Refusal } from './reply.ts';
import type { Route } from './route.ts';
import type { Sessions } from './sessions.ts';

export function mcpRoute(host: Host, sessions: Sessions): Route {
  const limit = host.runtime.settings.get(MCP_MAX_REQUEST_BYTES);
  const commands = new RunningCommands();
  return {
    // No GET: the server says nothing unasked, so it needs no standing stream.
    methods: sessions.stateless ? ['POST'] : ['POST', 'DELETE'],
    async handle({ request, response, admit }) {
      const bearer = await admit();
      const body = request.method === 'POST' ? await readJson(request, limit) : undefined;
      if (await isLegacyRequest(await toWebRequest(request, null), body)) {
        return sessions.handle(request, response, bearer, body);
      }
      const command = readCommandLineMessage(body);
      if (command?.method === 'notifications/cancelled') {
        if (commands.interrupt(bearer.principal.id, command.params.requestId ?? '')) {
          return void response.writeHead(202).end();
        }
        throw new Refusal(404, 'That call is not running here.');
      }
      const commandLine = command && commands.link(bearer.principal.id, response);
      const caller = { channel: 'http' as const, identify: bearer.identify };
      const handler = createMcpHandler(
        ({ era }) => createServer(host, { era, caller, commandLine }),
        {
          legacy: 'reject',
          // A stream carries keep-alives, without which a proxy would cut a long command off.
          responseMode: command ? 'sse' : 'auto',
        },
      );
      return toNodeHandler(handler)(request, response, body);
    },
  };
}

async function readJson(request: IncomingMessage, limit: number): Promise<unknown> {
  const length = request.headers['content-length'] ?? null;
  try {
    return JSON.parse(await readBody(request, { limit, length, encoding: 'utf8' }));
  } catch (error) {
    if ((error as readBody.RawBodyError).type !== 'entity.too.large') throw new ParseRefusal();
    // The rest of the body is dropped as it comes, so that the sender gets to read the reply.
    request.resume();
    throw new Refusal(
      413,
      `The request is longer than ${limit} bytes (${MCP_MAX_REQUEST_BYTES.name}).`,
    );
  }
}
