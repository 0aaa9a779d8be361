import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UnifiError } from '../util/errors.ts';
import type { Runtime } from './runtime.ts';

type Place = Pick<Runtime, 'directories'>;

/** The user's own choices, in `config.json`. Each reader checks the shape of its value. */
export async function readPreference(runtime: Place, name: string): Promise<unknown> {
  // Loading conf costs as much as starting Node, and most preferences are never set.
  const path = join(runtime.directories.config, 'config.json');
  if (!existsSync(path) || lacks(readFileSync(path, 'utf8'), name)) return undefined;
  return (await open(runtime)).get(name);
}

export async function writePreference(runtime: Place, name: string, value: unknown) {
  const preferences = await open(runtime);
  if (value === undefined) preferences.delete(name);
  else preferences.set(name, value);
}

/** Returns false for a damaged file, so that opening it reports the damage. */
function lacks(text: string, name: string): boolean {
  try {
    return !Object.hasOwn(JSON.parse(text) as object, name);
  } catch {
    return false;
  }
}

async function open({ directories }: Place) {
  const { default: Conf } = await import('conf');
  mkdirSync(directories.config, { recursive: true, mode: 0o700 });
  try {
    return new Conf({ cwd: directories.config, configFileMode: 0o600 });
  } catch (cause) {
    const path = join(directories.config, 'config.json');
    throw new UnifiError('file_error', `${path} cannot be read: ${messageOf(cause)}`, {
      hint: 'Correct it or delete it. It holds preferences, not controllers.',
      cause,
    });
  }
}
