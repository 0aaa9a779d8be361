// What tools may ask of the vendor's APIs. Every failure is a UnifiError that names the controller.
import type { Readable } from 'node:stream';
import type { Endpoint } from '../platform/http/endpoint.ts';
import type { UnifiError } from '../util/errors.ts';
import type { JsonObject } from '../util/values.ts';
import type { HttpAnswer } from './failures.ts';
import type { Boot, Client, Device, Host, SiteIdentity, SiteStatus } from './model.ts';
import type { SiteMemory } from './site-memory.ts';

export type Platform = 'unifi-os' | 'self-hosted';
export type Application = 'network' | 'protect' | 'innerspace';

/** A key, a login, or both. */
export interface Credential {
  apiKey?: string;
  username?: string;
  password?: string;
  /** Base32, or an `otpauth://` URI, for a login that is challenged for a second factor. */
  totpSecret?: string;
}

/**
 * An address and a credential. `revision` changes with any field here, so state cached by it is
 * never stale.
 */
export interface Connection extends Endpoint {
  id: string;
  revision: string;
  name: string;
  type: 'local' | 'cloud';
  /** Overrides detection, which a reverse proxy can disturb. */
  platform: Platform | null;
  /** Decrypts on demand, and throws if the key is lost. */
  credential(): Credential;
  /** The way to UniFi Access on the same console. Its `apiKey` is the Access token. */
  access?: Connection | undefined;
}

/** What a console supports over this connection. Probed once and stored. */
export interface Capabilities {
  platform: Platform;
  integration: boolean;
  classic: boolean;
  networkVersion: string | null;
  probedAt: number;
}

export interface ConsoleRef {
  /** The cloud's host id; null for a local controller, which is its own console. */
  hostId: string | null;
  /** For messages: the controller's name, or `controller/console`. */
  title: string;
  /** As the cloud last listed it, to explain a refusal by the connector. */
  osVersion?: string | null | undefined;
  capabilities: Capabilities | null;
  onProbed(capabilities: Capabilities): void;
}

export interface Login {
  cookies: Record<string, string>;
  csrfToken: string | null;
}

/** A refused login. Further attempts fail with its error, without a request, until `endsAt`. */
export interface LoginPause {
  error: UnifiError;
  endsAt: number;
  /** When `doctor` last ended a pause early. */
  retriedAt: number | null;
}

/** Keeps logins between runs, because logging in often locks an account. */
export interface LoginStore {
  load(connection: Connection): Promise<Login | undefined>;
  /** Remembers rotated cookies or a new CSRF token, in the background. */
  update(connection: Connection, login: Login): void;
  /** Replaces `rejected` by calling `logIn`, unless another process has just done so. */
  renew(
    connection: Connection,
    rejected: Login | undefined,
    logIn: () => Promise<Login>,
  ): Promise<Login>;
  /** Reserves a one-time code for this long. False if another login, in any process, has it. */
  claimCode(name: string, milliseconds: number): Promise<boolean>;
  /** The latest pause for this credential, even one that has ended. */
  loadPause(connection: Connection): Promise<LoginPause | undefined>;
  savePause(connection: Connection, pause: LoginPause): Promise<void>;
}

/** The signal and write permission of one call. */
export interface CallScope {
  /** Aborting ends every request and wait at once, and they reject with the signal's reason. */
  signal: AbortSignal;
  /** False while reading or planning, when a request that changes anything is a bug. */
  mayWrite: boolean;
  /** Wraps each request that changes something. */
  aroundWrite?: ((send: () => Promise<HttpAnswer>) => Promise<HttpAnswer>) | undefined;
  inspector?: ReadInspector | undefined;
}

/** A request that changes nothing, as it is sent but without its headers. */
export interface SentRead {
  method: string;
  path: string;
  query: Query | undefined;
  body: unknown;
  /** It asks for a file or a WebSocket. */
  streamed: boolean;
}

/** Lets a caller see the controller's own replies, as `doctor --deep` does. */
export interface ReadInspector {
  /** Wraps each request that changes nothing. */
  aroundRead: (request: SentRead, send: () => Promise<HttpAnswer>) => Promise<HttpAnswer>;
  /** Makes tools use the classic API where they would prefer the Integration API. */
  classicOnly?: boolean | undefined;
}

export type Query = Record<string, string | number | boolean | string[] | undefined>;

