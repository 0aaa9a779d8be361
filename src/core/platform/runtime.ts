import { randomUUID } from 'node:crypto';
import type { AddressOverride } from './http/endpoint.ts';
import type { Settings } from './settings/settings.ts';

export interface Directories {
  config: string;
  data: string;
  cache: string;
}

export interface RuntimeOptions {
  settings: Settings;
  directories: Directories;
  version: string;
  /**
   * Reports a problem that fails no call. The core never prints, so the adapter decides where it
   * goes.
   */
  warn: (message: string) => void;
  /** A server or a worker, which keeps connections open between calls. */
  longLived?: boolean;
  addressOverride?: AddressOverride | undefined;
  /** Asks for a login's one-time code, where there is a person at a terminal. */
  askForCode?: ((question: string, signal: AbortSignal) => Promise<string>) | undefined;
}

/** A singleton that is opened on first use, such as the store or the HTTP pools. */
export interface Service<T> {
  open(runtime: Runtime): T | Promise<T>;
  close?(instance: T): void | Promise<void>;
}

/** What all calls in a process share. */
export class Runtime {
  /** Tells this process from the others that share its store or Redis. */
  readonly instanceId = randomUUID();
  readonly settings: Settings;
  readonly directories: Directories;
  readonly version: string;
  readonly warn: (message: string) => void;
  readonly longLived: boolean;
  readonly addressOverride: AddressOverride | undefined;
  readonly askForCode: RuntimeOptions['askForCode'];
  readonly #services = new Map<Service<unknown>, Promise<unknown>>();
  readonly #closers: (() => void | Promise<void>)[] = [];

  constructor(options: RuntimeOptions) {
    this.settings = options.settings;
    this.directories = options.directories;
    this.version = options.version;
    this.warn = options.warn;
    this.longLived = options.longLived ?? false;
    this.addressOverride = options.addressOverride;
    this.askForCode = options.askForCode;
  }

  use<T>(service: Service<T>): Promise<T> {
    let instance = this.#services.get(service) as Promise<T> | undefined;
    if (!instance) {
      instance = this.#open(service);
      this.#services.set(service, instance);
      // Do not cache a failure, so that a server recovers once its cause is fixed.
      instance.catch(() => this.#services.delete(service));
    }
    return instance;
  }

  /** Supplies a service that a lower layer declares and cannot build. */
  provide<T>(service: Service<T>, instance: T): void {
    this.#services.set(service, Promise.resolve(instance));
  }

  onClose(closer: () => void | Promise<void>): void {
    this.#closers.push(closer);
  }

  /** Closes in reverse order of opening, so each service outlives those that use it. */
  async close(): Promise<void> {
    for (let closer = this.#closers.pop(); closer; closer = this.#closers.pop()) await closer();
  }

  async #open<T>(service: Service<T>): Promise<T> {
    const instance = await service.open(this);
    this.onClose(() => service.close?.(instance));
    return instance;
  }
}
