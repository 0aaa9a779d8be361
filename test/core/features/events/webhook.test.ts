import fc from 'fast-check';
import { Redis } from 'ioredis';
import { beforeAll, describe, expect, test } from 'vitest';
import { Home, onCleanup, startFleet } from '../../../support/cli.ts';
import { describeWithServers, startServers } from '../../../support/servers.ts';
import { ADMIN, generic, SECRET, serveWebhooks, sign } from './support.ts';

const bearer = { headers: { authorization: `Bearer ${SECRET}` } };

describe('the webhook', () => {
  let home, server, admin;
  const newest = async (query = {}) =>
    (await admin.ok('list_events', { ...query, fields: ['*'] })).data[0];
  const stored = async () => (await home.ok('event list --limit 1000')).count;

  beforeAll(async () => {
    ({ home } = await startFleet({
      consoles: [
        { name: 'office', labels: { customer: 'alder' } },
        { name: 'depot', labels: { customer: 'tern' } },
      ],
    }));
    await home.ok('fleet health');
    server = await serveWebhooks(home, { UNIFI_EVENTS_PER_MINUTE: '20' });
    admin = await server.connect(ADMIN);
  });

  test('stores a signed event once, at the site that its address names', async () => {
    const event = generic({ event_id: 'e-1' });
    const to = { query: '?controller=office' };
    expect(await server.post(event, to)).toMatchObject({ code: 200, status: 'success' });
    expect(await server.post(event, to)).toMatchObject({ code: 200, status: 'duplicate' });
    expect((await home.ok('event list')).data).toMatchObject([
      {
        type: 'device.offline',
        controller: 'office',
        site: 'Default',
        mac: 'aa:bb:cc:00:11:22',
        message: 'Lobby AP went offline',
        occurred_at: '2026-03-01T09:30:00.000Z',
      },
    ]);
    expect((await home.run('event list')).stdout).toMatch(/device\.offline +office/);
  });

  test.each([
    [
      'a Protect alarm',
      {
        timestamp: 1772357400000,
        alarm: {
          name: 'Gate at night',
          thumbnail: 'data:image/jpeg;base64,AAAA',
          triggers: [{ key: 'person', device: 'AABBCC001133', eventId: 'p-1' }],
        },
      },
      { type: 'protect.person', mac: 'aa:bb:cc:00:11:33', message: 'Gate at night' },
    ],
    [
      "Protect's test alarm",
      { timestamp: 1772357401000, alarm: { triggers: [{ key: 'motion', device: 'FAKE_MAC' }] } },
      { type: 'protect.motion', mac: null },
    ],
    [
      'a batch from Network',
      { events: [{ id: 'event.threat_detected', alert_id: 'n-1', scope: { site_id: 'x' } }] },
      { type: 'network.threat_detected', event_id: 'n-1' },
    ],
    [
      'an alarm from Network 9.5',
      {
        app: 'network',
        name: 'WiFi Client Connected',
        message: 'A laptop connected',
        alarm_id: 'a-1',
        parameters: { UNIFIclientMac: 'aa:bb:cc:00:11:44', UNIFIutcTime: '2026-03-01T09:31:00Z' },
      },
      { type: 'network.wifi_client_connected', mac: 'aa:bb:cc:00:11:44' },
    ],
  ])('understands %s, sent with a bearer secret', async (_, body, expected) => {
    expect(await server.post(body, bearer)).toMatchObject({ code: 200, stored: 1 });
    expect(await server.post(body, bearer)).toMatchObject({ code: 200, duplicates: 1 });
    const { body: list } = await home.json('event list --limit 1');
    expect(list.data).toMatchObject([expected]);
    expect(JSON.stringify(list)).not.toContain('base64');
  });

  test('refuses what is forged, oversized or malformed, and stores none of it', async () => {
    const before = await stored();
    const text = JSON.stringify(generic());
    const codeOf = async (...sent) => (await server.post(...sent)).code;
    expect(await codeOf(text, { headers: {} })).toBe(401);
    expect(await codeOf(text, { headers: { 'x-unifi-signature': sign(text, 'other') } })).toBe(401);
    expect(await codeOf(`${text} `, { headers: { 'x-unifi-signature': sign(text) } })).toBe(401);
    expect(await codeOf(text, { headers: { authorization: `Bearer ${ADMIN}` } })).toBe(401);
    expect(await codeOf(generic({ data: { filler: 'x'.repeat(5e6) } }))).toBe(413);
    expect(await codeOf('{"event_type": ')).toBe(400);
    expect(await codeOf(Buffer.from([0xff, 0xfe, 0x7b]))).toBe(400);
    expect(await codeOf({ hello: 'world' })).toBe(400);
    expect(await codeOf(text, { query: '?controller=nowhere' })).toBe(404);
    const { error } = await server.post(generic({ timestamp: 'yesterday' }));
    expect(error.message).toMatch(/^timestamp: /);
    expect(await stored()).toBe(before);
  });

  test('redacts secrets in what it stores', async () => {
    await server.post(generic({ data: { x_passphrase: 'marker-secret' } }));
    expect(await newest()).toMatchObject({ type: 'device.offline' });
    expect((await home.run('event list --json --show-secrets')).stdout).not.toContain('marker');
  });

  test("shows a limited token only its own customer's events, and ends its tail on revocation", async () => {
    const { token } = await home.ok(
      'token create contractor --role viewer --label customer=tern --confirm',
    );
    const env = { UNIFI_TOKEN: token };
    const tail = home.start('event tail --since 1h --json', { env });
    await server.post(generic({ event_type: 'office.only' }), { query: '?controller=office' });
    await server.post(generic({ event_type: 'depot.only' }), { query: '?controller=depot' });
    await tail.until('depot.only');
    expect((await home.ok('event list', { env })).data).toMatchObject([{ type: 'depot.only' }]);

    await home.ok('token revoke contractor --confirm');
    const { code, stdout } = await tail.done;
    expect(code).toBe(4);
    expect(stdout).not.toContain('office');
  });

  test('lets an MCP client wait for the next event', async () => {
    const after_id = (await newest()).id;
    const waiting = admin.ok('tail_events', { after_id, type: 'door.*', duration: '50s' });
    await server.post(generic({ event_type: 'door.opened' }));
    expect(await waiting).toMatchObject({ count: 1, data: [{ type: 'door.opened' }] });
  });

  test('slows one flooding site and no other', async () => {
    const codes = [];
    for (let sent = 0; sent < 21; sent++) {
      codes.push((await server.post(generic({ site_id: 'flood' }))).code);
    }
    expect(codes).toEqual([...Array(20).fill(200), 429]);
    expect((await server.post(generic({ site_id: 'calm' }))).code).toBe(200);
  });

  test('answers any JSON with a 200 or a 4xx', async () => {
    const field = fc.jsonValue({ maxDepth: 2 });
    const body = fc.oneof(
      field,
      fc.record({ event_type: fc.constant('a.b'), timestamp: field, site_id: field, data: field }),
      fc.record({
        timestamp: field,
        alarm: fc.record({ triggers: fc.array(fc.record({ key: field, device: field })) }),
      }),
      fc.record({ events: fc.array(fc.record({ id: field, scope: field })) }),
      fc.record({ app: field, name: field, parameters: field }),
    );
    const answered = async (sent) => {
      expect([200, 400, 429]).toContain((await server.post(JSON.stringify(sent))).code);
    };
    await fc.assert(fc.asyncProperty(body, answered), { seed: 8, numRuns: 150 });
  });
});

