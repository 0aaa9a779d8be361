import { describe, expect, test } from 'vitest';
import { refusal, startNetwork } from '../support.ts';

const { sim, on } = await startNetwork();

describe.each(['keyed', 'login', 'hosted'])('on %s,', (name) => {
  const { read, call, site } = on(name);
  const [first] = site.clients;
  const teleport = { type: 'TELEPORT', name: 'Roaming phone', ip: '192.168.2.7', uplink: null };
  site.clients.push({ ...first, ...teleport, id: '0d0f7c52-31aa-4b7e-8e0b-6f2f6f5a9c11' });

  test('a Teleport client is listed once, and found', async () => {
    const { data } = await read('list_clients');
    expect(data).toHaveLength(site.clients.filter(({ connected }) => connected).length);
    expect(data.filter(({ type }) => type === 'TELEPORT')).toMatchObject([
      { name: 'Roaming phone', ipAddress: '192.168.2.7', macAddress: null },
    ]);
    const found = await call('fleet_find', { query: '192.168.2.7', controller: name });
    expect(found.data).toMatchObject([{ name: 'Roaming phone' }]);
  });
});

test('a controller without the list of active clients still lists the rest', async () => {
  sim.failNext({ target: 'hosted', path: '/v2/api/site/default/clients/active' }, { status: 404 });
  const { data } = await on('hosted').read('list_clients');
  expect(data.map(({ type }) => type)).not.toContain('TELEPORT');
  expect(data.length).toBeGreaterThan(0);
});

test('a connected client with only `last_ip` has that address', async () => {
  sim.transform(({ body }, { path }) => {
    if (path.endsWith('/stat/sta')) for (const row of body.data) delete row.ip;
  });
  const { ip, mac } = sim.site('hosted').clients[0];
  expect(await on('hosted').read('get_client', { client_id: ip })).toMatchObject({
    macAddress: mac,
  });
});

test("a departed client's last address does not name it", async () => {
  const client = sim.site('hosted').clients[1];
  client.connected = false;
  const error = await refusal(on('hosted').preview('block_client', { client_id: client.ip }));
  expect(error.code).toBe('not_found');
});

test('a log entry with only a title has that as its message', async () => {
  const { name } = sim.site('keyed').devices.find(({ kind }) => kind === 'ap');
  sim.transform(({ body }, { path }) => {
    if (!path.endsWith('/system-log/all')) return;
    const parameters = { DEVICE: { name } };
    body.data = [
      { id: '1', timestamp: Date.now() - 1000, title_raw: '{DEVICE} Restarted', parameters },
    ];
  });
  expect((await on('keyed').read('list_log_entries')).data).toMatchObject([
    { message: `${name} Restarted` },
  ]);
});
