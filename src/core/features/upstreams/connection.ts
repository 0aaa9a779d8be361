// One MCP session with one server. All that the SDK throws is turned into our errors here.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import {
  StreamableHTTPClientTransport,
  StreamableHTTPError,
} from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { McpError, ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { $ZodError } from 'zod/v4/core';
import { checkDepth } from '../../platform/files/limits.ts';
import type { Runtime } from '../../platform/runtime.ts';
import {
  GATEWAY_CALL_TIMEOUT,
  GATEWAY_MAX_TOOLS,
  GATEWAY_START_TIMEOUT,
} from '../../platform/settings/gateway.ts';
import type { Context } from '../../tool/context.ts';
import { type ErrorCode, hasCode, messageOf, UnifiError } from '../../util/errors.ts';
import { redact, scrub, secretsIn } from '../../util/redact.ts';
import { isObject, type JsonObject, timerMs } from '../../util/values.ts';
import { ChildTransport } from './child.ts';
import type { Launch, UpstreamSecrets } from './config.ts';
import { AnswerRefused, ServerFailure } from './failure.ts';
import { TOO_LARGE } from './message-reader.ts';
import { type RemoteTool, remoteTool } from './remote-tool.ts';
import { secretTexts } from './secrets.ts';

const LONGEST_REASON = 400;
const GOODBYE_MS = 500;
/** Statuses with which a server turns a request away unread, such as for a lapsed session. */
const TURNED_AWAY = [400, 401, 403, 404, 405, 429];
const NEVER_CONNECTED = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'UND_ERR_CONNECT_TIMEOUT'];

const page = z.object({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() });
const answer = z.object({
  content: z.array(z.looseObject({ type: z.string(), text: z.string().optional() })).default([]),
  structuredContent: z.record(z.string(), z.unknown()).optional(),
  isError: z.boolean().optional(),
});

export type UpstreamAnswer = z.output<typeof answer>;
export type Watch = Pick<Context, 'signal' | 'progress'>;

export class UpstreamConnection {
  closed = false;
  readonly #name: string;
  readonly #runtime: Runtime;
  readonly #client: Client;
  readonly #transport: Transport;
  readonly #secrets: string[];
  readonly #startMs: number;
  #probing = false;

  constructor(runtime: Runtime, name: string, launch: Launch, secrets: UpstreamSecrets) {
    this.#name = name;
    this.#runtime = runtime;
    this.#secrets = secretTexts(launch, secrets);
    this.#startMs = timerMs(runtime.settings.get(GATEWAY_START_TIMEOUT));
    this.#transport = transportOf(launch, secrets);
    this.#client = new Client({ name: 'unifi', version: runtime.version });
    this.#client.onclose = () => (this.closed = true);
    if (launch.transport !== 'stdio') this.#client.onerror = () => void this.#probe();
  }

  async open(onToolsChanged: () => void): Promise<void> {
    this.#client.setNotificationHandler(ToolListChangedNotificationSchema, onToolsChanged);
    try {
      await within(
        this.#startMs,
        this.#client.connect(this.#transport, { timeout: this.#startMs }),
      );
    } catch (error) {
      throw this.#failure(error, this.#startMs, false);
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
    name: string,
    input: JsonObject,
    { signal, progress }: Watch,
  ): Promise<UpstreamAnswer> {
    const timeout = timerMs(this.#runtime.settings.get(GATEWAY_CALL_TIMEOUT));
    const request = { method: 'tools/call', params: { name, arguments: input } };
    try {
      const result = await this.#client.request(request, answer, {
        signal,
        timeout,
        onprogress: ({ progress: done, total = done }) => progress({ done, total }),
      });
      checkDepth(result, `The answer of ${this.#name}`, this.#runtime.settings);
      return scrub(result, this.#secrets);
    } catch (error) {
      signal.throwIfAborted();
      if (hasCode(error, 'limit_exceeded')) throw new AnswerRefused(error.message);
      if (error instanceof McpError && error.data === TOO_LARGE) {
        throw new AnswerRefused(`The answer of ${this.#name} is ${TOO_LARGE.reason}.`);
      }
      const refused = error instanceof McpError && !this.closed && !timedOut(error, timeout);
      if (!refused) throw this.#failure(error, timeout, !neverArrived(error), input);
      const text = scrub(error.message, this.#secrets);
      return { isError: true, content: [{ type: 'text', text }] };
    }
  }

  async close(): Promise<void> {
    const transport = this.#transport;
    if (transport instanceof StreamableHTTPClientTransport && !this.closed) {
      // A courtesy: a server that does not hear it lets the session lapse.
      await within(GOODBYE_MS, transport.terminateSession()).catch(() => undefined);
    }
    this.closed = true;
    await transport.close();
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
    await this.#client.ping({ timeout: this.#startMs }).catch(async (error: unknown) => {
      if (!(error instanceof McpError)) await this.#transport.close();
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
  const options = { requestInit: { headers: secrets } };
  if (launch.transport === 'http') return new StreamableHTTPClientTransport(url, options);
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- clients' files still name servers that speak nothing else
  return new SSEClientTransport(url, options);
}

function diagnose(error: unknown, limitMs: number): [ErrorCode, string] {
  if (timedOut(error, limitMs)) return ['timeout', `It gave no answer in ${limitMs / 1000} s`];
  if (error instanceof $ZodError || error instanceof SyntaxError) {
    return ['bad_response', 'Its answer is not valid MCP'];
  }
  if (error instanceof StreamableHTTPError && (error.code === 401 || error.code === 403)) {
    return ['auth', `It refused our credentials (HTTP ${error.code})`];
  }
  if (isObject(error) && error.code === 'ENOENT') {
    return ['unreachable', `The program ${String(error.path)} was not found`];
  }
  // fetch says only "fetch failed", and keeps the reason beneath.
  return ['unreachable', messageOf((error instanceof TypeError && error.cause) || error)];
}

/** A server may send the SDK's code for a timeout itself, but not with our limit in it. */
function timedOut(error: unknown, limitMs: number): boolean {
  if (error instanceof UnifiError) return error.code === 'timeout';
  return error instanceof McpError && isObject(error.data) && error.data.timeout === limitMs;
}

function neverArrived(error: unknown): boolean {
  if (error instanceof StreamableHTTPError) return TURNED_AWAY.includes(error.code ?? 0);
  const cause = error instanceof TypeError ? error.cause : undefined;
  return isObject(cause) && NEVER_CONNECTED.includes(String(cause.code));
}

export function within<T>(limitMs: number, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new UnifiError('timeout', 'Timed out.')), limitMs);
    void work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
