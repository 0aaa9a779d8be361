// The reply that is sent before the SDK has loaded must be the one that the SDK would send.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { handshakeReply } from '../../src/mcp/handshake.ts';
import { Home, ROOT } from '../support/cli.ts';

const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const home = new Home();
const line = (method, params, id: unknown = 1) =>
  `${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`;
const initialize = (protocolVersion, id?) =>
  line(
    'initialize',
    { protocolVersion, capabilities: {}, clientInfo: { name: 'raw', version: '0' } },
    id,
  );
const envelope = (revision) => ({
  _meta: {
    'io.modelcontextprotocol/protocolVersion': revision,
    'io.modelcontextprotocol/clientCapabilities': {},
  },
});

async function repliesTo(stdin, flags = '') {
  const { code, stdout } = await home.run(`mcp serve ${flags}`.trim(), { stdin });
  expect(code).toBe(0);
  return stdout
    .split('\n')
    .filter(Boolean)
    .map((reply) => JSON.parse(reply));
}
/** A flag with a value leaves the handshake to the SDK. */
const SDK_ONLY = '--role admin';

test('initialize is answered as the SDK answers it', async () => {
  const revisions = ['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05'];
  const requests = revisions.map((revision) => initialize(revision, revision));
  expect(requests.map((request) => handshakeReply(request, version))).toEqual(
    await repliesTo(requests.join(''), SDK_ONLY),
  );
});

test('server/discover is answered as the SDK answers it', async () => {
  const request = line('server/discover', envelope('2026-07-28'));
  expect([handshakeReply(request, version)]).toEqual(await repliesTo(request, SDK_ONLY));
});

test.each([
  '',
  'null',
  '{"jsonrpc":"2.0","id":1,"method":"initi',
  initialize('1999-01-01'),
  initialize('2025-11-25', null),
  line('initialize', { protocolVersion: '2025-11-25' }),
  line('server/discover', envelope('2099-01-01')),
  line('tools/list', envelope('2026-07-28')),
])('%j is left to the SDK', (request) => {
  expect(handshakeReply(request, version)).toBeUndefined();
});

test('each request gets one reply, even where an id is used again', async () => {
  expect(await repliesTo(initialize('2025-11-25') + line('tools/list', {}))).toMatchObject([
    { id: 1, result: { serverInfo: { version } } },
    { id: 1, result: { tools: expect.any(Array) } },
  ]);
});

test('the default list of tools fits 3,900 bytes with the fields that 2026-07-28 adds', async () => {
  const [{ result }] = await repliesTo(line('tools/list', envelope('2026-07-28')));
  expect(result.tools).toHaveLength(5);
  expect(Buffer.byteLength(JSON.stringify(result))).toBeLessThanOrEqual(3900);
});

test('the server ends when its input is empty', async () => {
  expect(await repliesTo('')).toEqual([]);
});

test('a mistyped flag fails the handshake', async () => {
  const stdin = initialize('2025-11-25');
  expect(await home.run('mcp serve --read-onyl', { stdin })).toMatchObject({ code: 2, stdout: '' });
});
