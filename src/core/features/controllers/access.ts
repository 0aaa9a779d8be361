// A controller's connection to UniFi Access: an address, a pin and a token of their own.
import type { ControllerConfig, Secrets } from '../../fleet/model.ts';
import { parseAddress, parseFingerprint } from '../../platform/http/address.ts';
import { invalid } from '../../util/errors.ts';
import type { ControllerFields } from './fields.ts';

const ACCESS_PORT = 12_445;

const usualAddress = ({ url }: ControllerConfig) =>
  url === null ? undefined : `https://${new URL(url).hostname}:${ACCESS_PORT}`;

/** The connection that `fields` ask for. `after` is the controller with its other changes made. */
export function nextAccess(
  before: ControllerConfig,
  after: ControllerConfig,
  fields: ControllerFields,
): ControllerConfig['access'] {
  const { access_url: address, access_fingerprint: pin, access_token: token } = fields;
  if (address === '' && !token) return undefined;
  if (!before.access && !token) {
    if (!address && !pin) return undefined;
    throw invalid('Access needs its own token.', 'Add --access-token-file or --access-token-env.');
  }
  // An address that was never given follows the console's.
  const kept =
    address === '' || before.access?.url === usualAddress(before) ? undefined : before.access?.url;
  const url = address ? parseAddress(address, ACCESS_PORT) : (kept ?? usualAddress(after));
  if (url === undefined || after.type === 'cloud') {
    throw invalid(
      'Access cannot be reached through a cloud account.',
      'Add its console as a local controller, and give that the Access token.',
    );
  }
  if (pin === undefined)
    return { url, fingerprint: fields.insecure ? null : (before.access?.fingerprint ?? null) };
  return { url, fingerprint: pin === '' ? null : parseFingerprint(pin) };
}

/** The token to store, with the one address that it may be sent to. */
export function accessSecret(
  name: string,
  { access }: ControllerConfig,
  given: string | undefined,
  kept: Secrets | undefined,
): Secrets['access'] {
  if (!access) return undefined;
  if (given === undefined) {
    if (kept?.access?.url === access.url) return kept.access;
    throw invalid(
      `This change to ${name} needs its Access token again.`,
      'Add --access-token-file or --access-token-env. To disconnect Access, give --access-url "".',
    );
  }
  if (/^[!-~]+$/.test(given)) return { token: given, url: access.url };
  throw invalid('The Access token holds spaces or characters that no token has.', 'Copy it again.');
}
