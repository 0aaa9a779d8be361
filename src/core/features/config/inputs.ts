// The arguments that the configuration tools share.
import * as z from 'zod';

const MOST_CHARACTERS = 16 * 1024 * 1024;

const sizeOf = (files: Record<string, string>) =>
  Object.values(files).reduce((total, { length }) => total + length, 0);

/** Never audited, since a document that is refused may hold a secret. */
export const documents = z
  .record(z.string().min(1), z.string())
  .refine((files) => sizeOf(files) <= MOST_CHARACTERS, 'must be at most 16 MB in all')
  .meta({
    description:
      'YAML texts by file name. On the command line: a file, a directory of them, or - for stdin',
    writeOnly: true,
  });

export const secrets = z.record(z.string(), z.string().min(1)).optional().meta({
  description:
    'The value of each secret by its reference, such as env:STAFF_PSK. The server resolves none itself',
  writeOnly: true,
});

export const prune = z
  .boolean()
  .default(false)
  .describe('In the sections that the files have, objects that they do not list are unwanted');
