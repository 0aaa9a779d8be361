import { randomBytes } from 'node:crypto';
import { open, rename, rm, writeFile } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { fileProblem, UnifiError } from '../errors.ts';

/** The ending of a file that is still being written, or whose writer was killed. */
export const DRAFT_ENDING = /\.[\da-f]{8}\.part$/;

/** Writes a private file that appears whole or not at all. */
export async function writeWhole(path: string, content: string | Readable): Promise<void> {
  const draft = `${path}.${randomBytes(4).toString('hex')}.part`;
  try {
    const file = await open(draft, 'wx', 0o600);
    try {
      await writeFile(file, content);
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(draft, path);
  } catch (error) {
    if (typeof content !== 'string') content.destroy();
    await rm(draft, { force: true }).catch(() => undefined);
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw new UnifiError('file_error', `Cannot write ${path}: ${fileProblem(error)}.`, {
      hint: 'Check that its folder exists, is writable and has space.',
      cause: error,
    });
  }
}
