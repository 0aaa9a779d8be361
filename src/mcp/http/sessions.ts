// Streamable HTTP as it was before protocol 2026-07-28: with sessions, or without them on request.
import { NodeStreamableHTTPServerTransport } from '@modelcontextprotocol/node';
import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import {
  MCP_MAX_SESSIONS,
  MCP_SESSION_IDLE,
  MCP_STATELESS,
} from '../../core/platform/settings/mcp.ts';
import type { Host } from '../host.ts';
import { createServer, sessionSelection } from '../server.ts';
import type { Bearer } from './gate.ts';
import { Refusal } from './reply.ts';

interface Session {
  transport: NodeStreamableHTTPServerTransport;
  /** The id of the principal that opened it. */
  owner: string;
  requests: number;
  lastUsed: number;
}

export class Sessions {
  readonly stateless: boolean;
  readonly #host: Host;
  readonly #limits: { sessions: number; idleMs: number };
  readonly #open = new Map<string, Session>();

  constructor(host: Host) {
    const { settings } = host.runtime;
    this.#host = host;
    this.stateless = settings.get(MCP_STATELESS);
    this.#limits = {
      sessions: settings.get(MCP_MAX_SESSIONS),
      idleMs: settings.get(MCP_SESSION_IDLE) * 1000,
    };
  }

  async handle(
    request: IncomingMessage,
    response: ServerResponse,
    bearer: Bearer,
    body: unknown,
  ): Promise<void> {
    const id = this.stateless ? undefined : request.headers['mcp-session-id'];
    const session = id === undefined ? await this.#start(bearer) : this.#open.get(String(id));
    // Another token's session looks the same as none.
    if (session?.owner !== bearer.principal.id)
      throw new Refusal(404, 'Session not found. Initialize again.');

    session.requests += 1;
    try {
      await session.transport.handleRequest(request, response, body);
    } finally {
      session.requests -= 1;
      session.lastUsed = Date.now();
      // It was stateless, or its first request was no `initialize`.
      if (session.transport.sessionId === undefined) await session.transport.close();
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#open.values()].map(({ transport }) => transport.close()));
  }

  async #start({ principal, identify }: Bearer): Promise<Session> {
    const id = randomUUID();
    const transport = new NodeStreamableHTTPServerTransport({
      sessionIdGenerator: this.stateless ? undefined : () => id,
    });
    const session = { transport, owner: principal.id, requests: 0, lastUsed: Date.now() };
    if (!this.stateless) {
      this.#makeRoom();
      this.#open.set(id, session);
    }
    const server = createServer(this.#host, {
      era: 'legacy',
      caller: {
        channel: 'http',
        identify,
        selection: this.stateless ? undefined : sessionSelection(),
      },
      // A cancelled request gets no reply, which is what would have ended its stream.
      onCancelled: (request) => transport.closeSSEStream(request),
    });
    server.onclose = () => this.#open.delete(id);
    await server.connect(transport);
    return session;
  }

  /** Many clients never end a session, and many cannot renew one, so an idle one goes only when it must. */
  #makeRoom(): void {
    if (this.#open.size < this.#limits.sessions) return;
    const [idlest] = [...this.#open]
      .filter(
        ([, { requests, lastUsed }]) =>
          requests === 0 && Date.now() - lastUsed >= this.#limits.idleMs,
      )
      .sort(([, one], [, other]) => one.lastUsed - other.lastUsed);
    if (!idlest) {
      const message = `The limit of ${this.#limits.sessions} open sessions is reached. End one, or raise ${MCP_MAX_SESSIONS.name}.`;
      throw new Refusal(503, message, { 'retry-after': '60' });
    }
    const [id, { transport }] = idlest;
    this.#open.delete(id);
    void transport.close();
  }
}
