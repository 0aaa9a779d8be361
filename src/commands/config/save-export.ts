// `config export --dir`: saves the documents on the caller's machine, wherever the tool ran.
import { lstat, mkdir, readdir, readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { ExportedDocument } from '../../core/features/config/export/export.tools.ts';
import { writeWhole } from '../../core/platform/files/write.ts';
import { listed } from '../../core/util/choose.ts';
import { fileProblem, UnifiError } from '../../core/util/errors.ts';

/** A server's reply must not be able to name a path outside the folder. */
const FILE_NAME = /^\w[\w.-]*\.yaml$/;

export async function saveExport(dir: string, documents: ExportedDocument[], overwrite: boolean) {
  const files = documents.map(({ source }) => source);
  if (!files.every((name) => FILE_NAME.test(name))) {
    throw new UnifiError(
      'bad_response',
      'The export names an unsafe file, so nothing was written.',
      {
        hint: "Tell the server's operator.",
      },
    );
  }
  const folder = resolve(dir);
  return { dir: folder, files, other_files: await saveDocuments(folder, documents, overwrite) };
}

/** Writes nothing unless all may be written. Gives the folder's other YAML files. */
async function saveDocuments(folder: string, documents: ExportedDocument[], overwrite: boolean) {
  const present = await mkdir(folder, { recursive: true })
    .then(() => readdir(folder))
    .catch((cause: unknown) => {
      const message = `Cannot write to ${folder}: ${fileProblem(cause)}.`;
      throw new UnifiError('file_error', message, { hint: 'Give another --dir.', cause });
    });
  const changed: ExportedDocument[] = [];
  const inTheWay: string[] = [];
  for (const document of documents) {
    const path = join(folder, document.source);
    const found = await lstat(path).catch(() => undefined);
    if (found?.isFile() && (await readFile(path, 'utf8')) === document.content) continue;
    // A link would lead the write out of the folder.
    if (found && !(overwrite && found.isFile())) inTheWay.push(document.source);
    changed.push(document);
  }
  if (inTheWay.length > 0) {
    throw new UnifiError(
      'conflict',
      `${folder} already has ${listed(inTheWay)}, so nothing was written.`,
      {
        hint: 'Export to another folder, or add --overwrite to replace files. A link is never replaced.',
      },
    );
  }
  for (const { source, content } of changed) await writeWhole(join(folder, source), content);
  const ours = new Set(documents.map(({ source }) => source));
  return present.filter((name) => /\.ya?ml$/i.test(name) && !ours.has(name));
}
