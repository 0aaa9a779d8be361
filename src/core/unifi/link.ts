// One call's client for one console or cloud account. It turns API requests into HTTP.
import type { Reply } from '../platform/http/exchange.ts';
import { TimeLimit } from '../platform/http/time-limit.ts';
import type { Peer, Transport } from '../platform/http/transport.ts';
import type { Settings } from '../platform/settings/settings.ts';
import { UnifiError } from '../util/errors.ts';
import { secretsIn } from '../util/redact.ts';
import type { ApiRequest, CallScope, Connection, Credential, Download, Query } from './api.ts';
import { number, text } from './decode/fields.ts';
import { shownPath } from './envelope.ts';
import type { Asked, HttpAnswer } from './failures.ts';
import { consoleOffline, failure, hasVendorCode, parseReply, succeeded } from './failures.ts';
import { REQUESTS_AT_ONCE } from './paging.ts';
import { limitsFor } from './rate-limits.ts';

/** A request with the options that only the API clients set. */
export interface LinkCall extends ApiRequest {
  /** Goes before `path`, and is left out of messages. */
  base?: string;
  stream?: boolean;
  upgrade?: boolean;

  /** The answer is optional, so the request gets one attempt with a short timeout. */
  optional?: boolean;
}

/** Adds credentials to a call, and gives its answer only if it succeeded. */
export type Sender = (call: LinkCall) => Promise<HttpAnswer>;

const OPTIONAL_TIMEOUT_SECONDS = 5;
// A cloud account's one pool carries the requests for all of its consoles.
const POOL_SIZE = { local: REQUESTS_AT_ONCE, cloud: 128 };

export function connectionKey({ id, revision }: Connection): string {
  return `${id}@${revision}`;
}

export function consoleKey(connection: Connection, hostId: string | null): string {
  return `${connectionKey(connection)}/${hostId ?? ''}`;
}

export interface LinkOptions {
  transport: Transport;
  settings: Settings;
  connection: Connection;
  hostId: string | null;
  title: string;
  osVersion?: string | null | undefined;
  scope: CallScope;
}

export class Link {
  readonly settings: Settings;
  readonly connection: Connection;
  readonly hostId: string | null;
  readonly title: string;
  readonly scope: CallScope;
  readonly #transport: Transport;
  readonly #peer: Peer;
  readonly #osVersion: string | null;
  #credential: Credential | undefined;

