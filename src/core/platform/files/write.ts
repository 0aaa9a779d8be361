import { randomBytes } from 'node:crypto';
import { constants, fstatSync } from 'node:fs';
import { open, readlink, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, isAbsolute, sep } from 'node:path';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileProblem, UnifiError } from '../../util/errors.ts';

/** The suffix of a temporary file that is still being written, or whose writer was killed. */
export const DRAFT_ENDING = /\.[\da-f]{8}\.part$/;

/** A file that the shell has opened for us, as with `3>> log`. */
const OPEN_DESCRIPTOR = /^\/(dev\/(stderr$|fd\/)|proc\/self\/fd\/)/;
const READER_POLL_MS = 50;

type Content = string | Readable;

/**
 * Writes a private file that appears whole or not at all. A symlink is followed and stays in place.
 * A pipe or a device is written to directly, and `signal` ends the wait for a pipe's reader.
 */
export async function writeWhole(path: string, content: Content, signal?: AbortSignal) {
  try {
    const found = await stat(path).catch(unless('ENOENT'));
    if (found?.isFIFO()) await writeToPipe(path, content, signal);
    else if (found && (!found.isFile() || OPEN_DESCRIPTOR.test(path))) await append(path, content);
    else await replaceFile(await followLinks(path), content);
  } catch (error) {
    if (typeof content !== 'string') content.destroy();
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw new UnifiError('file_error', `Cannot write ${path}: ${fileProblem(error)}.`, {
      hint: 'Check that its folder exists, is writable and has space.',
      cause: error,
    });
  }
}

/** Where a chain of symlinks ends. Unlike `realpath`, it does not need that file to exist yet. */
export async function followLinks(path: string): Promise<string> {
  const existing = await realpath(path).catch(unless('ENOENT'));
  if (existing !== undefined) return existing;
  const target = await readlink(path).catch(unless('ENOENT'));
  if (target === undefined) return path;
  // `join` would cancel a `..` against a folder that may itself be a symlink.
  return followLinks(isAbsolute(target) ? target : dirname(path) + sep + target);
}

/** Whether a path such as /dev/stdout leads to where this process prints. */
export async function isStdout(path: string): Promise<boolean> {
  const found = await stat(path).catch(() => undefined);
  const stdout = fstatSync(1);
  return found?.dev === stdout.dev && found.ino === stdout.ino;
}

async function replaceFile(path: string, content: Content): Promise<void> {
  const draft = `${path}.${randomBytes(4).toString('hex')}.part`;
  const file = await open(draft, 'wx', 0o600);
  try {
    try {
      await writeFile(file, content);
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
    throw error;
  }
}

const append = (path: string, content: Content) => writeFile(path, content, { flag: 'a' });

/** A blocking open of a pipe with no reader cannot be interrupted, so poll for a reader first. */
async function writeToPipe(path: string, content: Content, signal?: AbortSignal): Promise<void> {
  const tryOpen = () =>
    open(path, constants.O_WRONLY | constants.O_NONBLOCK).catch(unless('ENXIO'));
  let probe;
  while (!(probe = await tryOpen())) await sleep(READER_POLL_MS, undefined, { signal });
  // The probe stays open meanwhile, since closing it would show the reader an end of file.
  await append(path, content).finally(() => probe.close());
}

/** For `catch`: one error code gives undefined, and any other is thrown again. */
const unless = (code: string) => (error: unknown) => {
  if ((error as NodeJS.ErrnoException).code !== code) throw error;
  return undefined;
};
