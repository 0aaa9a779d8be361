import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  formatFingerprint,
  isLoopback,
  parseAddress,
  parseFingerprint,
} from '../../../../src/core/platform/http/address.ts';
import { UnifiError } from '../../../../src/core/util/errors.ts';

describe('addresses', () => {
  test.each([
    ['192.0.2.1', undefined, 'https://192.0.2.1'],
    [' UniFi.Example.com:8443/ ', undefined, 'https://unifi.example.com:8443'],
    ['https://unifi.example.com:8443', 8443, 'https://unifi.example.com:8443'],
    ['unifi.example.com:443', 8443, 'https://unifi.example.com'],
    ['unifi.example.com', 8443, 'https://unifi.example.com:8443'],
    ['HTTPS://192.0.2.1/network/default/dashboard?a=b@c#d', undefined, 'https://192.0.2.1'],
    ['[2001:db8::1]:11443', 443, 'https://[2001:db8::1]:11443'],
    ['2001:db8::1', 8443, 'https://[2001:db8::1]:8443'],
    ['http://127.0.0.1:8080', undefined, 'http://127.0.0.1:8080'],
    ['http://[::1]', undefined, 'http://[::1]'],
  ])('%s with default port %s is %s', (text, port, origin) => {
    expect(parseAddress(text, port)).toBe(origin);
  });

  test.each([
    '',
    'host:8443:8443',
    'https://https://host',
    'https:/host',
    'https//host',
    'ftp://host',
    'host:99999',
    'host:0',
    'two words',
    '192.168.1',
    '010.0.0.1',
    'http://192.0.2.1',
    'http://127.example.com',
  ])('%j is refused with a hint', (text) => {
    const refusal = { code: 'invalid_input', hint: expect.any(String) };
    expect(() => parseAddress(text)).toThrow(expect.objectContaining(refusal));
  });

  test.each(['https://admin:hunter2@host', 'admin:hunter2/x@host'])('%s is not echoed', (text) => {
    expect(() => parseAddress(text)).toThrow(/^(?!.*hunter2)/);
  });

  test('any text is refused or gives an origin that parses to itself', () => {
    const typed = fc.oneof(fc.string(), fc.webUrl(), fc.ipV4(), fc.ipV6(), fc.domain());
    fc.assert(
      fc.property(typed, (text) => {
        let origin;
        try {
          origin = parseAddress(text);
        } catch (error) {
          return error instanceof UnifiError;
        }
        return parseAddress(origin) === origin && new URL(origin).origin === origin;
      }),
    );
  });

  test('loopback is by address, not by how a name starts', () => {
    expect(['localhost', '127.8.0.1', '[::1]'].every(isLoopback)).toBe(true);
    expect(['127.0.0.1.example.com', 'localhost.example.com'].some(isLoopback)).toBe(false);
  });
});

describe('fingerprints', () => {
  const hex = 'ab01'.repeat(16);

  test('are read as browsers and openssl print them', () => {
    const colons = formatFingerprint(hex);
    expect(colons).toMatch(/^AB:01(:[0-9A-F]{2}){30}$/);
    const spellings = [hex, colons, colons.replaceAll(':', ' '), `sha256 Fingerprint=${colons}\n`];
    expect(spellings.map(parseFingerprint)).toEqual(spellings.map(() => hex));
  });

  test('of another length are refused, naming SHA-1', () => {
    expect(() => parseFingerprint(hex.slice(0, 40))).toThrow(/SHA-1/);
    expect(() => parseFingerprint(hex.slice(1))).toThrow(/not a SHA-256/);
  });
});