  constructor({ transport, settings, connection, hostId, title, osVersion, scope }: LinkOptions) {
    this.settings = settings;
    this.connection = connection;
    this.hostId = hostId;
    this.title = title;
    this.scope = scope;
    this.#transport = transport;
    this.#osVersion = osVersion ?? null;
    this.#peer = {
      endpoint: connection,
      title,
      poolKey: connectionKey(connection),
      poolSize: POOL_SIZE[connection.type],
      breakerKey: consoleKey(connection, hostId),
    };
  }

  get credential(): Credential {
    return (this.#credential ??= this.connection.credential());
  }

  /** The same call's client for another port of the console. */
  through(connection: Connection): Link {
    const { settings, title, scope } = this;
    return new Link({
      transport: this.#transport,
      settings,
      connection,
      hostId: null,
      title,
      scope,
    });
  }

  readonly apiKey = (): string | undefined => this.credential.apiKey;

  get hasLogin(): boolean {
    const { username, password } = this.credential;
    return this.connection.type === 'local' && Boolean(username && password);
  }

  readonly sendWithKey: Sender = async (call) => {
    const key = this.apiKey();
    if (!key) {
      throw new UnifiError('auth', `${this.title}: no API key is saved.`, {
        hint: `Save one with \`unifi controller update ${this.connection.name}\`.`,
      });
    }
    const answer = await this.send(call, { 'x-api-key': key });
    if (!succeeded(answer)) throw failure(answer, this.asked(call, 'key'));
    return answer;
  };

  /** The answer, whatever its status. It carries no credential but those in `headers`. */
  async send(call: LinkCall, headers: Record<string, string> = {}): Promise<HttpAnswer> {
    const method = call.method ?? 'GET';
    const effect = effectOf(call);
    if (effect !== 'read' && !this.scope.mayWrite) {
      throw new UnifiError(
        'internal',
        `${this.title}: ${method} ${shownPath(call)} was not sent.`,
        {
          hint: 'A read or a preview tried to change something. This is a fault in unifi; report it.',
        },
      );
    }
    const send = () => this.#transmit(call, method, effect, headers);
    const { aroundWrite, inspector } = this.scope;
    if (effect !== 'read') return aroundWrite ? aroundWrite(send) : send();
    if (!inspector) return send();
    const { base = '', path, query, body, stream, upgrade } = call;
    const streamed = stream === true || upgrade === true;
    return inspector.aroundRead({ method, path: base + path, query, body, streamed }, send);
  }

  async #transmit(
    call: LinkCall,
    method: NonNullable<LinkCall['method']>,
    effect: LinkCall['effect'],
    headers: Record<string, string>,
  ): Promise<HttpAnswer> {
    const path = checkedPath((call.base ?? '') + call.path);
    const body = call.upload?.bytes ?? (JSON.stringify(call.body) as string | undefined);
    const safety = effect === 'write' ? 'if-unprocessed' : 'freely';
    const reply = await this.#transport.send(
      this.#peer,
      {
        method,
        path: path + queryString(call.query),
        body,
        stream: call.stream,
        upgrade: call.upgrade,
        headers: {
          accept: call.stream ? '*/*' : 'application/json',
          'accept-encoding': call.stream ? 'identity' : 'gzip',
          'user-agent': 'unifi-fleet',
          ...(body && { 'content-type': call.upload?.contentType ?? 'application/json' }),
          ...headers,
        },
      },
      {
        signal: this.scope.signal,
        limits: limitsFor(path, this),
        repeat: call.once || call.optional ? 'never' : safety,
        isUnprocessed: (sent) => hasVendorCode(sent, call.unprocessedCodes) || isSettling(sent),
        timeoutSeconds: call.timeoutSeconds,
        optionalTimeoutSeconds: call.optional ? optionalTimeoutSeconds(this.scope) : undefined,
        absence: this.hostId ? (sent) => consoleOffline(sent, this.asked(call, 'key')) : undefined,
      },
    );
    return parseReply(reply);
  }

  asked(call: LinkCall, by: 'key' | 'login', secrets: Asked['secrets'] = []): Asked {
    const { apiKey, password } = this.credential;
    const relayed = this.hostId !== null || call.path.startsWith('/v1/connector/');
    return {
      title: this.title,
      name: this.connection.name,
      what: `${call.method ?? 'GET'} ${shownPath(call)}`,
      unsafeToRepeat: effectOf(call) === 'write',
      by: relayed ? 'connector' : by,
      secrets: [apiKey, password, ...secrets, ...secretsIn(call.body), ...(call.pathSecrets ?? [])],
      osVersion: this.#osVersion,
    };
  }
}

/** For a moment after a network is created or deleted, Network may reject any request like this. */
const isSettling = ({ status, text: body }: Reply) =>
  status === 422 && body.includes('Configured network does not exist');

function effectOf({ effect, method = 'GET' }: LinkCall): NonNullable<LinkCall['effect']> {
  return effect ?? (method === 'GET' ? 'read' : 'write');
}

/** Wraps a sender as the `JsonApi` that tools use. */
export function jsonApi(send: Sender) {
  return {
    request: async (call: LinkCall): Promise<unknown> => (await send(call)).json,
    download: async (call: LinkCall): Promise<Download> => {
      const { headers, stream } = await send({ ...call, stream: true });
      if (!stream) throw new Error('A successful download has a stream.');
      const length = headers['content-encoding'] ? null : number(headers['content-length']);
      const framed = 'content-length' in headers || 'transfer-encoding' in headers;
      return { contentType: text(headers['content-type']), length, framed, body: stream };
    },
  };
}

/** The timeout of an optional request. It leaves most of the call's time for the required ones. */
function optionalTimeoutSeconds({ signal }: CallScope): number {
  const share = (TimeLimit.of(signal)?.remainingMs ?? Infinity) / 3 / 1000;
  return Math.max(0.1, Math.min(OPTIONAL_TIMEOUT_SECONDS, share));
}

/** An id of `..` survives encoding, and would take the credential to another API or console. */
function checkedPath(path: string): string {
  if (/^\/[!-~]*$/.test(path) && !/[#\\]|\/(\.|%2e){1,2}([/?]|$)/i.test(path)) return path;
  throw new UnifiError('invalid_input', `${JSON.stringify(path)} is not a valid API path.`, {
    hint: 'Check the ids given. A path has no spaces, backslashes, "#", "." or ".." parts.',
  });
}

function queryString(query: Query | undefined): string {
  if (!query) return '';
  const pairs = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    if (Array.isArray(value)) for (const item of value) pairs.append(name, item);
    else if (value !== undefined) pairs.append(name, String(value));
  }
  // Not every server reads "+" as a space, and filters have spaces.
  return pairs.size > 0 ? `?${String(pairs).replaceAll('+', '%20')}` : '';
}
