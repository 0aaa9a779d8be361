// `fleet report --per-label`: saves each report in a folder on the caller's machine.
import { hash } from 'node:crypto';
import { lstat, mkdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import * as z from 'zod';
import { writeWhole } from '../../core/platform/files/write.ts';
import type { OutgoingFile } from '../../core/tool/caller.ts';
import { fileProblem, UnifiError } from '../../core/util/errors.ts';
import { fileSlug } from '../../core/util/file-slug.ts';

const LONGEST_NAME = 80;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)$/;

const reportLine = z.object({ value: z.string(), sites: z.number(), content: z.string() });

/** A value that is no safe name as it stands gets a digest, so that no two share a file. */
function fileNameOf(value: string): string {
  const slug = fileSlug(value).slice(0, LONGEST_NAME);
  if (slug && slug === value && !WINDOWS_DEVICE.test(slug)) return `${slug}.html`;
  return `${slug || 'report'}.${hash('sha256', value).slice(0, 8)}.html`;
}

export async function saveReports(dir: string, { body }: OutgoingFile) {
  const path = resolve(dir);
  const reports = [];
  try {
    await mkdir(path, { recursive: true }).catch((cause: unknown) => {
      const message = `Cannot write to ${path}: ${fileProblem(cause)}.`;
      throw new UnifiError('file_error', message, { hint: 'Give --out a folder.', cause });
    });
    for await (const line of createInterface({ input: body })) {
      const { value, sites, content } = reportLine.parse(JSON.parse(line));
      const file = fileNameOf(value);
      await requireReplaceable(join(path, file));
      await writeWhole(join(path, file), content);
      reports.push({ value, sites, file });
    }
  } finally {
    body.destroy();
  }
  return { path, reports: reports.sort((one, other) => (one.file < other.file ? -1 : 1)) };
}

/** A link would lead the write out of the folder. */
async function requireReplaceable(path: string): Promise<void> {
  const found = await lstat(path).catch(() => undefined);
  if (!found || found.isFile()) return;
  throw new UnifiError('conflict', `${path} is a link or a folder, so it was not replaced.`, {
    hint: 'Remove it, or give another --out.',
  });
}