test('keeps only the newest events', async () => {
  const home = new Home({ UNIFI_MAX_EVENTS: '2' });
  const server = await serveWebhooks(home);
  for (const name of ['one', 'two', 'three'])
    await server.post(generic({ event_type: `n.${name}` }));
  expect((await home.ok('event list')).data.map(({ type }) => type)).toEqual(['n.three', 'n.two']);
  const expired = await home.ok('event list', { env: { UNIFI_EVENT_RETENTION: '0.001' } });
  expect(expired.count).toBe(0);
});

test('has no webhook without a secret', async () => {
  const server = await serveWebhooks(new Home(), { WEBHOOK_SECRET: '' });
  expect((await server.post(generic())).code).toBe(404);
});

describeWithServers('with two replicas', () => {
  test('stores and publishes an event that both receive once', async () => {
    const { redis, env } = await startServers();
    const listener = new Redis(redis.url);
    onCleanup(() => listener.disconnect());
    const heard = [];
    listener.on('message', (_, text) => heard.push(JSON.parse(text)));
    await listener.subscribe('unifi:webhooks:v1:events');

    const home = new Home(env);
    const replicas = await Promise.all([serveWebhooks(home), serveWebhooks(home)]);
    const replies = await Promise.all(replicas.map(({ post }) => post(generic({ event_id: 'e' }))));
    expect(replies.map(({ status }) => status).sort()).toEqual(['duplicate', 'success']);

    await replicas[0].post(generic({ event_id: 'last' }));
    await expect.poll(() => heard.at(-1)?.event_id, { timeout: 30_000 }).toBe('last');
    expect(heard).toMatchObject([
      { event_type: 'device.offline', event_id: 'e', origin: expect.any(String) },
      { event_id: 'last' },
    ]);
  });
});
