// New passphrases, and the one place where a person can read them.
import { randomInt } from 'node:crypto';
import { access, constants, lstat, open, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import { invalid, messageOf, UnifiError } from '../../../errors.ts';
import { guardFormula } from '../../../files/formula.ts';
import { writeWhole } from '../../../files/write.ts';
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

export async function requireNewFile(path: string): Promise<void> {
  if (await lstat(path).catch(() => undefined)) throw taken(path);
  await access(dirname(path), constants.W_OK).catch((cause: unknown) => {
    throw new UnifiError('file_error', `Cannot write ${path}: ${messageOf(cause)}`, {
      hint: 'Check that its folder exists and is writable.',
      cause,
    });
  });
}

export async function savePassphrases(
  path: string,
  rows: (Names & { ssid: string; passphrase: string })[],
): Promise<void> {
  const csv = stringify(rows, {
    header: true,
    columns: ['controller', 'console', 'site', 'ssid', 'passphrase'],
    cast: { string: guardFormula },
  });
  // The name is claimed first, since the rename that follows would replace another's file.
  const claim = await open(path, 'wx', 0o600).catch((error: unknown) => {
    throw (error as NodeJS.ErrnoException).code === 'EEXIST' ? taken(path) : error;
  });
  await claim.close();
  try {
    // Excel garbles accents unless a byte-order mark says UTF-8.
    await writeWhole(path, /\P{ASCII}/u.test(csv) ? `\uFEFF${csv}` : csv);
  } catch (error) {
    await rm(path, { force: true });
    throw error;
  }
}
