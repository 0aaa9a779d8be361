// Well-formed documents with parts replaced by junk: a server's replies to a remote command,
// deliveries from UniFi Access, and configuration files.
// @module-tag stress
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { verifyAccessDelivery } from '../../src/core/features/events/access-delivery.ts';
import { decodeAccessEvent } from '../../src/core/features/events/access-events.ts';
import { UnifiError } from '../../src/core/util/errors.ts';
import { COMMAND_LINE_KEY, EVENT_METHOD } from '../../src/mcp/command-line/contract.ts';
import { startAccess, withDoors } from '../core/products/access/support.ts';
import { startFleet } from '../support/cli.ts';
import { openCaller } from '../support/in-process.ts';
import { openRemoteCaller, startProxy } from '../support/remote.ts';

const junk = fc.oneof(
  fc.jsonValue({ maxDepth: 1 }),
  fc.constantFrom({ toString: 1 }, 'constructor', '${a}'),
);

/** The example, with any of its parts replaced by junk. */
function damaged(example) {
  return fc.oneof(
    { arbitrary: withDamagedParts(example), weight: 12 },
    { arbitrary: junk, weight: 1 },
  );
}

function withDamagedParts(example) {
  if (typeof example !== 'object') return fc.constant(example);
  if (Array.isArray(example)) return fc.tuple(...example.map(damaged));
  const parts = Object.entries(example).map(([key, one]) => [key, damaged(one)]);
  return fc.record(Object.fromEntries(parts));
}

function explained(error) {
  if (!(error instanceof UnifiError)) throw error;
  expect(error.code, error.message).not.toBe('internal');
  expect(error.exitCode).toBeTypeOf('number');
}

test('any reply to a remote command is a result or a UnifiError', async () => {
  const server = await startProxy('http://127.0.0.1:9');
  const { call } = openRemoteCaller(`${server.url}/mcp`, 'token');
  const reply = (meta, structuredContent = {}) => ({
    result: { _meta: { [COMMAND_LINE_KEY]: { version: '0.2.0', ...meta } }, structuredContent },
  });
  const tool = { mutates: false, target: 'none', controls: {} };
  const message = fc.oneof(
    ...[
      reply({ outcome: { tool, previewed: false, exitCode: 0 } }),
      reply(
        { failure: { exitCode: 3 } },
        { error: { code: 'auth', message: 'No.', hint: 'Ask.' } },
      ),
      reply({}, { error: { code: 'from_a_later_version', message: 'No.' } }),
      reply({ question: { plan: {}, typed: false, confirmed: true } }),
      { error: { message: 'No.' } },
      { method: EVENT_METHOD, params: { type: 'warning', message: 'Careful.' } },
      { method: EVENT_METHOD, params: { type: 'file-data', base64: 'AA==' } },
    ].map(damaged),
  );
  const status = fc.constantFrom(200, 200, 200, 200, 202, 302, 400, 401, 502);
  const messages = fc.array(message, { minLength: 1, maxLength: 2 });

  const property = fc.asyncProperty(status, messages, async (code, sent) => {
    const texts = sent.map((one) => JSON.stringify(one));
    server.intercept = ({ response }) =>
      texts.length === 1
        ? response.writeHead(code).end(texts[0])
        : response
            .writeHead(code, { 'content-type': 'text/event-stream' })
            .end(texts.map((text) => `data: ${text}\n\n`).join(''));
    await call('health_check').catch(explained);
  });
  await fc.assert(property, { numRuns: 500 });
});

test('any body is an Access event or a UnifiError', () => {
  const body = damaged({
    event: 'access.door.unlock',
    event_object_id: 'id',
    data: {
      location: { name: 'Front door' },
      device: { mac: '02005e100001' },
      actor: { name: 'Ann' },
      object: { result: 'Access Granted', status: 'open', mode: 'lockdown', value: true },
    },
  });
  const property = fc.property(body, (sent) => {
    try {
      expect(decodeAccessEvent(sent).type).toBe('access.door.unlock');
    } catch (error) {
      explained(error);
    }
  });
  fc.assert(property, { numRuns: 1000 });
});

test('no signature made without the secret is accepted', async () => {
  const { home, change, state } = await startAccess({ consoles: [withDoors('office')] });
  await change('create_access_webhook', { controller: 'office', url: 'https://unifi.example.com' });
  const controllerId = state().webhooks.at(-1).endpoint.replace(/.*=/, '');
  const { runtime } = openCaller(home);
  const hex = fc.stringMatching(/^[0-9a-fA-F]{63,65}$/);
  const header = fc
    .tuple(...[`t=${Math.floor(Date.now() / 1000)}`, ', ', 'v1='].map(damaged), hex)
    .map((parts) =>
      parts.map((one) => (typeof one === 'string' ? one : JSON.stringify(one))).join(''),
    );

  let bodiesRead = 0;
  const readBody = async () => (bodiesRead++, Buffer.from('{}'));
  const property = fc.asyncProperty(header, async (sent) => {
    const verified = verifyAccessDelivery(runtime, controllerId, sent, readBody);
    await expect(verified).rejects.toMatchObject({ code: 'auth' });
  });
  await fc.assert(property, { numRuns: 300 });
  // Some were well formed, and got as far as the comparison.
  expect(bodiesRead).toBeGreaterThan(0);
});

test('any configuration is compared with a site, or refused with a UnifiError', async () => {
  const { home } = await startFleet({ consoles: [{ name: 'office' }] });
  const { call } = openCaller(home);
  const parts = [
    {
      select: { sites: [{ controller: 'office', site: 'default' }] },
      networks: { Tills: { vlan: 70 } },
    },
    {
      vars: { a: '9.9.9.9' },
      networks: { Tills: { vlan: 70, subnet: '10.0.70.1/24', dns: ['${a}'] } },
    },
    { wifi: { Staff: { enabled: false, passphrase: 'env:PSK' } } },
    { settings: { ntp: { ntp_server_1: 'time.example.com' } } },
    {
      firewall_policies: [
        {
          name: 'Telnet',
          from: 'Internal',
          to: 'External',
          action: 'block',
          protocol: 'tcp',
          ports: [23],
        },
      ],
    },
  ];
  let compared = 0;
  const property = fc.asyncProperty(fc.oneof(...parts.map(withDamagedParts)), async (part) => {
    const documents = { 'a.yaml': JSON.stringify({ select: 'all', ...part }) };
    const result = await call('diff_config', { documents }).catch(explained);
    if (result) compared++;
    expect(result?.errors ?? []).not.toContainEqual(expect.objectContaining({ code: 'internal' }));
  });
  await fc.assert(property, { numRuns: 200, examples: [[{ settings: { ntp: { toString: 1 } } }]] });
  expect(compared).toBeGreaterThan(50);
});
