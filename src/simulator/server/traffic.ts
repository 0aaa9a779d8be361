import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { ConnectorLimits, relayed } from '../cloud/connector-limits.ts';
import { connectorTarget } from '../cloud/connector.ts';
import { serveCloud } from '../cloud/serve.ts';
import { serveAccess } from '../console/access/serve.ts';
import { serveConsole } from '../console/serve.ts';
import type { Faults } from '../state/faults.ts';
import { settle } from '../state/restarts.ts';
import type { Fleet } from '../state/types.ts';
import { found, json, type Reply, type Request } from './messages.ts';
import { serveSocket } from './websocket.ts';
import { brokenReply, readRequest, sendReply } from './wire.ts';

export interface LoggedRequest {
  /** The controller whose port it came to. */
  target: string;
  /** The console that it was for, directly or through the connector. */
  console: string | null;
  /** That console's Network version. */
  networkVersion: string | null;
  method: string;
  path: string;
  /** A repeated parameter gives a list. */
  query: Record<string, string | string[]>;
  headers: IncomingHttpHeaders;
  body: unknown;
  receivedAt: number;
  /** Null until it is answered. */
  status: number | null;
}

export interface RequestMatch {
  /** A controller, or a console behind the connector. */
  target?: string;
  method?: string;
  /** A string matches any path that contains it. */
  path?: string | RegExp;
}

/** Returns the reply to send instead, or nothing to send this one. */
export type Transform = (reply: Reply, request: LoggedRequest) => Reply | undefined;

/** Runs each request's work on the fleet; the demo loads and saves the fleet around it. */
export type Transaction = (request: Request, work: () => Reply) => Reply | Promise<Reply>;

/** Takes every request through the log, the faults and the routes. */
export class Traffic {
  readonly log: LoggedRequest[] = [];
  readonly transforms = new Set<Transform>();
  readonly scripted = new Set<{ match: RequestMatch; faults: Faults; remaining: number }>();
  readonly #fleet: Fleet;
  readonly #connectorLimits = new ConnectorLimits();
  readonly #logLimit: number;
  readonly #transaction: Transaction;

  constructor(fleet: Fleet, logLimit = 10_000, transaction: Transaction = (_, work) => work()) {
    this.#fleet = fleet;
    this.#logLimit = logLimit;
    this.#transaction = transaction;
  }

  async handle(target: string, incoming: IncomingMessage, response: ServerResponse) {
    try {
      await this.#exchange(target, await readRequest(incoming), response);
    } catch (error) {
      if (response.headersSent) response.destroy();
      else response.writeHead(500).end(`The simulator failed: ${String(error)}`);
    }
  }

  async #exchange(target: string, request: Request, response: ServerResponse) {
    const account = this.#account(target);
    const console = account
      ? connectorTarget(this.#fleet, account, request.path)
      : this.#console(target);
    const entry = this.#record({
      target,
      console: console?.name ?? null,
      networkVersion: console?.networkVersion ?? null,
      method: request.method,
      path: request.path,
      query: queryRecord(request.query),
      headers: request.headers,
      body: request.body,
      receivedAt: Date.now(),
      status: null,
    });
    const given = { ...account?.faults, ...console?.faults, ...this.#takeScripted(entry) };
    const limited = account && console && given.connectorLimits;
    const faults = limited ? this.#connectorLimits.admit(console.name, given) : given;

    if (faults.hang) return;
    // The socket keeps the process alive; a pending reply on a closed one must not.
    if (faults.latencyMs) await sleep(faults.latencyMs, undefined, { ref: false });
    if (faults.drop === true) return void response.destroy();
    let reply =
      brokenReply(faults, request) ??
      (await this.#transaction(request, () => this.#route(target, request, faults)));
    if (faults.drop === 'after') return void response.destroy();
    if (limited) reply = await relayed(reply, given);

    for (const transform of this.transforms) {
      // A copy, since a body may be part of the fleet's state.
      const copy = { ...reply, body: structuredClone(reply.body) };
      reply = transform(copy, entry) ?? copy;
    }
    entry.status = reply.status;
    const { news } = reply;
    if (!news) return sendReply(response, reply, faults);
    await serveSocket(response, async () => {
      const { body } = await this.#transaction(request, () => json(news()));
      return body as unknown[];
    });
  }

  /** Looks the target up afresh, since a transaction may have reloaded the fleet. */
  #route(target: string, request: Request, faults: Faults): Reply {
    const fleet = this.#fleet;
    settle(fleet);
    const account = this.#account(target);
    if (account) return serveCloud(request, { fleet, account, faults });
    const console = found(this.#console(target), target);
    const serve = target === console.name ? serveConsole : serveAccess;
    return serve(request, { fleet, console, faults, viaConnector: false });
  }

  #account(name: string) {
    return this.#fleet.accounts.find((account) => account.name === name);
  }

  #console(target: string) {
    const name = target.replace(/\/access$/, '');
    return this.#fleet.consoles.find((console) => console.name === name);
  }

  #record(entry: LoggedRequest): LoggedRequest {
    if (this.log.push(entry) > this.#logLimit) this.log.shift();
    return entry;
  }

  #takeScripted(entry: LoggedRequest): Faults | undefined {
    for (const script of this.scripted) {
      if (!matches(script.match, entry)) continue;
      if (--script.remaining === 0) this.scripted.delete(script);
      return script.faults;
    }
    return undefined;
  }
}

export function matches({ target, method, path = '' }: RequestMatch, entry: LoggedRequest) {
  return (
    (target === undefined || target === entry.target || target === entry.console) &&
    (method === undefined || method === entry.method) &&
    (typeof path === 'string' ? entry.path.includes(path) : entry.path.search(path) >= 0)
  );
}

function queryRecord(query: URLSearchParams): LoggedRequest['query'] {
  return Object.fromEntries(
    [...query].map(([name, value]) => {
      const all = query.getAll(name);
      return [name, all.length > 1 ? all : value];
    }),
  );
}
