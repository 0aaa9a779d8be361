// Reads configuration files and the secrets that they refer to. Only the command line does this:
// the tools take both inline, so that a server never reads its own files or environment for a caller.
import { readdir, stat } from 'node:fs/promises';
import { dirname, join, resolve, sep } from 'node:path';
import { nameOf, readText } from '../../cli/local-files.ts';
import { SECRET_REFERENCE } from '../../core/features/config/values.ts';
import { secretIn } from '../../core/platform/files/text.ts';
import type { Settings } from '../../core/platform/settings/settings.ts';
import { fileProblem, invalid } from '../../core/util/errors.ts';
import { ANY_LABEL, canBecome, referencesIn } from './secret-references.ts';

const isDirectory = async (path: string) =>
  (await stat(path).catch(() => undefined))?.isDirectory();

const isHidden = (path: string) => path.split(sep).some((part) => part.startsWith('.'));

/** A file, or every YAML file below a directory, less hidden ones such as a CI system's. */
export async function readFiles(path: string, settings: Settings): Promise<Record<string, string>> {
  if (!(await isDirectory(path))) return { [nameOf(path)]: await readText(path, settings) };
  const names = (await readdir(path, { recursive: true })).filter(
    (name) => /\.ya?ml$/i.test(name) && !isHidden(name),
  );
  if (names.length === 0) {
    throw invalid(`${path} has no .yaml files.`, 'Start one with `unifi config export`.');
  }
  const files: Record<string, string> = {};
  for (const file of names.sort().map((name) => join(path, name))) {
    files[file] = await readText(file, settings);
  }
  return files;
}

/** Undefined where the path is absent. Any other fault is an error. */
function ifPresent<Value>(path: string, reading: Promise<Value>): Promise<Value | undefined> {
  return reading.catch((error: unknown) => {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw invalid(
      `Cannot read ${path}: ${fileProblem(error)}.`,
      'Check the path and its permissions.',
    );
  });
}

/** A label stands for a part of one name in the path, and never makes it a hidden one. */
async function pathsMatching(pattern: string, base: string): Promise<string[]> {
  const at = pattern.indexOf(ANY_LABEL);
  if (at < 0) return [pattern];
  const prefix = pattern.slice(0, pattern.lastIndexOf('/', at) + 1);
  const [part = '', ...below] = pattern.slice(prefix.length).split('/');
  const folder = resolve(base, prefix);
  const paths: string[] = [];
  for (const name of (await ifPresent(folder, readdir(folder))) ?? []) {
    if (!canBecome(part, name) || isHidden(name) !== isHidden(part)) continue;
    const isFolder = (await isDirectory(join(folder, name))) === true;
    if (isFolder !== below.length > 0) continue;
    paths.push(...(await pathsMatching([prefix + name, ...below].join('/'), base)));
  }
  return paths;
}

/** A file that is absent is a secret that is not set. One that is there must be usable. */
async function readSecretFile(path: string, settings: Settings): Promise<string | undefined> {
  if (!(await ifPresent(path, stat(path)))) return undefined;
  return secretIn(await readText(path, settings), path);
}

/** By reference. One that is not set is left out, and matters only where the secret is needed. */
export async function readSecrets(files: Record<string, string>, path: string, settings: Settings) {
  const base = (await isDirectory(path)) ? path : dirname(path);
  const environment = Object.keys(process.env);
  const secrets: Record<string, string> = {};
  for (const reference of referencesIn(files)) {
    const [, kind, pattern = ''] = SECRET_REFERENCE.exec(reference) ?? [];
    const names =
      kind === 'env'
        ? environment.filter((name) => canBecome(pattern, name))
        : await pathsMatching(pattern, base);
    for (const name of names) {
      const value =
        kind === 'env' ? process.env[name] : await readSecretFile(resolve(base, name), settings);
      if (value) secrets[`${kind ?? ''}:${name}`] = value;
    }
  }
  return secrets;
}
