// A connection to one MCP server, in any revision of the protocol. It throws only our own errors.
import {
  Client,
  ProtocolError,
  type RequestOptions,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Tool,
  type Transport,
} from '@modelcontextprotocol/client';
import * as z from 'zod';
import { checkDepth } from '../../platform/files/limits.ts';
import type { Runtime } from '../../platform/runtime.ts';
import {
  GATEWAY_CALL_TIMEOUT,
  GATEWAY_MAX_TOOLS,
  GATEWAY_START_TIMEOUT,
} from '../../platform/settings/gateway.ts';
import type { Context } from '../../tool/context.ts';
import { hasCode, UnifiError } from '../../util/errors.ts';
import { redact, scrub, secretsIn } from '../../util/redact.ts';
import { type JsonObject, timerMs } from '../../util/values.ts';
import { ChildTransport } from './child.ts';
import type { Launch, UpstreamSecrets } from './config.ts';
import { AnswerRefused, ServerFailure } from './failure.ts';
import { limitedFetch } from './limited-fetch.ts';
import { TOO_LARGE, tooLargeError } from './message-reader.ts';
import { type RemoteTool, remoteTool } from './remote-tool.ts';
import { diagnose, handshakeRefused, needsInput, neverArrived, timedOut } from './sdk-errors.ts';
import { secretTexts } from './secrets.ts';

const LONGEST_REASON = 400;
const MODERN_REVISION = '2026-07-28';
const GOODBYE_MS = 500;

const page = z.object({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() });
const answer = z.object({
  content: z.array(z.looseObject({ type: z.string(), text: z.string().optional() })).default([]),
  structuredContent: z.unknown().optional(),
  isError: z.boolean().optional(),
});

export type UpstreamAnswer = z.output<typeof answer>;
export type Watch = Pick<Context, 'signal' | 'progress'>;

export class UpstreamConnection {
  closed = false;
  readonly #name: string;
  readonly #runtime: Runtime;
  readonly #client: Client;
  readonly #newTransport: () => Transport;
  readonly #secrets: string[];
  readonly #startMs: number;
  #transport: Transport;
  #probing = false;

  constructor(runtime: Runtime, name: string, launch: Launch, secrets: UpstreamSecrets) {
    this.#name = name;
    this.#runtime = runtime;
    this.#secrets = secretTexts(launch, secrets);
    this.#startMs = timerMs(runtime.settings.get(GATEWAY_START_TIMEOUT));
    this.#newTransport = () => transportOf(launch, secrets);
    this.#transport = this.#newTransport();
    this.#client = new Client({ name: 'unifi', version: runtime.version });
  }

