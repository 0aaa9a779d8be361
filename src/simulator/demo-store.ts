import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Certificate, factoryCertificate } from './server/certificates.ts';
import type { Transaction } from './server/traffic.ts';
import type { Saved } from './simulator.ts';
import { buildFleet } from './state/build.ts';
import type { FleetSpec } from './state/spec.ts';
import type { Fleet } from './state/types.ts';

/** Raise this when the state's types change, so that a saved fleet is replaced. */
const FORMAT = 5;

/** A JSON file that is replaced whole, so that a reader needs no lock. */
class JsonFile<T> {
  readonly #path: string;
  #text: string | undefined;

  constructor(path: string) {
    this.#path = path;
  }

  /** Undefined if it is missing or damaged, or is as this object last saw it. */
  readIfChanged(): T | undefined {
    try {
      const text = readFileSync(this.#path, 'utf8');
      if (text === this.#text) return undefined;
      this.#text = text;
      return JSON.parse(text) as T;
    } catch {
      this.#text = undefined;
      return undefined;
    }
  }

  /** The caller holds the lock. */
  write(value: T): T {
    const text = JSON.stringify(value);
    if (text !== this.#text) {
      writeFileSync(`${this.#path}.new`, text, { mode: 0o600 });
      renameSync(`${this.#path}.new`, this.#path);
      this.#text = text;
    }
    return value;
  }
}

async function locked<T>(directory: string, work: () => T | Promise<T>): Promise<T> {
  const { default: lockfile } = await import('proper-lockfile');
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  const release = await lockfile.lock(directory, {
    lockfilePath: join(directory, 'lock'),
    retries: { retries: 1000, minTimeout: 5, maxTimeout: 50, randomize: true },
  });
  try {
    return await work();
  } finally {
    await release();
  }
}

/** Keeps a fleet in a directory that several processes may serve from at once. */
export async function openStore(directory: string, spec: FleetSpec): Promise<Saved> {
  const edition = JSON.stringify([FORMAT, spec]);
  const certificateFile = new JsonFile<Certificate>(join(directory, 'certificate.json'));
  const fleetFile = new JsonFile<{ edition: string; fleet: Fleet }>(join(directory, 'fleet.json'));
  const changedFleet = () => {
    const saved = fleetFile.readIfChanged();
    return saved?.edition === edition ? saved.fleet : undefined;
  };
  const save = (fleet: Fleet) => fleetFile.write({ edition, fleet }).fleet;

  // Another process may be making the same file, so each looks again once it holds the lock.
  const makeCertificate = async () => {
    const made = await factoryCertificate();
    return locked(directory, () => certificateFile.readIfChanged() ?? certificateFile.write(made));
  };
  const certificate = certificateFile.readIfChanged() ?? (await makeCertificate());
  const fleet =
    changedFleet() ?? (await locked(directory, () => changedFleet() ?? save(buildFleet(spec))));

  // A GET changes nothing that the seed and the clock would not bring about again.
  const transaction: Transaction = ({ method }, work) => {
    const onLatest = () => {
      Object.assign(fleet, changedFleet());
      return work();
    };
    if (method === 'GET') return onLatest();
    return locked(directory, () => {
      const reply = onLatest();
      save(fleet);
      return reply;
    });
  };
  return { fleet, certificate, transaction };
}
