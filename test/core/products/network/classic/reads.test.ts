import { describe, expect, it } from 'vitest';
import { tokenCaller } from '../../../fleet/support.ts';
import { everyWay, KEYED, refusal, sharedFleet, WAYS } from './support.ts';

const HOUR = 3_600_000;
const crowd = Array.from({ length: 620 }, (_, at) => ({
  connectedAt: Date.now() - HOUR - at * 1000,
}));
const fleet = sharedFleet(
  everyWay({ offline: ['Lobby AP'] }, [
    { name: 'busy-new', clients: crowd },
    { name: 'busy-old', kind: 'self-hosted', clients: crowd },
    { name: 'shared', kind: 'self-hosted', sites: [{ name: 'Ours' }, { name: 'Theirs' }] },
  ]),
);
const call = (tool, input) => fleet.call(tool, input);

describe.each(WAYS)('through $way', ({ name, at }) => {
  it('reads the log newest first, and searches it by text or MAC', async () => {
    const { data } = await call('list_log_entries', { ...at, since: '2d' });
    const times = data.map(({ time }) => time);
    expect(times).toHaveLength(7);
    expect(times).toEqual(times.toSorted().reverse());

    const { mac } = fleet.sim.device(name, 'Lobby AP');
    for (const search of ['lobby ap', mac.replaceAll(':', '').toUpperCase()]) {
      expect((await call('list_log_entries', { ...at, search })).data).toMatchObject([
        { macs: [mac] },
      ]);
    }
  });

  it('lists only what is severe as alarms', async () => {
    const { data } = await call('list_alarms', at);
    expect(data).toMatchObject([{ message: expect.stringMatching(/Lobby AP.* went offline/) }]);
  });

  it('lists admins, and nothing else that their rows hold', async () => {
    const { data } = await call('list_admins', at);
    expect(data).toContainEqual(
      expect.objectContaining({ name: 'fleet-admin', super_admin: true }),
    );
    expect(new Set(data.flatMap(Object.keys))).toEqual(
      new Set(['name', 'email', 'super_admin', 'roles']),
    );
  });

  it("reads a raw path, with or without the browser's prefix, and redacts it", async () => {
    for (const path of ['api/s/default/stat/device', '/proxy/network/api/s/default/stat/device']) {
      const reply = await call('api_get', { ...at, path });
      expect(reply.data[0]).toHaveProperty('x_authkey');
      expect(JSON.stringify(reply)).not.toContain('sim-authkey');
    }
  });

  it('sends a raw change only when confirmed, and audits it without its secrets', async () => {
    const lobby = fleet.sim.device(name, 'Core switch');
    const body = { cmd: 'set-locate', mac: lobby.mac, x_passphrase: 'example-only' };
    const input = { ...at, path: 'api/s/default/cmd/devmgr', body };
    const error = await refusal(call('api_post', input));
    expect([error.code, lobby.locating]).toEqual(['confirmation_required', false]);

    const { call_id } = await fleet.apply('api_post', input);
    expect(fleet.commands(name)).toEqual([body]);
    const trail = JSON.stringify([error, await call('search_audit_log', {})]);
    expect(trail).toContain(call_id);
    expect(trail).not.toContain('example-only');
  });
});

describe('the log', () => {
  it.each(['busy-new', 'busy-old'])(
    'of %s is read to its end, or only as far as a limit',
    async (controller) => {
      const all = await call('list_log_entries', { controller });
      expect(new Set(all.data.map(({ id }) => id)).size).toBe(620);
      fleet.sim.clearRequests();
      const { data } = await call('list_log_entries', { controller, limit: 3 });
      expect(data).toEqual(all.data.slice(0, 3));
      const pages = fleet.sim.requestsTo({ method: 'POST' }).filter(({ status }) => status === 200);
      expect(pages).toHaveLength(1);
    },
  );

  it.each(['busy-new', 'busy-old'])('of %s keeps to a period', async (controller) => {
    const [until, since] = [10, 19].map((at) => new Date(crowd[at].connectedAt).toISOString());
    expect((await call('list_log_entries', { controller, since, until })).count).toBe(10);
    const backwards = call('list_log_entries', { controller, since: until, until: since });
    expect((await refusal(backwards)).code).toBe('invalid_input');
  });

  it("is never taken from Network 10's old routes, whose entries are frozen", async () => {
    fleet.sim.failNext({ path: 'system-log' }, { status: 404 });
    expect((await refusal(call('list_log_entries', KEYED))).status).toBe(404);
    expect(fleet.sim.requestsTo({ path: '/stat/event' })).toEqual([]);
  });

  it('keeps odd entries', async () => {
    const odd = [
      {
        id: 'a',
        timestamp: String(Date.now() - HOUR),
        message_raw: '{WHO} did {WHAT}.',
        parameters: { WHO: { id: 7 } },
      },
      { id: 'b', timestamp: 'soon', message_raw: null, parameters: 'none', severity: {} },
    ];
    fleet.sim.failNext(
      { path: 'system-log' },
      { reply: { status: 200, body: { data: odd, total_page_count: 1 } } },
    );
    expect((await call('list_log_entries', KEYED)).data).toMatchObject([
      { id: 'a', message: '7 did {WHAT}.' },
      { id: 'b', time: null, message: null, severity: null },
    ]);
  });

  it('is a read, so a viewer may have it though it is fetched with a POST', async () => {
    expect((await tokenCaller(fleet.home).call('list_alarms', KEYED)).count).toBe(1);
  });
});

describe('unifi api', () => {
  it.each([
    '../protect/api/bootstrap',
    'api/%2e%2e/x',
    'api/self?x=1',
    'https://elsewhere.invalid/api',
    'api//self',
    'api/s/default/cmd/devmgr/restart',
    'proxy/network/api/logout',
  ])('refuses to GET %s before any request', async (path) => {
    expect((await refusal(call('api_get', { ...KEYED, path }))).code).toBe('invalid_input');
    expect(fleet.sim.requests).toEqual([]);
  });

  it('keeps changes, downloads and unredactable paths from an operator', async () => {
    const operator = tokenCaller(fleet.home, {}, 'operator');
    for (const [tool, input] of [
      ['api_delete', { path: 'api/s/default/rest/portforward/1', confirm: true }],
      ['api_get', { path: 'api/s/default/stat/voucher' }],
      ['api_get', { path: 'proxy/network/dl/backup/10.unf' }],
      ['api_get', { path: 'api/self/sites', download: true }],
    ]) {
      expect((await refusal(operator.call(tool, { ...KEYED, ...input }))).code).toBe('forbidden');
    }
    expect(fleet.sim.requests).toEqual([]);
  });

  it('takes its method in capitals, and a query', async () => {
    const line = ['api', 'GET', 'integration/v1/sites', '--params', '{"limit":1}', '-c', 'keyed'];
    expect(await fleet.home.ok(line)).toMatchObject({ limit: 1, data: [{ name: 'Default' }] });
  });
});

it("refuses what is console-wide to a caller who has only some of the console's sites", async () => {
  await fleet.home.ok('site label Ours customer=us -c shared --confirm');
  const scoped = tokenCaller(fleet.home, { labels: { customer: 'us' } }, 'admin');
  const at = { controller: 'shared' };
  expect(
    (await scoped.call('list_log_entries', { ...at, site_id: 'Ours', since: '2d' })).count,
  ).toBe(6);
  for (const [tool, input] of [
    ['list_admins'],
    ['list_backups'],
    ['api_get', { path: 'api/self/sites' }],
  ]) {
    expect((await refusal(scoped.call(tool, { ...at, ...input }))).code).toBe('forbidden');
  }
});
