// Implements `sslmode` as psql does. The driver alone checks the certificate in every mode,
// connects unencrypted when no mode is given, and never falls back.
import pg from 'pg';
import { messageOf } from '../../util/errors.ts';
import { hostIn } from '../server-urls.ts';

/** The URL to connect with, and the one to try if the server turns TLS down. */
export function connectionUrls(text: string, defaultMode?: string): [string, string?] {
  const url = new URL(text);
  const options = url.searchParams;
  const withMode = (mode: string) => {
    options.set('uselibpqcompat', 'true');
    options.set('sslmode', mode);
    return url.href;
  };
  if (hostIn(url).startsWith('/')) return [withMode('disable')];
  if (options.get('sslrootcert') === 'system') {
    options.delete('sslrootcert');
    return [withMode('verify-full')];
  }
  const given = options.get('sslmode') ?? defaultMode;
  // The driver's own `ssl=true`, or a certificate to check against, must not lead to plain text.
  if (given === undefined && (options.has('ssl') || options.has('sslrootcert'))) return [text];
  const mode = given ?? 'prefer';
  return ['allow', 'prefer'].includes(mode)
    ? [withMode('require'), withMode('disable')]
    : [withMode(mode)];
}

const lacksTls = (error: unknown) => messageOf(error).includes('does not support SSL');

/** The server has no TLS, or its pg_hba.conf admits this user only without it. */
export const refusesTls = (error: unknown) =>
  lacksTls(error) || (error instanceof pg.DatabaseError && error.code === '28000');

/** If the driver failed because of the URL and not an outage, returns the reason and a hint. */
export function misconfiguration(error: unknown): [reason: string, hint: string] | undefined {
  const message = messageOf(error).trim();
  if (lacksTls(error)) {
    return ['it does not offer TLS', 'Turn on `ssl` on the server, or lower sslmode in the URL.'];
  }
  if (message.includes('sslmode=verify-ca requires')) {
    return ['sslmode=verify-ca has no CA to check', 'Add sslrootcert=FILE to the URL.'];
  }
  if (error instanceof Error && 'syscall' in error && error.syscall === 'open') {
    return [message, 'Check sslrootcert, sslcert and sslkey in the URL.'];
  }
  if (/certificate/i.test(message)) {
    return [
      `its certificate is not trusted (${message})`,
      'Add sslrootcert=FILE to the URL, and use a host name that the certificate has.',
    ];
  }
  if (message.includes('client password must be')) {
    return ['it asks for a password', 'Put the password in the URL.'];
  }
  return undefined;
}
