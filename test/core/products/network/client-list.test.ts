import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { classicClient } from '../../../../src/core/unifi/decode/classic.ts';
import { EVERY_WAY, named, refusal, startNetwork } from './support.ts';

const HOUR = 3_600_000;
const link = {
  radio: 'na',
  signalDbm: -81,
  rateMbps: 24,
  retryPercent: 31,
  downloadBytes: 9e11,
  uploadBytes: 4e9,
};
const leftAt = Math.floor(Date.now() / 1000) * 1000 - 5 * HOUR;
const clients = [
  {},
  { link },
  { link: { radio: 'ng' } },
  { connected: false, connectedAt: leftAt },
  { connected: false, connectedAt: leftAt - 240 * HOUR },
  { link: { radio: 'ng' } },
];
const { sim, on } = await startNetwork({ clients }, [{ name: 'big', clients: 150 }]);
const names = ({ data }) => data.map(({ name }) => name);
const failing = (ending, status = 500) =>
  sim.transform((_, { path }) => (path.endsWith(ending) ? { status } : undefined));

describe.each(EVERY_WAY)('on %s,', (way) => {
  const { read, site } = on(way);
  const deviceOf = (name) =>
    site.devices.find(({ id }) => id === named(site.clients, name).uplink.deviceId);

  test('the list and a single client have the connection in full', async () => {
    const laptop = {
      connected: true,
      uplinkName: deviceOf('Laptop').name,
      uplinkPortIdx: null,
      ssid: 'Staff',
      band: '5',
      signalDbm: -81,
      downloadLinkMbps: 24,
      uploadLinkMbps: 19.2,
      retryPercent: 31,
      downloadBytes: 9e11,
      uploadBytes: 4e9,
      trafficMbps: 180.8,
    };
    const { data } = await read('list_clients');
    expect(named(data, 'Laptop')).toMatchObject(laptop);
    expect(await read('get_client', { client_id: 'Laptop' })).toMatchObject(laptop);
    expect(named(data, 'Front till')).toMatchObject({
      uplinkName: 'Core switch',
      uplinkPortIdx: site.clients[0].uplink.port,
      downloadLinkMbps: 1000,
      downloadBytes: expect.any(Number),
      signalDbm: null,
    });
  });

  test('a client that has left is found, with when and where it was last seen', async () => {
    const { mac, ip, uplink } = named(site.clients, 'Printer');
    for (const client_id of ['printer', mac.toUpperCase(), ip]) {
      expect(await read('get_client', { client_id })).toMatchObject({
        connected: false,
        lastSeenAt: new Date(leftAt).toJSON(),
        ipAddress: null,
        lastIpAddress: ip,
        uplinkName: deviceOf('Printer').name,
        uplinkPortIdx: uplink.port,
      });
    }
    expect(names(await read('list_clients', { state: 'departed' }))).toEqual(['Printer', 'Tablet']);
    const recent = await read('list_clients', { state: 'all', since: '2d', type: 'wired' });
    expect(names(recent)).toEqual(['Front till', 'Printer']);
  });
});

const { read, site } = on('keyed');

test.each([
  [{ signal_below: -80 }, ['Laptop']],
  [{ signal_below: 80 }, ['Laptop']],
  [{ signal_below: -81 }, []],
  [{ band: 2.4 }, ['Phone', 'Visitor phone']],
  [{ band: '2.4', ssid: 'staff' }, ['Phone']],
  [{ network: 'guest' }, ['Visitor phone']],
  [{ rate_below: 25 }, ['Laptop']],
  [{ retries_above: 30 }, ['Laptop']],
  [{ retries_above: 31 }, []],
  [{ traffic_above: 100 }, ['Laptop']],
  [{ device_id: 'core switch', port: site.clients[0].uplink.port }, ['Front till']],
  [{ device_id: 'Core switch', port: 20 }, []],
  [{ type: 'wireless', offset: 1, limit: 1 }, ['Phone']],
])('the filter %j gives %j', async (filters, expected) => {
  expect(names(await read('list_clients', filters))).toEqual(expected);
});

test('a mistyped device or client is refused with a suggestion', async () => {
  expect((await refusal(read('list_clients', { device_id: 'Loby AP' }))).hint).toContain(
    'Lobby AP',
  );
  expect((await refusal(read('get_client', { client_id: 'Priter' }))).hint).toContain('Printer');
});

test('the list makes no request for each client', async () => {
  const requestsOf = async (name) => {
    await on(name).read('list_clients');
    sim.clearRequests();
    const { data } = await on(name).read('list_clients');
    expect(data.every(({ uplinkName }) => uplinkName)).toBe(true);
    return sim.requests.length;
  };
  expect(await requestsOf('big')).toBe(await requestsOf('keyed'));
});

test('without the details the list says so, and a filter on them fails', async () => {
  failing('/stat/sta');
  const { data, note } = await read('list_clients');
  expect(named(data, 'Laptop')).toMatchObject({ ipAddress: site.clients[1].ip, signalDbm: null });
  expect(note).toMatch(/could not be read.*500/);
  expect((await refusal(read('list_clients', { signal_below: -70 }))).message).toContain('500');
});

test('with client history switched off, departed clients come from the known ones', async () => {
  sim.transform((reply, { path }) => {
    if (path.endsWith('/clients/history')) reply.body = [];
  });
  expect(names(await read('list_clients', { state: 'departed', since: '1d' }))).toEqual([
    'Printer',
  ]);
});

const SAMPLE = '../shared/samples/classic/stat_sta.json';

test.skipIf(!existsSync(SAMPLE))("a real controller's clients are read in the right units", () => {
  const rows = JSON.parse(readFileSync(SAMPLE, 'utf8')).data.map(classicClient);
  // It has made no attempts, so it has no share of retries.
  expect(rows[0]).toMatchObject({ band: '5', downloadLinkMbps: 412.9, retryPercent: null });
  expect(rows[1]).toMatchObject({ band: '2.4', signalDbm: -73, retryPercent: 27.6 });
  expect(rows[16]).toMatchObject({ downloadLinkMbps: 1000, downloadBytes: null });
  expect(rows[17].downloadBytes).toBe(1_609_502_705);
});
