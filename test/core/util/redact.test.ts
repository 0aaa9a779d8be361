import fc from 'fast-check';
import { expect, test } from 'vitest';
import { UnifiError } from '../../../src/core/util/errors.ts';
import {
  isSecretField,
  redact,
  REDACTED,
  scrub,
  secretsIn,
} from '../../../src/core/util/redact.ts';
import { haveSpecs, readSpec } from '../../support/specs.ts';

const SECRET_FIELDS =
  `x_passphrase x_authkey x_ssh_password x_iapp_key x_vwirekey passphrase password
  adminPassword api_key apiKey X-API-Key UNIFI_API_KEY UNIFI_AUDIT_LOG_KEY token ubic_2fa_token
  csrfToken X-CSRF-Token mfaCookie set-cookie unifises Authorization Proxy-Authorization
  sharedSecret psk preSharedKey private_preshared_keys wireguard_private_key authKey community
  snmpCommunity`.split(/\s+/);
const LOOK_ALIKES = `nextToken next_cursor token_id tokens passwordEnabled key modelKey public_key
  fingerprint api_key_file authorizationMethod presharedKeyNetworkIds max_clients bypass
  X-Request-Id`.split(/\s+/);

test('secret fields are told from their look-alikes', () => {
  expect(SECRET_FIELDS.filter((name) => !isSecretField(name))).toEqual([]);
  expect(LOOK_ALIKES.filter(isSecretField)).toEqual([]);
});

test.skipIf(!haveSpecs)("the vendor's secret fields are found, and no others", () => {
  const names = new Set<string>();
  const specs = 'site-manager network network-9 protect mobility carrier innerspace'.split(' ');
  JSON.stringify(specs.map(readSpec), (key, value) => {
    if (key === 'properties') for (const name of Object.keys(value)) names.add(name);
    return value;
  });
  // The three authorizations are guests' records: objects, whose own fields are left alone.
  expect([...names].filter(isSecretField).sort()).toEqual([
    'authorization',
    'grantedAuthorization',
    'passphrase',
    'password',
    'presharedKeys',
    'revokedAuthorization',
  ]);
});

test.each([
  [{ password: 12345678 }, { password: REDACTED }],
  [{ 'set-cookie': ['a=1'] }, { 'set-cookie': [REDACTED] }],
  [{ cookies: { any: 'a' } }, { cookies: { any: REDACTED } }],
  [{ x_ssh_keys: [{ blob: 'a', on: true }] }, { x_ssh_keys: [{ blob: REDACTED, on: true }] }],
  [
    { presharedKeys: [{ vlan: 2, passphrase: 'a' }] },
    { presharedKeys: [{ vlan: 2, passphrase: REDACTED }] },
  ],
  [{ password: { from: 'a', to: 'b' } }, { password: { from: REDACTED, to: REDACTED } }],
  [
    { field: 'security.passphrase', from: null, to: 'b' },
    { field: 'security.passphrase', from: null, to: REDACTED },
  ],
  [
    { field: 'presharedKeys[0]', to: 'b' },
    { field: 'presharedKeys[0]', to: REDACTED },
  ],
  ['via http://me:p@ss@proxy:3128/', `via http://me:${REDACTED}@proxy:3128/`],
  ['redis://:pw@cache', `redis://:${REDACTED}@cache`],
  ['rtsps://192.0.2.1:7441/abcDEF123?enableSrtp', `rtsps://192.0.2.1:7441/${REDACTED}?enableSrtp`],
  ['https://h/hook?a=1&token=abc', `https://h/hook?a=1&token=${REDACTED}`],
])('%j is hidden', (value, expected) => {
  expect(redact(value)).toEqual(expected);
});

test.each([
  { password: null, hasPassword: true, api_key: '' },
  { access: { authorization: { authorizationMethod: 'VOUCHER', usage: { bytes: 1 } } } },
  { token: { id: 't1', role: 'viewer' }, tokens: ['ci'] },
  { properties: { password: { type: 'string' }, show_secrets: { type: 'boolean' } } },
  { labels: { community: 'oakwood' }, key: 'region', value: 'eu' },
  { field: 'name', from: 'a', to: 'b' },
  { url: 'https://host:8443/users/a@b?nextToken=abc', at: new Date(0), bytes: Buffer.from('a') },
])('%j is left as it is, uncopied', (value) => {
  expect(redact(value)).toBe(value);
});

test('a __proto__ key stays a plain field', () => {
  const result = redact(JSON.parse('{"__proto__": {"password": "a"}}'));
  expect(JSON.stringify(result)).toBe(`{"__proto__":{"password":"${REDACTED}"}}`);
  expect(Object.getPrototypeOf(result)).toBe(Object.prototype);
});

test('a secret planted at any depth is found and hidden, and the original is unchanged', () => {
  const MARKER = 'planted-marker';
  const layers = fc.array(fc.tuple(fc.option(fc.string()), fc.jsonValue({ maxDepth: 2 })));
  const property = fc.property(fc.constantFrom(...SECRET_FIELDS), layers, (field, around) => {
    const value = around.reduce(
      (inner, [key, other]) => (key === null ? [other, inner] : { other, [key]: inner }),
      { [field]: MARKER },
    );
    const before = JSON.stringify(value);
    const hidden = redact(value);
    expect(JSON.stringify(hidden)).not.toContain(MARKER);
    expect(secretsIn(value)).toContain(MARKER);
    expect(secretsIn(hidden)).toEqual([]);
    expect(JSON.stringify(value)).toBe(before);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('known secrets are scrubbed from messages, however they were quoted', () => {
  const secrets = secretsIn({ password: 'p"ss word', psk: 'p"ss word 2', token: 'short' });
  const error = new UnifiError('api_error', 'p"ss word 2, "p\\"ss word", p%22ss%20word: too short');
  expect(scrub({ error }, secrets).error).toEqual({
    code: 'api_error',
    message: `${REDACTED}, "${REDACTED}", ${REDACTED}: too short`,
    hint: null,
  });
});

test('hides a secret in the query of a bare path', () => {
  expect(redact({ path: 'v1/login?token=abc&page=2' })).toEqual({
    path: `v1/login?token=${REDACTED}&page=2`,
  });
});