  async open(onToolsChanged: () => void): Promise<void> {
    const client = this.#client;
    client.setNotificationHandler('notifications/tools/list_changed', onToolsChanged);
    try {
      await within(this.#startMs, this.#connect());
    } catch (error) {
      throw this.#failure(error, this.#startMs, false);
    }
    client.onclose = () => (this.closed = true);
    if (!(this.#transport instanceof ChildTransport)) client.onerror = () => void this.#probe();
    if (this.#modern && client.getServerCapabilities()?.tools?.listChanged) {
      // Its tools can be called even if it refuses to send notices.
      await client
        .listen({ toolsListChanged: true }, { timeout: this.#startMs })
        .catch(() => undefined);
    }
  }

  async listTools(signal?: AbortSignal): Promise<RemoteTool[]> {
    if (!this.#client.getServerCapabilities()?.tools) return [];
    try {
      const listed = await within(this.#startMs, this.#pages(signal));
      checkDepth(listed, 'Its list of tools', this.#runtime.settings);
      const tools = listed.flatMap((tool) => remoteTool.safeParse(tool).data ?? []);
      const unread = listed.length - tools.length;
      if (unread > 0) this.#runtime.warn(`${this.#name} lists ${unread} malformed tool(s).`);
      // These can only be started as MCP tasks, which we do not do.
      const callable = tools.filter(({ execution }) => execution?.taskSupport !== 'required');
      return scrub(callable, this.#secrets);
    } catch (error) {
      signal?.throwIfAborted();
      throw this.#failure(error, this.#startMs, false);
    }
  }

  async call(
    tool: RemoteTool,
    input: JsonObject,
    { signal, progress }: Watch,
  ): Promise<UpstreamAnswer> {
    const timeout = timerMs(this.#runtime.settings.get(GATEWAY_CALL_TIMEOUT));

    try {
      const result = await this.#send(tool, input, {
        signal,
        timeout,
        onprogress: ({ progress: done, total = done }) => progress({ done, total }),
      });
      checkDepth(result, `The answer of ${this.#name}`, this.#runtime.settings);
      return scrub(result, this.#secrets);
    } catch (error) {
      signal.throwIfAborted();
      if (hasCode(error, 'limit_exceeded')) throw new AnswerRefused(error.message);
      if (error instanceof ProtocolError && error.data === TOO_LARGE) {
        throw new AnswerRefused(`The answer of ${this.#name} is ${TOO_LARGE.reason}.`);
      }
      if (error instanceof ProtocolError) return toolError(scrub(error.message, this.#secrets));
      if (needsInput(error))
        return toolError('It needs more input, which the gateway cannot give.');
      throw this.#failure(error, timeout, !neverArrived(error), input);
    }
  }

  async close(): Promise<void> {
    const transport = this.#transport;
    if (transport instanceof StreamableHTTPClientTransport && !this.closed) {
      // Best effort: a server that misses this request lets the session expire.
      await within(GOODBYE_MS, transport.terminateSession()).catch(() => undefined);
    }
    this.closed = true;
    await transport.close();
  }

  /** Whether it speaks protocol 2026-07-28, which has no handshake, sessions or ping. */
  get #modern(): boolean {
    return this.#client.getProtocolEra() === 'modern';
  }

  /**
   * Tries `initialize` first. Some older servers exit or hang on any other opening request, whereas
   * a server that knows only 2026-07-28 refuses this one cleanly.
   */
  async #connect(): Promise<void> {
    const options = { timeout: this.#startMs };
    try {
      await this.#client.connect(this.#transport, options);
    } catch (refusal) {
      if (!handshakeRefused(refusal)) throw refusal;
      await this.#client.close();
      if (this.closed) throw refusal;
      this.#transport = this.#newTransport();
      this.#client.setVersionNegotiation({ mode: { pin: MODERN_REVISION } });
      await this.#client.connect(this.#transport, options).catch(() => {
        // The server speaks neither protocol, and its first refusal has the useful reason.
        throw refusal;
      });
    }
  }

  async #send(
    tool: RemoteTool,
    input: JsonObject,
    options: RequestOptions,
  ): Promise<UpstreamAnswer> {
    const { name, inputSchema } = tool;
    const params = { name, arguments: input };
    if (!this.#modern)
      return this.#client.request({ method: 'tools/call', params }, answer, options);
    // The schema says which arguments must be repeated in HTTP headers.
    const toolDefinition = { name, inputSchema } as Tool;
    return answer.parse(await this.#client.callTool(params, { ...options, toolDefinition }));
  }

  async #pages(signal: AbortSignal | undefined): Promise<unknown[]> {
    const most = this.#runtime.settings.get(GATEWAY_MAX_TOOLS);
    const listed: unknown[] = [];
    const cursors = new Set<string>();
    let params = {};
    for (;;) {
      const options = { signal: signal && AbortSignal.any([signal]), timeout: this.#startMs };
      const next = await this.#client.request({ method: 'tools/list', params }, page, options);
      if (Math.max(listed.length + next.tools.length, cursors.size) > most) {
        throw new Error(`It lists more than ${most} tools (${GATEWAY_MAX_TOOLS.name})`);
      }
      listed.push(...next.tools);
      if (!next.nextCursor) return listed;
      if (cursors.has(next.nextCursor)) throw new Error('Its list of tools repeats a page');
      cursors.add(next.nextCursor);
      params = { cursor: next.nextCursor };
    }
  }

  /** The SDK leaves a call waiting when its stream breaks. If the server has gone, end the wait. */
  async #probe(): Promise<void> {
    if (this.#probing || this.closed) return;
    this.#probing = true;
    const options = { timeout: this.#startMs };
    const check = this.#modern ? this.#client.discover(options) : this.#client.ping(options);
    await check.catch(async (error: unknown) => {
      if (!(error instanceof ProtocolError || timedOut(error))) await this.#transport.close();
    });
    this.#probing = false;
  }

  #failure(error: unknown, limitMs: number, mayHaveArrived: boolean, input = {}): ServerFailure {
    const child = this.#transport instanceof ChildTransport ? this.#transport : undefined;
    const [code, reason] = diagnose(error, limitMs);
    // The message is stored, and a server may have logged its arguments.
    const secrets = [...this.#secrets, ...secretsIn(input)];
    const clean = (text: string) =>
      redact(scrub(text, secrets), 'foreign').replace(/\s+/g, ' ').trim();
    const why = clean(child?.ending ?? reason)
      .slice(0, LONGEST_REASON)
      .replace(/\.$/, '');
    const lastWords = clean(child?.stderr ?? '').slice(-LONGEST_REASON);
    const message = `${this.#name} failed. ${why}.${lastWords && ` It wrote: ${lastWords}`}`;
    return new ServerFailure(code, message, mayHaveArrived);
  }
}

function transportOf(launch: Launch, secrets: UpstreamSecrets): Transport {
  if (launch.transport === 'stdio') return new ChildTransport(launch, secrets);
  const url = new URL(launch.url);
  const fetch = limitedFetch((requestId) => {
    if (requestId !== undefined) return transport.onmessage?.(tooLargeError(requestId));
    // A stream that all calls share cannot go on, so none of them may be left waiting.
    void transport.close();
  });
  const options = { requestInit: { headers: secrets }, fetch };
  const transport: Transport =
    launch.transport === 'http'
      ? new StreamableHTTPClientTransport(url, options)
      : // eslint-disable-next-line @typescript-eslint/no-deprecated -- clients' files still name servers that speak nothing else
        new SSEClientTransport(url, options);
  return transport;
}

function toolError(text: string): UpstreamAnswer {
  return { isError: true, content: [{ type: 'text', text }] };
}

export function within<T>(limitMs: number, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new UnifiError('timeout', 'Timed out.')), limitMs);
    void work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
