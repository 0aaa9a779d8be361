import { accessTarget } from './console/access/serve.ts';
import { accessOf } from './console/access/state.ts';
import { type Certificate, factoryCertificate, signedCertificate } from './server/certificates.ts';
import { Front } from './server/front.ts';
import { type ConnectionCounts, Port } from './server/port.ts';
import {
  type LoggedRequest,
  matches,
  type RequestMatch,
  Traffic,
  type Transaction,
  type Transform,
} from './server/traffic.ts';
import { buildFleet } from './state/build.ts';
import type { Faults } from './state/faults.ts';
import type { AccountSpec, CertificateKind, ConsoleSpec, FleetSpec } from './state/spec.ts';
import type { Account, Client, Console, Device, Fleet, Site } from './state/types.ts';

/** A row of a controllers file. */
export interface ControllerRow {
  name: string;
  type: 'local' | 'cloud';
  url: string;
  api_key?: string;
  username?: string;
  password?: string;
  fingerprint: string;
  access_url?: string;
  access_token?: string;
  access_fingerprint?: string;
  labels: Record<string, string>;
}

/** What a simulator takes over from an earlier one, in place of making its own. */
export interface Saved {
  fleet: Fleet;
  certificate: Certificate;
  transaction: Transaction;
}

interface Endpoint {
  spec: AccountSpec & ConsoleSpec;
  owner: Account | Console;
  certificate: Certificate;
  port: Port;
  plainPort: Port | undefined;
}

let shared: Promise<Certificate> | undefined;
let signed: Promise<Certificate> | undefined;
let sharedByAccess: Promise<Certificate> | undefined;

function certificateOf(kind: CertificateKind): Promise<Certificate> {
  if (kind === 'own') return factoryCertificate();
  return kind === 'shared' ? (shared ??= factoryCertificate()) : (signed ??= signedCertificate());
}

function required<T>(thing: T | undefined, what: string): T {
  if (thing === undefined) throw new Error(`The simulator has no ${what}`);
  return thing;
}

const named = <T extends { name: string }>(things: T[], name: string, kind: string): T =>
  required(
    things.find((thing) => thing.name === name),
    `${kind} named ${name}`,
  );

export class Simulator {
  /** The state that every reply is made from. Change it freely. */
  readonly fleet: Fleet;
  readonly #traffic: Traffic;
  readonly #front: Front;
  readonly #endpoints = new Map<string, Endpoint>();

  private constructor(spec: FleetSpec, saved?: Saved) {
    this.fleet = saved?.fleet ?? buildFleet(spec);
    this.#traffic = new Traffic(this.fleet, spec.logLimit, saved?.transaction);
    this.#front = new Front(this.#traffic);
  }

