// New passphrases, and the one place where a person can read them.
import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { randomInt } from 'node:crypto';
import { access, constants, open, readFile, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { guardFormula } from '../../platform/files/formula.ts';
import { followLinks, isStdout, writeWhole } from '../../platform/files/write.ts';
import { invalid, messageOf, UnifiError } from '../../util/errors.ts';
import { openJournal } from '../../pipeline/index.ts';
import type { Runtime } from '../../platform/runtime.ts';
import { storeService } from '../../platform/store/service.ts';
import type { Names, Rollout, RolloutStep } from './model.ts';
import { readRollout, readSites } from './records.ts';

/** Without 0, 1, i, l and o, since people read these aloud and type them on phones. */
const ALPHABET = 'abcdefghjkmnpqrstuvwxyz23456789';

/** Four groups of four, which is 79 bits. */
export function generatePassphrase(): string {
  const group = () => Array.from({ length: 4 }, () => ALPHABET[randomInt(ALPHABET.length)]);
  return Array.from({ length: 4 }, () => group().join('')).join('-');
}

const taken = (path: string) =>
  invalid(
    `${path} exists already.`,
    'It may hold passphrases that are in use, so name a new file.',
  );

const statOf = (path: string) => stat(path).catch(() => undefined);

/** Accepts a new file, a symlink to one, or a pipe. A device such as /dev/null would lose them. */
export async function requireNewFile(path: string): Promise<void> {
  if (await isStdout(path)) throw invalid('Passphrases are never printed.', 'Name a new file.');
  const found = await statOf(path);
  if (found && !found.isFIFO()) throw taken(path);
  await access(found ? path : dirname(await followLinks(path)), constants.W_OK).catch(
    (cause: unknown) => {
      throw new UnifiError('file_error', `Cannot write ${path}: ${messageOf(cause)}`, {
        hint: 'Check that its folder exists and is writable.',
        cause,
      });
    },
  );
}

const COLUMNS = ['controller', 'console', 'site', 'ssid', 'passphrase', 'in_force'];

function placeCells({ controller, console, site, qualified_name }: Names): string[] {
  return [controller, console ?? '', qualified_name ?? site ?? ''].map(guardFormula);
}

function csvOf(rows: string[][]): string {
  const csv = stringify(rows);
  // Excel garbles accents unless a byte-order mark says UTF-8.
  return /\P{ASCII}/u.test(csv) ? `\uFEFF${csv}` : csv;
}

/** Returns a function that deletes the file again, for passphrases that will never be applied. */
export async function savePassphrases(
  path: string,
  rows: (Names & { ssid: string; passphrase: string })[],
  signal: AbortSignal,
): Promise<() => Promise<void>> {
  const content = csvOf([
    COLUMNS,
    ...rows.map(({ ssid, passphrase, ...names }) => [
      ...placeCells(names),
      guardFormula(ssid),
      guardFormula(passphrase),
      'unknown',
    ]),
  ]);
  const discard = (await statOf(path))?.isFIFO() ? () => Promise.resolve() : await reserve(path);
  try {
    await writeWhole(path, content, signal);
  } catch (error) {
    await discard();
    throw error;
  }
  return discard;
}

/** Creates the file empty, since the rename in `writeWhole` would replace another run's file. */
async function reserve(path: string): Promise<() => Promise<void>> {
  const target = await followLinks(path);
  const file = await open(target, 'wx', 0o600).catch((error: unknown) => {
    throw (error as NodeJS.ErrnoException).code === 'EEXIST' ? taken(path) : error;
  });
  await file.close();
  return () => rm(target, { force: true });
}

/**
 * Rewrites `in_force` in the file of this rollout, or of the one that it undoes. The passphrases
 * are already saved, so a failure is only a warning.
 */
export async function updatePassphraseFile(
  runtime: Runtime,
  { id, terms }: Rollout,
): Promise<void> {
  if (!terms.out && !terms.undoes) return;
  const store = await runtime.use(storeService);
  const rotation = await readRollout(store.read, terms.undoes ?? id);
  const path = rotation.terms.out;
  if (!path) return;
  try {
    if (!(await stat(path)).isFile()) return;
    const [header = [], ...rows] = parse(await readFile(path), { bom: true });
    // A file that 0.1.0 wrote, or that somebody has rearranged, is left as it is.
    if (header.join() !== COLUMNS.join()) return;

    const journal = await openJournal({ runtime, store: () => Promise.resolve(store) });
    const inForce = async ({ state, sent_at, call_id }: RolloutStep) => {
      if (state === 'reverted' || (await journal.find(call_id ?? ''))?.undone_by) return 'no';
      if (state === 'verified') return 'yes';
      return sent_at === null ? 'no' : 'unknown';
    };
    const answers = new Map<string, string>();
    for (const { names, steps } of await readSites(store.read, rotation.id)) {
      const planned = steps.filter(({ change }) => change.summary);
      const [answer, ...others] = new Set(await Promise.all(planned.map(inForce)));
      if (answer) answers.set(JSON.stringify(placeCells(names)), others[0] ? 'partly' : answer);
    }
    const updated = rows.map((row) => {
      const answer = answers.get(JSON.stringify(row.slice(0, 3)));
      return answer ? row.with(-1, answer) : row;
    });
    // Also after Ctrl-C, so with a signal of its own.
    await writeWhole(path, csvOf([header, ...updated]), new AbortController().signal);
  } catch (error) {
    runtime.warn(
      `${path} was not updated to say which passphrases are in force. ${messageOf(error)}`,
    );
  }
}
