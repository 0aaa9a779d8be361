// Which server commands run through, and with which token: from the environment, or `unifi login`.
import { existsSync, readFileSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import * as z from 'zod';
import { writeWhole } from '../../core/platform/files/write.ts';
import { parseAddress, parseFingerprint } from '../../core/platform/http/address.ts';
import type { Directories } from '../../core/platform/runtime.ts';
import { TOKEN } from '../../core/platform/settings/access.ts';
import { SERVER, SERVER_FINGERPRINT } from '../../core/platform/settings/remote.ts';
import { hasCode, invalid, UnifiError } from '../../core/util/errors.ts';
import { type Environment, loginPath } from '../environment.ts';

const savedLogin = z.object({
  server: z.string().transform(parseServerUrl),
  token: z.string(),
  /** The pinned certificate's SHA-256, or null to trust the system's authorities. */
  fingerprint: z.string().nullable(),
});

export type Login = z.output<typeof savedLogin>;

/** The URL of the MCP endpoint. A path is kept, for a server behind a proxy's prefix. */
export function parseServerUrl(typed: string): string {
  const [, path = ''] = /^(?:[a-z]+:\/\/)?[^/?#]*([^?#]*)/i.exec(typed.trim()) ?? [];
  try {
    return new URL(parseAddress(typed) + path.replace(/(\/mcp)?\/*$/, '/mcp')).href;
  } catch (error) {
    if (!hasCode(error, 'invalid_input') || !error.message.includes("controller's")) throw error;
    throw invalid(
      "That is not a server's address.",
      'Write it like https://unifi.example.com:3000.',
    );
  }
}

export function checkedToken(token: string): string {
  if (/^[!-~]+$/.test(token)) return token;
  throw invalid('The token is empty, or holds characters that no token has.', 'Copy it again.');
}

/** The environment wins. What was saved is used only with the server that it was saved for. */
export function currentLogin({ settings, directories }: Environment): Login {
  const named = settings.get(SERVER);
  const givenToken = settings.get(TOKEN);
  const givenPin = settings.get(SERVER_FINGERPRINT);
  const saved = readLogin(directories);
  const server = named === undefined ? saved?.server : parseServerUrl(named);
  const own = saved?.server === server ? saved : undefined;
  const token = givenToken ?? own?.token;
  if (server === undefined || token === undefined) {
    throw new UnifiError('auth', `There is no token for ${server ?? 'the server'}.`, {
      hint: `Set ${TOKEN.name}, or run \`unifi login\`. --local runs a command on this machine.`,
    });
  }
  const fingerprint = givenPin ? parseFingerprint(givenPin) : (own?.fingerprint ?? null);
  return { server, token: checkedToken(token), fingerprint };
}

function readLogin(directories: Directories): Login | undefined {
  const path = loginPath(directories);
  try {
    return savedLogin.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    // The parser's own message could quote the token.
    throw new UnifiError('file_error', `The login in ${path} cannot be read.`, {
      hint: 'Run `unifi login` again, or `unifi logout`.',
    });
  }
}

export async function saveLogin(directories: Directories, login: Login): Promise<void> {
  await mkdir(directories.config, { recursive: true, mode: 0o700 });
  await writeWhole(loginPath(directories), `${JSON.stringify(login, null, 2)}\n`);
}

/** False if there was none. */
export async function removeLogin(directories: Directories): Promise<boolean> {
  const path = loginPath(directories);
  const existed = existsSync(path);
  await rm(path, { force: true });
  return existed;
}
