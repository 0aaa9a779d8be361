// One `tools/call` request: hands its events to the command's hooks, and passes on Ctrl-C.
import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { interrupted, UnifiError } from '../../core/util/errors.ts';
import { isObject, type JsonObject } from '../../core/util/values.ts';
import {
  COMMAND_LINE_KEY,
  type CommandLineEvent,
  commandLineEvent,
  commandLineReply,
  type CommandLineRequest,
  EVENT_METHOD,
} from '../../mcp/command-line/contract.ts';
import type { Environment } from '../environment.ts';
import type { ToolCall } from '../tools.ts';
import { post, PROTOCOL_VERSION, ReplyLost } from './connection.ts';
import { IncomingFile } from './incoming-file.ts';
import type { Login } from './login.ts';
import { serverTooOld } from './refusals.ts';
import { saveSelection } from './selection.ts';

const INTERRUPT_TIMEOUT_MS = 2000;

const callResult = z.object({
  _meta: z.object({ [COMMAND_LINE_KEY]: commandLineReply }),
  structuredContent: z.custom<JsonObject>(isObject).optional(),
  inputRequests: z.record(z.string(), z.unknown()).optional(),
  requestState: z.string().optional(),
});

/** What MCP adds to a repeated call, to answer the server's question. */
export interface Answer {
  requestState: string | undefined;
  inputResponses: JsonObject;
}

export class Round {
  readonly #id = randomUUID();
  readonly #hangUp = new AbortController();
  readonly #login: Login;
  readonly #environment: Environment;
  readonly #call: ToolCall;
  #file: IncomingFile | undefined;
  #savedFile: JsonObject = {};

  constructor(login: Login, environment: Environment, call: ToolCall) {
    this.#login = login;
    this.#environment = environment;
    this.#call = call;
  }

  async send(request: CommandLineRequest, answer?: Answer) {
    const { tool: name, arguments: input, signal } = this.#call;
    const params = { name, arguments: input, ...answer, _meta: this.#meta(request) };
    const message = { id: this.#id, method: 'tools/call', params };
    const interrupt = () => void this.#interrupt();
    if (signal.aborted) throw interrupted();
    signal.addEventListener('abort', interrupt);
    try {
      const messages = post(this.#login, this.#environment, message, this.#hangUp.signal);
      for await (const { method, params: event, result, error } of messages) {
        if (result) return this.#read(result);
        if (error) throw new UnifiError('api_error', `${this.#login.server}: ${error.message}`);
        if (method === EVENT_METHOD) await this.#handle(commandLineEvent.safeParse(event).data);
      }
      throw new ReplyLost('the reply ended early');
    } finally {
      signal.removeEventListener('abort', interrupt);
      await this.#file?.abandon();
    }
  }

  #meta(request: Partial<CommandLineRequest>): JsonObject {
    return {
      'io.modelcontextprotocol/protocolVersion': PROTOCOL_VERSION,
      'io.modelcontextprotocol/clientInfo': { name: 'unifi', version: this.#environment.version },
      'io.modelcontextprotocol/clientCapabilities': { elicitation: { form: {} } },
      [COMMAND_LINE_KEY]: request,
    };
  }

  #read(result: JsonObject) {
    const parsed = callResult.safeParse(result).data;
    if (!parsed) throw serverTooOld(this.#login);
    const { _meta, structuredContent, ...elicitation } = parsed;
    const content = { ...structuredContent, ...this.#savedFile };
    return { ..._meta[COMMAND_LINE_KEY], ...elicitation, content };
  }

  /** An event of a later version is undefined here, and is skipped. */
  async #handle(event: CommandLineEvent | undefined): Promise<void> {
    const { onProgress, onWarnings, onRow, onFile } = this.#call;
    switch (event?.type) {
      case 'progress':
        return onProgress?.(event);
      case 'warning':
        this.#environment.warn(event.message);
        return;
      case 'plan-warnings':
        return onWarnings?.(event.warnings);
      case 'row':
        return onRow?.(event.row);
      case 'selected':
        return saveSelection(this.#environment, this.#login, event.name);
      case 'file-start':
        this.#file ??= onFile && new IncomingFile(event.contentType, onFile);
        return;
      case 'file-data':
        return this.#file?.write(Buffer.from(event.base64, 'base64'));
      case 'file-end':
        this.#savedFile = (await this.#file?.end()) ?? {};
        return;
      case undefined:
        return;
    }
  }

  /** Asks the server to stop and still reply. If it cannot be told, hanging up cancels the call. */
  async #interrupt(): Promise<void> {
    const params = { requestId: this.#id, _meta: this.#meta({}) };
    const message = { method: 'notifications/cancelled', params };
    const deadline = AbortSignal.timeout(INTERRUPT_TIMEOUT_MS);
    await post(this.#login, this.#environment, message, deadline)
      .next()
      .catch(() => this.#hangUp.abort(interrupted()));
  }
}