  static async start(spec: FleetSpec, saved?: Saved): Promise<Simulator> {
    const simulator = new Simulator(spec, saved);
    const { accounts, consoles } = simulator.fleet;
    const owners = new Map([...accounts, ...consoles].map((owner) => [owner.name, owner]));
    const controllers = [...(spec.accounts ?? []), ...(spec.consoles ?? [])];
    try {
      for (const controller of controllers) {
        const { name, certificate = 'shared' } = controller;
        const owner = required(owners.get(name), name);
        simulator.#add(controller, owner, saved?.certificate ?? (await certificateOf(certificate)));
        await simulator.revive(name);
        if (controller.dead) await simulator.kill(name);
        if (!('kind' in owner) || !owner.applications.includes('access')) continue;
        const access = accessTarget(name);
        simulator.#add(
          { name: access },
          owner,
          saved?.certificate ?? (await (sharedByAccess ??= factoryCertificate())),
        );
        await simulator.revive(access);
        if (controller.dead) await simulator.kill(access);
      }
    } catch (error) {
      await simulator.close();
      throw error;
    }
    return simulator;
  }

  #add(spec: Endpoint['spec'], owner: Account | Console, certificate: Certificate): void {
    const port = (secure: boolean) =>
      new Port((socket) => {
        if (owner.faults.hang === 'handshake') socket.resume();
        else this.#front.serve(socket, spec.name, secure ? endpoint.certificate : null);
      });
    const plainPort = spec.plainHttp ? port(false) : undefined;
    const endpoint: Endpoint = { spec, owner, certificate, port: port(true), plainPort };
    this.#endpoints.set(spec.name, endpoint);
  }

  #endpoint(name: string): Endpoint {
    return required(this.#endpoints.get(name), `controller named ${name}`);
  }

  /** Accounts first, then the consoles that have an address. */
  get controllers(): ControllerRow[] {
    return [...this.#endpoints].flatMap(([name, { owner }]) =>
      name === owner.name ? this.controller(name) : [],
    );
  }

  controller(name: string): ControllerRow {
    const { spec, owner, certificate, port } = this.#endpoint(name);
    const local = 'kind' in owner;
    const access = this.#endpoints.get(accessTarget(name));
    const auth = spec.auth ?? (owner.apiKey === null ? 'login' : 'key');
    return {
      name,
      type: local ? 'local' : 'cloud',
      url: `https://127.0.0.1:${port.number}`,
      ...(auth !== 'login' && owner.apiKey !== null && { api_key: owner.apiKey }),
      ...(auth !== 'key' && local && { username: owner.username, password: owner.password }),
      fingerprint: certificate.fingerprint,
      ...(access &&
        local && {
          access_url: `https://127.0.0.1:${access.port.number}`,
          access_token: accessOf(owner).token,
          access_fingerprint: access.certificate.fingerprint,
        }),
      labels: { ...spec.labels },
    };
  }

  /** The address of an account whose spec has `plainHttp`. */
  plainUrl(account: string): string {
    const port = required(this.#endpoint(account).plainPort, `plain HTTP port for ${account}`);
    return `http://127.0.0.1:${port.number}`;
  }

  account(name: string): Account {
    return named(this.fleet.accounts, name, 'account');
  }

  console(name: string): Console {
    return named(this.fleet.consoles, name, 'console');
  }

  /** A console's site by name or short name; without either, its first. */
  site(console: string, site?: string): Site {
    const match = this.console(console).sites.find(
      ({ name, shortName }) => site === undefined || site === name || site === shortName,
    );
    return required(match, `site ${site ?? ''} on ${console}`);
  }

  device(console: string, name: string, site?: string): Device {
    return named(this.site(console, site).devices, name, 'device');
  }

  client(console: string, name: string, site?: string): Client {
    return named(this.site(console, site).clients, name, 'client');
  }

  /** The latest requests, oldest first. */
  get requests(): LoggedRequest[] {
    return this.#traffic.log;
  }

  requestsTo(match: RequestMatch | string): LoggedRequest[] {
    const wanted = typeof match === 'string' ? { target: match } : match;
    return this.requests.filter((request) => matches(wanted, request));
  }

  clearRequests(): void {
    this.requests.length = 0;
  }

  connections(controller: string): ConnectionCounts {
    return { ...this.#endpoint(controller).port.connections };
  }

  /** Applies faults to the next requests that match, and to no others. */
  failNext(match: RequestMatch, faults: Faults, times = 1): void {
    if (times > 0) this.#traffic.scripted.add({ match, faults, remaining: times });
  }

  /** Lets a function see and change every reply. Returns what removes it. */
  transform(transform: Transform): () => void {
    this.#traffic.transforms.add(transform);
    return () => void this.#traffic.transforms.delete(transform);
  }

  /** Removes every fault, scripted failure and transform. */
  clearFaults(): void {
    for (const owner of [...this.fleet.accounts, ...this.fleet.consoles]) owner.faults = {};
    this.#traffic.scripted.clear();
    this.#traffic.transforms.clear();
  }

  expireLogins(console: string): void {
    this.console(console).logins = [];
  }

  /** What the controller presents now. `ca` is there when it is `ca-signed`. */
  certificate(controller: string): Omit<Certificate, 'key'> {
    const { key, ...certificate } = this.#endpoint(controller).certificate;
    return certificate;
  }

  /** Gives a controller another certificate, ends its connections and returns the fingerprint. */
  async rotateCertificate(controller: string, kind: CertificateKind = 'own'): Promise<string> {
    const endpoint = this.#endpoint(controller);
    endpoint.certificate = await certificateOf(kind);
    endpoint.port.disconnect();
    return endpoint.certificate.fingerprint;
  }

  /** Closes a controller's port, so that connections are refused. The connector still works. */
  async kill(controller: string): Promise<void> {
    const { port, plainPort } = this.#endpoint(controller);
    await Promise.all([port.refuse(), plainPort?.refuse()]);
  }

  async revive(controller: string): Promise<void> {
    const { port, plainPort } = this.#endpoint(controller);
    await Promise.all([port.open(), plainPort?.open()]);
  }

  async close(): Promise<void> {
    const ports = [...this.#endpoints.values()].flatMap(({ port, plainPort }) =>
      plainPort ? [port, plainPort] : [port],
    );
    await Promise.all(ports.map((port) => port.close()));
  }
}

/** Serves a fleet over HTTPS on 127.0.0.1, with a port for each controller. */
export const startSimulator = (spec: FleetSpec): Promise<Simulator> => Simulator.start(spec);
