// Addresses, fingerprints and CA files as people give them.
import { X509Certificate } from 'node:crypto';
import { isIPv4, isIPv6 } from 'node:net';
import { UnifiError } from '../../util/errors.ts';
import { tidyText } from '../files/text.ts';

const ADDRESS_HINT = 'Write it like 192.0.2.1, unifi.example.com:8443 or https://[2001:db8::1].';
export const HOST_NAME = /^[a-z0-9_-]+(\.[a-z0-9_-]+)*\.?$/;

/** A URL's host name as sockets want it, without the brackets of IPv6. */
export function bareHost(hostname: string): string {
  return hostname.replace(/^\[(.*)\]$/, '$1');
}

export function isLoopback(hostname: string): boolean {
  const host = bareHost(hostname).toLowerCase();
  return host === 'localhost' || host === '::1' || (isIPv4(host) && host.startsWith('127.'));
}

/** The origin in a host, `host:port` or URL. A port in the text wins over `defaultPort`. */
export function parseAddress(text: string, defaultPort?: number): string {
  const typed = text.trim();
  const [, scheme = 'https', authority = ''] =
    /^(?:([a-z][a-z0-9+.-]*):\/\/)?([^/?#]*)/i.exec(typed) ?? [];
  const isUrl = (candidate: string) => !/[\s\\]/.test(candidate) && URL.canParse(candidate);
  const origin = `${scheme}://${isIPv6(authority) ? `[${authority}]` : authority}`;

  // Text with an @ is never quoted: what comes before it may be a password.
  const shown = typed.includes('@') ? 'That' : JSON.stringify(typed.slice(0, 100));
  if (authority.includes('@')) {
    throw new UnifiError('invalid_input', 'An address cannot hold a username or password.', {
      hint: 'Remove everything before the @, and give the credentials separately.',
    });
  }
  const url = isUrl(origin) ? new URL(origin) : undefined;
  if (!url || !isController(url, authority)) {
    throw new UnifiError('invalid_input', `${shown} is not a controller's address.`, {
      hint: ADDRESS_HINT,
    });
  }
  if (url.protocol === 'http:' && !isLoopback(url.hostname)) {
    throw new UnifiError('invalid_input', `${url.origin} would send credentials unencrypted.`, {
      hint: 'Use https://. Plain HTTP is accepted for loopback only.',
    });
  }
  const hasPort = !isIPv6(authority) && /:\d+$/.test(authority);
  if (defaultPort !== undefined && !hasPort) return parseAddress(withPort(url, defaultPort));
  return url.origin;
}

function withPort(url: URL, port: number): string {
  return `${url.protocol}//${url.hostname}:${port}`;
}

function isController(url: URL, authority: string): boolean {
  if (!['https:', 'http:'].includes(url.protocol) || url.port === '0') return false;
  if (url.hostname.startsWith('[')) return true;
  // URL would read "192.168.1" as 192.168.0.1 and "010.0.0.1" as 8.0.0.1: another machine.
  if (isIPv4(url.hostname)) return authority.split(':')[0] === url.hostname;
  // A mistyped scheme, as in "https:/host" or "https//host", would become the host.
  return HOST_NAME.test(url.hostname) && !/^https?$/.test(url.hostname);
}

/** A SHA-256 fingerprint, as a browser or openssl prints it, as 64 lower-case hex digits. */
export function parseFingerprint(text: string): string {
  const hex = text
    .trim()
    .replace(/^sha-?256(\s+fingerprint)?\s*[:=]?/i, '')
    .replace(/[\s:-]/g, '')
    .toLowerCase();
  if (/^[0-9a-f]{64}$/.test(hex)) return hex;
  const problem = /^[0-9a-f]{40}$/.test(hex)
    ? 'That is a SHA-1 fingerprint; the SHA-256 one is needed.'
    : 'That is not a SHA-256 fingerprint.';
  throw new UnifiError('invalid_input', problem, {
    hint: "Give the certificate's 64 hex digits, with or without colons.",
  });
}

export function parseRoots(text: string): string {
  const pem = tidyText(text);
  try {
    new X509Certificate(pem);
    return pem;
  } catch {
    throw new UnifiError('invalid_input', 'The CA holds no certificate.', {
      hint: 'It must be PEM, with a BEGIN CERTIFICATE line.',
    });
  }
}

export function formatFingerprint(hex: string): string {
  return hex.toUpperCase().replace(/..(?!$)/g, '$&:');
}

/** A port that nothing listens on. The demo sends unknown names here, to stay on this machine. */
export const NO_ROUTE = { host: '127.0.0.1', port: 9 };