export interface ApiRequest {
  method?: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** Below the API's base, with a leading slash and its variable parts already encoded. */
  path: string;
  query?: Query;
  /** Sent as JSON. */
  body?: unknown;
  /** Sent as it is, in place of `body`. */
  upload?: { contentType: string; bytes: Uint8Array };
  /**
   * What repeating it would do. A GET is a `read` and the rest are `write` unless stated. A write
   * is repeated only when it certainly was not processed.
   */
  effect?: 'read' | 'idempotent' | 'write';
  /** Error codes with which this API promises that nothing was processed, as a 429 does. */
  unprocessedCodes?: string[];
  /** Never repeated, even where it certainly was not processed. */
  once?: boolean;
  /** Secrets that are part of `path`, which plans, audit records and errors leave out. */
  pathSecrets?: string[];
  /** In place of the usual timeout, for a request that is answered only when a long job ends. */
  timeoutSeconds?: number;
}

export interface Download {
  contentType: string | null;
  length: number | null;
  /**
   * False if the end of the body is marked only by closing the connection, so truncation cannot be
   * detected.
   */
  framed: boolean;
  /** Errors if the reply is cut off. */
  body: Readable;
}

export interface JsonApi {
  /** The parsed reply, envelope and all; null where it is empty. */
  request(request: ApiRequest): Promise<unknown>;
  download(request: ApiRequest): Promise<Download>;
}

/** Part of a list. Without a limit, all of it. */
export interface Window {
  offset?: number | undefined;
  limit?: number | undefined;
}

export interface Page<Row> {
  offset: number;
  limit: number | null;
  count: number;
  totalCount: number;
  data: Row[];
}

export interface IntegrationApi extends JsonApi {
  /** An `offset`/`limit` listing, with the pages after the first fetched in parallel. */
  list(path: string, window?: Window, query?: Query): Promise<Page<JsonObject>>;
  /** A WebSocket's messages, one to a chunk, until it closes or the stream is destroyed. */
  subscribe(path: string): Promise<Readable>;
}

export interface ClassicApi extends JsonApi {
  /** The `data` of a `{meta, data}` envelope. */
  rows(request: ApiRequest): Promise<JsonObject[]>;
}

/** UniFi Access. Paths start below `/api/v1/developer`. */
export interface AccessApi {
  /** The `data` of a successful reply. */
  request(request: ApiRequest): Promise<unknown>;
  /** A list that is not paged. */
  rows(request: ApiRequest): Promise<JsonObject[]>;
  /** A paged list, whole. */
  list(request: ApiRequest): Promise<JsonObject[]>;
  /** One reading of each page, for a list that cannot change meanwhile. */
  pages(request: ApiRequest): Promise<JsonObject[][]>;
  /** The `view:` scopes that the token lacks. Throws `auth` if nothing accepts it. */
  missingScopes(): Promise<string[]>;
}

/** One console, reached directly or through the cloud connector. */
export interface ConsoleApi {
  capabilities(): Promise<Capabilities>;
  /** Asks the console what it can do, whatever is remembered. */
  probe(): Promise<Capabilities>;
  /** For a direct route to UniFi OS. Null where the console does not say. */
  consoleMac(): Promise<string | null>;
  /** When Network started. Any of the console's sites will do. */
  boot(site: SiteIdentity): Promise<Boot | null>;
  sites(): Promise<SiteIdentity[]>;
  devices(site: SiteIdentity, window?: Window): Promise<Page<Device>>;
  clients(site: SiteIdentity, window?: Window): Promise<Page<Client>>;
  /** Lists every site in `sites`, and reads the status of those that `wanted` accepts. */
  status(
    wanted: (site: SiteIdentity) => boolean,
    recall?: (site: SiteIdentity) => SiteMemory,
  ): Promise<{ version: string | null; sites: SiteIdentity[]; statuses: SiteStatus[] }>;

  /**
   * Paths start at `/v1`. Throws `unsupported`, naming what is needed, if this API is not
   * available.
   */
  integration(application?: Application): IntegrationApi;
  /** `/v1/sites/{uuid}`, finding the UUID if the site came from another API. */
  sitePath(site: SiteIdentity): Promise<string>;
  /** Paths start at `/api`, `/v2` or `/dl`. Throws `unsupported` likewise. */
  classic: ClassicApi;
  /** Any path below an application's prefix, with this controller's credentials. */
  raw(application: Application): JsonApi;
  /** Throws `unsupported` where no Access token is saved. */
  access(): Promise<AccessApi>;
}

export interface CloudSite {
  hostId: string;
  status: SiteStatus;
  raw: JsonObject;
}

export interface CloudDevice {
  hostId: string;
  hostName: string | null;
  device: Device;
  raw: JsonObject;
}

/** A cloud account. Paths start at `/v1`, and each API has its own rate limit. */
export interface CloudApi extends JsonApi {
  hosts(): Promise<Host[]>;
  sites(): Promise<CloudSite[]>;
  /** Network devices and others, of the named hosts or of all. */
  devices(hostIds?: string[], perPage?: Pick<ApiRequest, 'timeoutSeconds'>): Promise<CloudDevice[]>;
}
