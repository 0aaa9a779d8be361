// Reads configuration files and the secrets that they refer to. Only the command line does this:
// the tools take both inline, so that a server never reads its own files or environment for a caller.
import { readdir, stat } from 'node:fs/promises';
import { dirname, join, resolve, sep } from 'node:path';
import { nameOf, readBytes, readText } from '../../cli/local-files.ts';
import { ConfigProblems } from '../../core/features/config/problems.ts';
import { SECRET_REFERENCE } from '../../core/features/config/values.ts';
import { readYaml, type YamlNode } from '../../core/features/config/yaml-tree.ts';
import { decodeText, secretIn } from '../../core/platform/files/text.ts';
import type { Settings } from '../../core/platform/settings/settings.ts';
import { invalid, orElse } from '../../core/util/errors.ts';
import { matchesGlob } from '../../core/util/glob.ts';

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

function referencesIn(node: YamlNode): string[] {
  if (node.kind === 'scalar') return SECRET_REFERENCE.test(node.text) ? [node.text] : [];
  return (node.kind === 'list' ? node.items : [...node.entries.values()]).flatMap(referencesIn);
}

/** A name with a variable differs by site, so it stands for every name that it could become. */
function matching(pattern: string, names: string[]): string[] {
  const glob = pattern.replace(/\$\{[^{}]*\}/g, '?*');
  return names.filter((name) => matchesGlob(name, glob));
}

async function pathsMatching(pattern: string, base: string): Promise<string[]> {
  if (!pattern.includes('${')) return [pattern];
  const prefix = pattern.slice(0, pattern.lastIndexOf('/', pattern.indexOf('${')) + 1);
  const recursive = pattern.slice(prefix.length).includes('/');
  const names = await readdir(resolve(base, prefix), { recursive }).catch(() => []);
  return matching(
    pattern,
    names.filter((name) => !isHidden(name)).map((name) => prefix + name.replaceAll(sep, '/')),
  );
}

/** A file that is absent is a secret that is not set. One that is there must be usable. */
async function readSecretFile(path: string, settings: Settings): Promise<string | undefined> {
  const bytes = await orElse(readBytes(path, settings), undefined);
  return bytes && secretIn(decodeText(bytes, path), path);
}

/** By reference. One that is not set is left out, and matters only where the secret is needed. */
export async function readSecrets(files: Record<string, string>, path: string, settings: Settings) {
  const base = (await isDirectory(path)) ? path : dirname(path);
  const mentioning = Object.entries(files).filter(([, text]) => /env:|file:/.test(text));
  const roots = readYaml(Object.fromEntries(mentioning), new ConfigProblems());
  const secrets: Record<string, string> = {};
  for (const reference of new Set(roots.flatMap(referencesIn))) {
    const [, kind, pattern = ''] = SECRET_REFERENCE.exec(reference) ?? [];
    const names =
      kind === 'env'
        ? matching(pattern, Object.keys(process.env))
        : await pathsMatching(pattern, base);
    for (const name of names) {
      const value =
        kind === 'env' ? process.env[name] : await readSecretFile(resolve(base, name), settings);
      if (value) secrets[`${kind ?? ''}:${name}`] = value;
    }
  }
  return secrets;
}
