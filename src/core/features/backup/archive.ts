// A folder of backups, held by one run at a time.
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { lstat, mkdir, open, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { DRAFT_ENDING, writeWhole } from '../../platform/files/write.ts';
import { UnifiError } from '../../util/errors.ts';
import {
  BACKUP_NAME,
  MANIFEST,
  type ManifestEntry,
  manifestText,
  readManifest,
} from './manifest.ts';

export type Origin = Pick<ManifestEntry, 'controller' | 'console' | 'source' | 'network_version'>;

/**
 * A killed run's lock expires after ten seconds, so the next run waits a little longer than that.
 */
const LOCK_RETRIES = { retries: 60, minTimeout: 250, maxTimeout: 250 };

/** A backup under this share of an earlier one's size may be of a reset or damaged console. */
const SHRUNK_SHARE = 0.5;

export async function withArchive<T>(folder: string, work: (archive: Archive) => Promise<T>) {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const { default: lockfile } = await import('proper-lockfile');
  const held = new AbortController();
  const busy = new UnifiError('conflict', `Another backup is being written to ${folder}.`, {
    hint: 'Wait for it to end, or choose another folder.',
  });
  const options = {
    lockfilePath: join(folder, '.lock'),
    onCompromised: () => held.abort(busy),
  };
  const isLocked = (error: unknown) => (error as NodeJS.ErrnoException).code === 'ELOCKED';
  // Only a folder that is in use is worth waiting for; one that is full or read-only is not.
  const release = await lockfile
    .lock(folder, options)
    .catch((error: unknown) => {
      if (!isLocked(error)) throw error;
      return lockfile.lock(folder, { ...options, retries: LOCK_RETRIES });
    })
    .catch((error: unknown) => {
      throw isLocked(error) ? busy : error;
    });
  try {
    const entries = await readManifest(join(folder, MANIFEST));
    const names = await readdir(folder);
    for (const name of names.filter(isOurDraft)) await rm(join(folder, name), { force: true });
    return await work(new Archive(folder, entries, names, held.signal));
  } finally {
    if (!held.signal.aborted) await release();
  }
}

function isOurDraft(name: string): boolean {
  const finished = name.replace(DRAFT_ENDING, '');
  return finished !== name && (finished === MANIFEST || BACKUP_NAME.test(finished));
}

export class Archive {
  readonly #folder: string;
  readonly #entries: Set<ManifestEntry>;
  readonly #taken: Set<string>;
  readonly #held: AbortSignal;
  #saving = Promise.resolve();
  #nextSave: Promise<void> | undefined;

  constructor(folder: string, entries: ManifestEntry[], names: string[], held: AbortSignal) {
    this.#folder = folder;
    this.#entries = new Set(entries);
    this.#taken = new Set([...names, ...entries.map(({ file }) => file)]);
    this.#held = held;
  }

  pathOf({ file }: Pick<ManifestEntry, 'file'>): string {
    return join(this.#folder, file);
  }

  /** Resolves once the backup and its line in the manifest are both on the disk. */
  async add(origin: Origin, body: AsyncIterable<Buffer>): Promise<ManifestEntry> {
    const taken_at = new Date().toISOString();
    const file = this.#freeName(origin, taken_at);
    const hash = createHash('sha256');
    let bytes = 0;
    async function* measured() {
      for await (const chunk of body) {
        hash.update(chunk);
        bytes += chunk.length;
        yield chunk;
      }
    }
    await writeWhole(this.pathOf({ file }), Readable.from(measured(), { objectMode: false }));

    const entry = { file, ...origin, taken_at, bytes, sha256: hash.digest('hex') };
    this.#entries.add(entry);
    try {
      await this.#save();
    } catch (error) {
      // A backup that is not in the manifest could be neither verified nor pruned, so remove it.
      this.#entries.delete(entry);
      await rm(this.pathOf(entry), { force: true });
      throw error;
    }
    return entry;
  }

  /** Finds an intact earlier backup of the same console that is much larger than `latest`. */
  async muchLargerThan(latest: ManifestEntry): Promise<ManifestEntry | undefined> {
    // Not only the previous one, or the second small backup in a row would prune the good ones.
    for (const entry of [...this.#entries].reverse()) {
      const isLarger = entry.source === latest.source && latest.bytes < entry.bytes * SHRUNK_SHARE;
      if (isLarger && (await this.#isIntact(entry))) return entry;
    }
    return undefined;
  }

  /** Deletes all but the newest `keep` of a console's backups, and names those that went. */
  async prune(source: string, keep: number): Promise<string[]> {
    const newestFirst = [...this.#entries].filter((entry) => entry.source === source).reverse();
    if (newestFirst.length <= keep) return [];
    const pruned: string[] = [];
    let [kept, forgotten] = [0, 0];
    for (const entry of newestFirst) {
      const isIntact = await this.#isIntact(entry);
      if (kept < keep) {
        if (isIntact) kept += 1;
        continue;
      }
      if (isIntact) {
        await rm(this.pathOf(entry));
        pruned.push(entry.file);
      }
      this.#entries.delete(entry);
      forgotten += 1;
    }
    if (forgotten > 0) await this.#save();
    return pruned;
  }

  /** A damaged or replaced file does not count as a backup, and is not deleted either. */
  async #isIntact(entry: ManifestEntry): Promise<boolean> {
    const found = await lstat(this.pathOf(entry)).catch(() => undefined);
    if (!found?.isFile() || found.size !== entry.bytes) return false;
    const hash = createHash('sha256');
    for await (const chunk of createReadStream(this.pathOf(entry))) hash.update(chunk as Buffer);
    return hash.digest('hex') === entry.sha256;
  }

  /** A console's name comes from outside, so only its plain letters and digits reach the path. */
  #freeName({ controller, console }: Origin, time: string): string {
    const words = `${controller} ${console ?? ''}`.toLowerCase().match(/[a-z\d]+/g) ?? ['console'];
    const stem = `${words.join('-').slice(0, 120)}-${time.replace(/[-:]|\.\d+/g, '')}`;
    let name = `${stem}.unf`;
    for (let copy = 2; this.#taken.has(name); copy++) name = `${stem}-${copy}.unf`;
    this.#taken.add(name);
    return name;
  }

  /** Backups that finish while the manifest is being written share the next write of it. */
  #save(): Promise<void> {
    if (this.#nextSave) return this.#nextSave;
    const save = this.#saving.then(async () => {
      this.#nextSave = undefined;
      this.#held.throwIfAborted();
      await writeWhole(join(this.#folder, MANIFEST), manifestText([...this.#entries]));
      await syncFolder(this.#folder);
    });
    this.#saving = save.catch(() => undefined);
    return (this.#nextSave = save);
  }
}

/**
 * Syncs the folder, so that new files survive a power cut before old ones are deleted. Windows
 * cannot do this, and need not.
 */
async function syncFolder(folder: string): Promise<void> {
  if (process.platform === 'win32') return;
  const handle = await open(folder);
  await handle.sync().finally(() => handle.close());
}
