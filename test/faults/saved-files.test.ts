// Keys, certificates and configuration, as editors and other systems save them.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readSecrets } from '../../src/commands/config/local-documents.ts';
import { checkAddress } from '../../src/core/features/alerts/channels/address.ts';
import { parseRoots } from '../../src/core/platform/http/address.ts';
import { Settings } from '../../src/core/platform/settings/settings.ts';
import { ServerCertificate } from '../../src/mcp/http/tls.ts';
import { makeCertificate } from '../core/platform/http/support.ts';
import { Home } from '../support/cli.ts';
import { openCaller } from '../support/in-process.ts';

const home = new Home();
const { call } = openCaller(home);
const { cert, key } = await makeCertificate();

const openPair = (certText, keyText) =>
  ServerCertificate.open(
    new Settings({
      MCP_TLS_CERT: home.file('cert.pem', certText),
      MCP_TLS_KEY: home.file('key.pem', keyText),
    }),
  );

async function secretSavedAs(content) {
  home.file('psk.txt', content);
  const files = { 'a.yaml': 'passphrase: file:psk.txt' };
  const secrets = await readSecrets(files, join(home.directory, 'a.yaml'), new Settings({}));
  return secrets['file:psk.txt'];
}

const channelKey = (type, text) =>
  checkAddress(type, { url: 'https://example.com/topic', key: text }).key;

describe.each([
  ['a byte-order mark', (text) => `\uFEFF${text}`],
  ['CRLF line endings', (text) => text.replace(/\r?\n/g, '\r\n')],
  ['CR line endings', (text) => text.replace(/\r?\n/g, '\r')],
  ['empty lines at its end', (text) => `${text}\n\n`],
])('a file with %s', (_, save) => {
  test('is the same certificate, key and CA', async () => {
    const plain = await openPair(cert, key);
    expect((await openPair(save(cert), save(key))).describe()).toBe(plain.describe());
    expect(parseRoots(save(cert)).trim()).toBe(parseRoots(cert).trim());
  });

  test('is the same secret', async () => {
    expect(await secretSavedAs(save('café au lait\n'))).toBe('café au lait');
  });

  test('is the same configuration', async () => {
    const text = save(
      '# Shops\nselect: all\nnetworks:\n  Tills: {vlan: 70}\n  Staff: {vlan: 80}\n',
    );
    const result = await call('validate_config', { documents: { 'a.yaml': text } });
    expect(result).toMatchObject({ valid: true, entries: 2 });
  });
});

test.each(['secret \n', 'secret\n  \n', '\nsecret'])(
  'spaces around %j are refused where they could be part of the secret',
  async (text) => {
    await expect(secretSavedAs(text)).rejects.toThrow(/psk\.txt starts or ends with a space/);
    expect(() => channelKey('webhook', text)).toThrow(/starts or ends with a space/);
    expect(channelKey('pagerduty', text)).toBe('secret');
  },
);

test("empty lines after a webhook's signing key are no part of it", () => {
  expect(channelKey('webhook', 'two words\r\n\r\n')).toBe('two words');
  expect(() => channelKey('webhook', '\n')).toThrow(/empty/);
});

test('a UTF-16 secret or key is named, and never taken as absent', async () => {
  const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');
  await expect(secretSavedAs(utf16('secret'))).rejects.toThrow(/psk\.txt is not UTF-8/);
  await expect(openPair(cert, utf16(key))).rejects.toThrow(/key\.pem has no BEGIN line/);
});
