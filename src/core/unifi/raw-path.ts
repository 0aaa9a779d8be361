// The rules for a path that a person supplies, which is sent with a controller's credentials.
import { invalid } from '../util/errors.ts';

const LONGEST_PATH = 2048;
const SEGMENT = /^[A-Za-z0-9._~:-]+$/;

/** The path with one leading slash. Throws unless it stays below whatever prefix it is put after. */
export function checkRawPath(path: string): string {
  if (path.length > LONGEST_PATH) {
    throw invalid(`The path is longer than ${LONGEST_PATH} characters.`, 'Check what was pasted.');
  }
  const relative = path.replace(/^\/+/, '');
  const segments = relative.replace(/\/$/, '').split('/');
  if (segments.every((segment) => SEGMENT.test(segment) && !/^\.\.?$/.test(segment))) {
    return `/${relative}`;
  }
  throw invalid(
    `${JSON.stringify(path)} is not a valid API path.`,
    path.includes('?')
      ? 'Give the query apart from the path, in params.'
      : 'Write it like integration/v1/sites: letters, digits and . _ ~ : - between single slashes, with no "." or ".." part.',
  );
}

/** The classic API tells an action by its path, and does not always insist on a POST. */
const ACTION = /^\/api\/(log(in|out)|(s\/[^/]+\/)?(cmd|set|add|upd|del|group))(\/|$)/i;

/** Like `checkRawPath`, for a GET that a caller who may only read can send. */
export function checkRawReadPath(path: string): string {
  const checked = checkRawPath(path);
  if (!ACTION.test(checked)) return checked;
  throw invalid(`${checked} is an action, not something to read.`, 'Send it as a POST.');
}

const OFFICIAL = /^\/integration\//;
const OFFICIAL_SECRETS = /voucher/i;
const PRIVATE_SECRETS =
  /voucher|setting|networkconf|vpn|wireguard|teleport|backup|support|bootstrap|\/(nvr|dl)(\/|$)/i;

/**
 * Whether a checked path's reply can hold secrets that no field name gives away: a voucher's
 * `code`, a recovery code, or a whole VPN configuration file in one string.
 */
export function holdsUnnamedSecrets(path: string): boolean {
  return (OFFICIAL.test(path) ? OFFICIAL_SECRETS : PRIVATE_SECRETS).test(path);
}
