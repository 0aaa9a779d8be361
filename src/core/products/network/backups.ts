// Network's backups, which the classic API makes, lists and serves.
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { titleOf } from '../../fleet/model.ts';
import { BACKUP_TIMEOUT } from '../../platform/settings/backup.ts';
import type { OutgoingFile } from '../../tool/caller.ts';
import type { ConsoleContext } from '../../tool/context.ts';
import { classicCommand } from '../../unifi/api-router.ts';
import type { ApiRequest } from '../../unifi/api.ts';
import { epochMillisTime, number, text } from '../../unifi/decode/fields.ts';
import { badResponse } from '../../unifi/failures.ts';
import { UnifiError } from '../../util/errors.ts';
import type { JsonObject } from '../../util/values.ts';

/** How much of a download is looked at before any of it is kept. No backup is this small. */
const HEAD_BYTES = 1024;
const GZIP = Buffer.from([0x1f, 0x8b, 0x08]);
const DOWNLOAD_PATH = /^(?:\/proxy\/network)?(\/dl(?:\/\w[\w.-]*)+)$/;

/** A backup is of the whole console, and yet is asked for under one of its sites. */
export async function backupCommand(place: ConsoleContext, command: string, fields?: JsonObject) {
  const sites = await place.api.sites();
  const site = sites.find(({ shortName }) => shortName === 'default') ?? sites[0];
  if (site) return classicCommand(site, 'backup', command, fields);
  throw new UnifiError('forbidden', `${titleOf(place)} shows no site to this account.`, {
    hint: 'Backups need a super admin. Save one with `unifi controller update`.',
  });
}

/** Those that the controller made on its own schedule, newest first. */
export async function scheduledBackups(place: ConsoleContext) {
  const request = await backupCommand(place, 'list-backups');
  const rows = await place.api.classic.rows({ ...request, effect: 'read' });
  return rows
    .map((row) => ({
      filename: text(row.filename),
      time: epochMillisTime(row.time),
      bytes: number(row.size),
      version: text(row.version),
    }))
    .sort((one, other) => (other.time ?? '').localeCompare(one.time ?? ''));
}

/** Has the controller make a backup, and returns the path at which it serves it. */
export async function makeBackup(place: ConsoleContext, request: ApiRequest): Promise<string> {
  const timeoutSeconds = place.settings.get(BACKUP_TIMEOUT);
  const [made] = await place.api.classic.rows({ ...request, timeoutSeconds });
  const [, path] = DOWNLOAD_PATH.exec(text(made?.url) ?? '') ?? [];
  if (path) return path;
  throw badResponse(titleOf(place), 'it did not say where below /dl its backup is');
}

/** A stream that fails, rather than ends, unless it has carried a whole backup. */
export async function openBackup(
  place: ConsoleContext,
  path: string,
  expectedBytes: number | null = null,
): Promise<OutgoingFile> {
  const refuse = (problem: string, hint = 'Try again. Backups need a super admin.') =>
    new UnifiError('bad_response', `${titleOf(place)}: ${problem}, so it was not kept.`, { hint });
  const { contentType, framed, body } = await place.api.classic.download({ path });

  async function* checked(): AsyncGenerator<Buffer> {
    if (!framed) {
      const hint = 'A proxy in front of the controller is probably speaking HTTP/1.0.';
      throw refuse('the download has no length by which to tell that it is whole', hint);
    }
    let { head, all } = await peek(body);
    // The cloud connector compresses without saying so.
    if (head.subarray(0, GZIP.length).equals(GZIP)) {
      ({ head, all } = await peek(pipeline(all, createGunzip(), () => undefined)));
    }
    if (head.length === 0) throw refuse('the download is empty');
    if (/html|json|xml|^image\//i.test(contentType ?? '') || isText(head)) {
      throw refuse('the download is a page or a message, not a backup');
    }
    if (head.length < HEAD_BYTES) {
      throw refuse(`the download has only ${head.length} bytes, too few for a backup`);
    }
    if (!looksEncrypted(head)) throw refuse('the download is not encrypted, as a backup is');
    let bytes = 0;
    for await (const chunk of all) {
      bytes += chunk.length;
      yield chunk;
    }
    if (expectedBytes !== null && bytes !== expectedBytes) {
      throw refuse(`the download has ${bytes} bytes of the ${expectedBytes} listed`);
    }
  }

  async function* explained(): AsyncGenerator<Buffer> {
    try {
      yield* checked();
    } catch (error) {
      const fromZlib = error instanceof Error && 'errno' in error && !('syscall' in error);
      throw fromZlib ? refuse('the compressed download is damaged or cut off') : error;
    }
  }
  const stream = Readable.from(explained(), { objectMode: false });
  return {
    contentType: 'application/octet-stream',
    body: stream.once('close', () => body.destroy()),
  };
}

/** The start of a stream, and the whole of it still to be read. */
async function peek(stream: AsyncIterable<Buffer>) {
  const chunks = stream[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  while (head.length < HEAD_BYTES) {
    const next = await chunks.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  async function* all() {
    yield head;
    yield* { [Symbol.asyncIterator]: () => chunks };
  }
  return { head, all: all() };
}

/** A backup is encrypted, so it may well begin with `<`, but it does not go on as text. */
const isText = (head: Buffer) =>
  head.subarray(0, HEAD_BYTES).every((byte) => byte >= 0x20 || (byte >= 0x09 && byte <= 0x0d));

/** A kilobyte of ciphertext has about 251 of the 256 byte values. Padding or UTF-16 text has few. */
const looksEncrypted = (head: Buffer) => new Set(head.subarray(0, HEAD_BYTES)).size > 128;
