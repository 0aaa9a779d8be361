import { MAX_INLINE_FILE_BYTES } from '../platform/settings/limits.ts';
import type { Settings } from '../platform/settings/settings.ts';
import type { OutgoingFile } from '../tool/caller.ts';
import { UnifiError } from '../util/errors.ts';
import type { JsonObject } from '../util/values.ts';

/** Delivers a file inside the result, for a caller that has no disk of ours to name. */
export function inlineFile(settings: Settings) {
  return async ({ contentType, body }: OutgoingFile): Promise<JsonObject> => {
    const limit = settings.get(MAX_INLINE_FILE_BYTES);
    const chunks: Buffer[] = [];
    let bytes = 0;
    for await (const chunk of body as AsyncIterable<Buffer | string>) {
      chunks.push(Buffer.from(chunk));
      bytes += Buffer.byteLength(chunk);
      if (bytes > limit) {
        throw new UnifiError('limit_exceeded', `The file is over the limit of ${limit} bytes.`, {
          hint: `Save it with the command's --out flag, or raise ${MAX_INLINE_FILE_BYTES.name}.`,
        });
      }
    }
    const encoding = /^text\/|json/.test(contentType) ? 'utf8' : 'base64';
    const content = Buffer.concat(chunks).toString(encoding);
    return { content_type: contentType, bytes, encoding, content };
  };
}
