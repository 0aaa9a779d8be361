import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isSecretField, redact, REDACTED, secretsIn } from '../../../../src/core/util/redact.ts';
import { redactArguments } from '../../../../src/core/util/redaction/arguments.ts';
import { haveSpecs, readSpec } from '../../../support/specs.ts';

const SECRET = 'pl4nted-Marker+0123456789';
/** `§` stands where the secret is. */
const WRAPPINGS = [
  '[Interface]\nPrivateKey = §\nAddress = 10.0.0.2/32\n',
  '[Peer]\r\nPresharedKey=§\r\nPublicKey = abc=\r\n',
  '-----BEGIN RSA PRIVATE KEY-----\n§\n-----END RSA PRIVATE KEY-----\nafter',
  '-----BEGIN OpenVPN Static key V1-----\n§',
  'client\n<auth-user-pass>\n§\n</auth-user-pass>\n',
  'export DB_PASSWORD="§" # rotated\nREGION=eu-west-1',
  'wpa_passphrase=§',
  'password=§ region=eu-west-1',
  'Password=§;Server=db',
  'Server=db;Password=§;Port=5432',
  "connect(user='me', password='§')",
  'the Wi-Fi password: § (ask reception)',
  'Authorization: Bearer §',
  '<login><password>§</password></login>',
  '{ "id": 9007199254740993,\n  "price": 1.10, "note": "\\u00e9", "passphrase" : "§" }\n',
  '[{"name":"DB_PASSWORD","value":"§"}]',
  '{"field":"x_passphrase","to":"§"}',
  '{"file":"\\u00e9\\n{\\"x_authkey\\":\\"§\\"}"}',
  '{"passphrase":"§',
  'sent {\\"api_key\\":\\"§\\"} twice',
  'postgres://me:§@db/x',
];

test.each(WRAPPINGS)('only the secret in %j is hidden', (wrapping) => {
  for (const origin of ['unifi', 'foreign']) {
    const text = wrapping.replace('§', SECRET);
    expect(redact(text, origin)).toBe(wrapping.replace('§', REDACTED));
    expect(secretsIn(text, origin)).toEqual([SECRET]);
  }
});

test('a YAML file loses whole values, and a secret number leaves JSON valid', () => {
  expect(redact('wifi:\n  passphrase: correct horse # old\n  band: 5', 'foreign')).toBe(
    `wifi:\n  passphrase: ${REDACTED} # old\n  band: 5`,
  );
  expect(redact('{"password":12345678,"n":1.10}')).toBe(`{"password":"${REDACTED}","n":1.10}`);
});

test.each([
  'region=eu-west-1\n',
  '{"id":9007199254740993,"price":1.10,"x_axis":"time"}',
  '{"community":"Oakwood","pass":12,"token":"ETH","cookies":{"oatmeal":3}}',
  '{"properties":{"password":{"type":"string"}},"max_tokens":100000}',
  'PWD=/home/me\nx_offset=12\nPASSWORD=${DB_PASSWORD}\nuse_password: true\npassword:\n',
  'const password = readPassword();\nself.token = token\nif (secret == other) {}',
  'interface Login {\n  password: string;\n  apiKey: config.apiKey,\n}',
  'const secrets = [login.token];\nfunction open(secrets: Secrets) {}\napiKey: key && key.trim(),',
  '{"API_KEY":"${KEY}","db":"postgres://me:${DB_PASS}@db/x"}',
  "ask('Password:');",
  'Reset your password: open the settings page.',
  '-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----',
  '<dict><key>CFBundleName</key></dict>',
  { x_axis: 'time', x_values: [1, 2] },
])("an upstream server's %j is left as it is", (value) => {
  expect(redact(value, 'foreign')).toBe(value);
});

test.each(['passphrase: is required.', 'No such token: ci-deploy-2', 'Set UNIFI_API_KEY=${KEY}.'])(
  'our own message %j is left as it is',
  (message) => expect(redact(message)).toBe(message),
);

test.skipIf(!haveSpecs)('every field that the classic API declares secret is known by name', () => {
  const declared = [];
  JSON.stringify(readSpec('classic-fields'), (name, value) => {
    if (value?.secret === true) declared.push(name);
    return value;
  });
  expect(declared).toContain('wireguard_client_configuration_file');
  expect([...declared, 'syslog_key'].filter((name) => !isSecretField(name))).toEqual([]);
});

const layer = fc.constantFrom(
  (inner) => [1, inner],
  (inner) => ({ note: inner }),
  (inner) => JSON.stringify(inner),
  (inner) => JSON.stringify({ id: 1, body: inner }, null, 2),
);
const wrapped = (wrappings) =>
  fc.tuple(fc.constantFrom(...wrappings), fc.array(layer, { maxLength: 5 })).map(
    ([wrapping, layers]) =>
      (secret) =>
        layers.reduce((inner, wrap) => wrap(inner), wrapping.replace('§', secret)),
  );

test('under any layers of JSON text, the secret and nothing else changes', () => {
  const property = fc.property(wrapped(WRAPPINGS), (around) => {
    expect(redact(around(SECRET), 'foreign')).toEqual(around(REDACTED));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('any JSON text stays valid, and redacting it again changes nothing', () => {
  const name = fc.oneof(fc.string(), fc.constantFrom('password', 'secrets', 'name', 'value'));
  const value = fc.oneof(fc.jsonValue(), fc.json(), fc.constantFrom(...WRAPPINGS));
  const property = fc.property(fc.dictionary(name, value), (object) => {
    const once = redact(JSON.stringify(object, null, 1), 'foreign');
    expect(Object.keys(JSON.parse(once))).toEqual(Object.keys(object));
    expect(redact(once, 'foreign')).toBe(once);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("an upstream tool's audited arguments keep no secret, even one in free text", () => {
  const loose = [
    "ALTER USER me WITH PASSWORD '§'",
    'CREATE USER me IDENTIFIED BY §',
    '§ is the password',
    'mysql -u root -p§',
    'curl -u me:§ https://example.com',
    'deploy --api-key § --now',
    'user=me&password=§',
    '{passphrase:§}',
  ];
  const property = fc.property(wrapped([...WRAPPINGS, ...loose]), (around) => {
    const { value } = redactArguments({ path: '/srv/a.txt', text: around(SECRET) }, 'foreign');
    expect(JSON.stringify(value)).not.toContain('Marker');
    expect(value.path).toBe('/srv/a.txt');
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  [{ args: ['--password', 'abc'] }, { args: ['--password', REDACTED] }],
  [{ body: btoa('{"password":"abc"}') }, { body: REDACTED }],
  [
    { selector: '#password', text: 'abc' },
    { selector: '#password', text: REDACTED },
  ],
  [
    { sql: 'SELECT 1', json: '{"n": 1.10}' },
    { sql: 'SELECT 1', json: '{"n": 1.10}' },
  ],
])('%j is audited as %j', (given, expected) => {
  expect(redactArguments(given, 'foreign').value).toEqual(expected);
});
