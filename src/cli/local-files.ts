// Paths, `@file` and `-` exist only here: a tool is handed text, and hands back a stream.
import { createReadStream } from 'node:fs';
import { resolve } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { parseJson } from '../core/platform/files/document.ts';
import { checkSize } from '../core/platform/files/limits.ts';
import { decodeText } from '../core/platform/files/text.ts';
import { isStdout, writeWhole } from '../core/platform/files/write.ts';
import type { Settings } from '../core/platform/settings/settings.ts';
import type { OutgoingFile } from '../core/tool/caller.ts';
import { fileProblem, invalid, UnifiError } from '../core/util/errors.ts';
import type { JsonObject } from '../core/util/values.ts';

export const nameOf = (path: string) => (path === '-' ? 'stdin' : path);

export async function readText(path: string, settings: Settings): Promise<string> {
  return decodeText(await readBytes(path, settings), nameOf(path));
}

/** A file, or stdin for `-`. Reading stops at the size limit. */
export async function readBytes(path: string, settings: Settings): Promise<Buffer> {
  const stream = path === '-' ? process.stdin : createReadStream(path);
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of stream as AsyncIterable<Buffer>) {
      checkSize((size += chunk.length), nameOf(path), settings);
      chunks.push(chunk);
    }
  } catch (error) {
    if (error instanceof UnifiError) throw error;
    throw invalid(
      `Cannot read ${nameOf(path)}: ${fileProblem(error)}.`,
      'Check the path and its permissions.',
    );
  }
  return Buffer.concat(chunks);
}

/** Inline JSON, `@file` or `-`. */
export async function readJson(value: string, flag: string, settings: Settings): Promise<unknown> {
  const path = value === '-' ? value : value.startsWith('@') ? value.slice(1) : undefined;
  if (path === undefined) return parseJson(value, flag, settings);
  return parseJson(await readText(path, settings), nameOf(path), settings);
}

/** The value of `--out`, with `-` in place of any other name for stdout. */
export async function outPath(typed: string): Promise<string> {
  return (await isStdout(typed)) ? '-' : typed;
}

/** Streams to a file as `writeWhole` does, or to stdout for `-`. */
export async function saveFile(
  path: string,
  { contentType, body }: OutgoingFile,
  signal?: AbortSignal,
): Promise<JsonObject> {
  if (path === '-') {
    await pipeline(body, process.stdout, { end: false }).catch((error: unknown) => {
      // A reader such as `head` leaves once it has had enough.
      if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
    });
    return { path, content_type: contentType };
  }
  // Counted on the way, since a pipe has no size.
  let bytes = 0;
  async function* counted() {
    for await (const chunk of body as AsyncIterable<Buffer | string>) {
      bytes += Buffer.byteLength(chunk);
      yield chunk;
    }
  }
  await writeWhole(path, Readable.from(counted()), signal).finally(() => body.destroy());
  return { path: resolve(path), bytes, content_type: contentType };
}
