// The record of which files in a folder are our backups, and what each held when it was written.
import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { decodeText } from '../../platform/files/text.ts';
import { UnifiError } from '../../util/errors.ts';

export const MANIFEST = 'manifest.json';
const FORMAT = 'unifi-backups/1';

/** No other name is ever deleted, whatever a manifest has been edited to say. */
export const BACKUP_NAME = /^[a-z\d][a-z\d_-]*-\d{8}T\d{6}Z(-\d+)?\.unf$/;

const entry = z.looseObject({
  file: z.string().regex(BACKUP_NAME),
  controller: z.string(),
  console: z.string().nullable(),
  /** Identifies the console. Names are not enough, since a name can move to another console. */
  source: z.string(),
  taken_at: z.string(),
  network_version: z.string().nullable(),
  bytes: z.number(),
  sha256: z.string(),
});

export type ManifestEntry = z.infer<typeof entry>;

const manifest = z.object({ format: z.literal(FORMAT), backups: z.array(entry) });

/** Oldest first; none where there is no manifest yet. */
export async function readManifest(path: string): Promise<ManifestEntry[]> {
  try {
    return manifest.parse(JSON.parse(decodeText(await readFile(path), path))).backups;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return [];
    if (!(error instanceof SyntaxError || error instanceof z.ZodError)) throw error;
    throw new UnifiError('file_error', `${path} is damaged, or is another program's.`, {
      hint: 'Move it aside or choose another folder. Backups that it listed will then never be pruned.',
    });
  }
}

export const manifestText = (backups: ManifestEntry[]) =>
  `${JSON.stringify({ format: FORMAT, backups }, null, 2)}\n`;
