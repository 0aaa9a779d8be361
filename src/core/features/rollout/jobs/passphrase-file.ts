// New passphrases, and the one place where a person can read them.
import { stringify } from 'csv-stringify/sync';
import { randomInt } from 'node:crypto';
import { access, constants, open, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { guardFormula } from '../../../platform/files/formula.ts';
import { followLinks, isStdout, writeWhole } from '../../../platform/files/write.ts';
import { invalid, messageOf, UnifiError } from '../../../util/errors.ts';
import type { Names } from '../model.ts';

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

/** Returns a function that deletes the file again, for passphrases that will never be applied. */
export async function savePassphrases(
  path: string,
  rows: (Names & { ssid: string; passphrase: string })[],
  signal: AbortSignal,
): Promise<() => Promise<void>> {
  const csv = stringify(rows, {
    header: true,
    columns: ['controller', 'console', 'site', 'ssid', 'passphrase'],
    cast: { string: guardFormula },
  });
  // Excel garbles accents unless a byte-order mark says UTF-8.
  const content = /\P{ASCII}/u.test(csv) ? `\uFEFF${csv}` : csv;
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
