// What a site and its clients have been doing: history, traffic, neighbours, lines and threats.
import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { seriesSparkline } from '../../../../src/cli/render/sparkline.ts';
import { neighboursOf } from '../../../../src/simulator/console/classic/neighbours.ts';
import { threatsOf } from '../../../../src/simulator/console/classic/threats.ts';
import { connectStdio } from '../../../support/mcp.ts';
import { EVERY_WAY, named, refusal, startNetwork, VERIFIED } from './support.ts';

const HOUR = 3_600_000;
const clients = [
  {},
  { link: { signalDbm: -60, downloadBytes: 8e11, uploadBytes: 4e9 } },
  {},
  {},
  {},
];
const { sim, home, on } = await startNetwork({ clients, wan: 'dual' }, [
  { name: 'no-gateway', devices: [{ name: 'Switch' }, { name: 'AP' }], clients },
]);
const editing = (ending, change) =>
  sim.transform((reply, { path }) => void (path.endsWith(ending) && change(reply.body)));
const speedTestsSent = () => sim.requests.filter(({ body }) => body?.cmd === 'speedtest');

describe.each(EVERY_WAY)('on %s,', (way) => {
  const { read, change, site } = on(way);
  const isOld = way === 'hosted';
  const laptop = named(site.clients, 'Laptop');
  const ap = site.devices.find(({ id }) => id === laptop.uplink.deviceId);

  test("a client's history has its connections, and its roams where those are logged", async () => {
    const { data, note } = await read('list_client_history', { client_id: 'Laptop' });
    const roams = isOld ? [] : ['roamed'];
    expect(data.map(({ event }) => event)).toEqual([
      'connected',
      'disconnected',
      ...roams,
      'connected',
    ]);
    expect(data[0].device_name).toBe(ap.name);
    expect(Math.abs(Date.parse(data[0].time) - laptop.connectedAt)).toBeLessThan(1000);
    if (isOld) return expect(note).toContain('leave out roams');
    const roam = { previous_device_name: 'Lobby AP', previous_signal_dbm: -72, signal_dbm: -60 };
    expect(data[2]).toMatchObject(roam);
  });

  test('the heaviest user and application come first', async () => {
    const { data, applications } = await read('list_top_clients', { limit: 2 });
    expect(data).toHaveLength(2);
    expect(data[0]).toMatchObject({ name: 'Laptop', download_bytes: 8e11, upload_bytes: 4e9 });
    expect(applications[0].name).toBe(data[0].application_name);
    expect(applications[1].name).toBe('Unidentified');
    const hasCatalogue = way === 'keyed' || way === 'shop';
    expect(applications[0].name).toMatch(
      hasCatalogue ? /^(YouTube|BitTorrent|SMTP|FTP)$/ : /\(id \d+\)$/,
    );
  });

  test('a neighbour that two access points hear is one row, at its loudest', async () => {
    const [flat] = neighboursOf(site);
    flat.signal = -50;
    const { data } = await read('list_radio_neighbours', { band: '2.4' });
    expect(data).toHaveLength(2);
    const device_names = ['Lobby AP', 'Office AP'];
    expect(data[0]).toMatchObject({ bssid: flat.bssid, signal_dbm: -50, device_names });
    const other = await read('list_radio_neighbours', { device_id: 'Office AP' });
    expect(other.data[0]).toMatchObject({ signal_dbm: -56, device_names: ['Office AP'] });
  });

  test('a speed test gives the new result, which the status then shows', async () => {
    const startedAt = Date.now();
    const result = await change('run_speed_test');
    expect(result).toMatchObject({ ...VERIFIED, speed_test: { upload_mbps: 94 } });
    expect(Date.parse(result.speed_test.time)).toBeGreaterThan(startedAt - 1000);
    expect((await read('list_wan_status')).data).toMatchObject([
      // An older controller does not say which of the two lines it tested.
      { name: 'WAN', up: true, active: true, speed_test: isOld ? null : result.speed_test },
      { name: 'WAN2', up: true, active: false, speed_test: null },
    ]);
  });

  test('a tunnel is up or down', async () => {
    expect((await read('list_vpn_tunnels')).data).toMatchObject([{ state: 'up' }]);
    site.tunnelsDown = true;
    expect((await read('list_vpn_tunnels')).data).toMatchObject([{ state: 'down' }]);
  });

  test('threats are listed newest first, within the period', async () => {
    expect(await read('list_threats')).toMatchObject({
      count: 0,
      note: expect.stringMatching(/is off/),
    });
    const threat = { source: '198.51.100.7', destination: laptop.ip, port: 22, signature: 'Scan' };
    for (const [hours, blocked] of [
      [3, true],
      [1, false],
      [30, true],
    ]) {
      threatsOf(site).push({ ...threat, time: Date.now() - hours * HOUR, blocked });
    }
    expect((await read('list_threats', { since: '24h' })).data).toMatchObject([
      { blocked: false, source_name: '198.51.100.7', destination_name: laptop.ip },
      { blocked: true },
    ]);
  });

  test('trends are evenly spaced series', async () => {
    const metrics = async (input) =>
      (await read('list_trends', input)).data.map(({ metric }) => metric);
    expect(await metrics()).toEqual([
      'clients',
      'download',
      'upload',
      'gateway_cpu',
      'gateway_memory',
    ]);
    expect(await metrics({ device_id: ap.name })).toEqual([
      'clients',
      'traffic',
      'airtime_2.4',
      'airtime_5',
    ]);
    const [signal] = (await read('list_trends', { client_id: 'Laptop', since: '1h' })).data;
    expect(signal).toMatchObject({ metric: 'signal', unit: 'dBm', step_seconds: 300 });
    expect(signal.values).toHaveLength(11);
    expect(Math.abs(signal.average + 60)).toBeLessThan(4);
  });
});

const keyed = on('keyed');

test('a series is in Mbit/s, with a gap where a bucket is missing', async () => {
  editing('hourly.site', (body) => {
    for (const row of body.data) row['wan-rx_bytes'] = 4.5e9;
    body.data = body.data.toSpliced(1, 1).reverse();
  });
  const { data } = await keyed.read('list_trends', { since: '7h' });
  const { values } = data.find(({ metric }) => metric === 'download');
  expect(values).toEqual([10, null, 10, 10, 10, 10]);
  expect(seriesSparkline(values, 20)).toBe('█ ████');
});

test('a sparkline keeps its peak when it is squeezed, and can start below zero', () => {
  expect(seriesSparkline([0, 0, 0, 0, 9, 0, 0, 0, 0], 3)).toBe('▁█▁');
  expect(seriesSparkline([-95, -60, -25], 10, -95)).toBe('▁▅█');
});

test("with no gateway, the ranking is by each client's own counters, and says since when", async () => {
  const { read, site } = on('no-gateway');
  const { data, applications } = await read('list_top_clients');
  expect(data[0]).toMatchObject({ name: 'Laptop', download_bytes: 8e11, application_name: null });
  expect(Math.abs(Date.parse(data[0].since) - site.clients[1].connectedAt)).toBeLessThan(1000);
  expect(applications).toEqual([]);
});

test('the lines of a console that has left the cloud are not shown as up', async () => {
  sim.console('shop').faults.offline = true;
  expect((await refusal(on('shop').read('list_wan_status'))).code).toBe('console_offline');
});

test('a period that starts in the future is refused', async () => {
  const error = await refusal(keyed.read('list_top_clients', { since: '2999-01-01' }));
  expect(error.message).toContain('in the past');
});

const DEVICES = '../shared/samples/classic/stat_device.json';

test.skipIf(!existsSync(DEVICES))("real devices' ports and radios have every figure", async () => {
  const rows = JSON.parse(readFileSync(DEVICES, 'utf8')).data;
  // The capture's MACs were removed.
  const data = rows.map((row, index) => ({ ...row, mac: `02:00:00:00:00:1${index}` }));
  editing('/stat/device', (body) => (body.data = data));
  const figures = (...fields) =>
    expect.objectContaining(Object.fromEntries(fields.map((field) => [field, expect.any(Number)])));
  expect((await keyed.read('list_ports')).data).toContainEqual(
    figures('speed_mbps', 'poe_watts', 'poe_used_watts', 'poe_budget_watts', 'errors'),
  );
  expect((await keyed.read('list_radios')).data).toContainEqual(
    figures(
      'current_channel',
      'width_mhz',
      'power_dbm',
      'clients',
      'airtime_own_percent',
      'airtime_others_percent',
    ),
  );
});

describe('a speed test', () => {
  test('is not started unconfirmed, or with no gateway', async () => {
    expect((await refusal(keyed.read('run_speed_test'))).code).toBe('confirmation_required');
    const error = await refusal(on('no-gateway').change('run_speed_test'));
    expect(error.message).toContain('no UniFi gateway');
    expect(speedTestsSent()).toEqual([]);
  });

  test('never passes off an earlier result as its own', async () => {
    editing('/speedtest', (body) => body.data.splice(1));
    const result = await keyed.change('run_speed_test', { wait_timeout_seconds: 0.1 });
    expect(result).toMatchObject({ speed_test: null, verification: { status: 'mismatch' } });
    expect(speedTestsSent()).toHaveLength(1);
  });

  test('that measures nothing is a failure', async () => {
    const { change, site } = on('old');
    for (const uplink of site.uplinks) uplink.up = false;
    expect(await change('run_speed_test')).toMatchObject({
      speed_test: { download_mbps: null },
      verification: { status: 'mismatch' },
    });
  });
});

test('over MCP, "who uses the most bandwidth?" takes one search and one short call', async () => {
  const mcp = await connectStdio(home);
  const found = await mcp.ok('search_tools', { query: 'who uses the most bandwidth?' });
  expect(found.data[0].name).toBe('list_top_clients');
  const answer = await mcp.ok('call_read_tool', { tool: 'list_top_clients' });
  expect(answer.count).toBe(10);
  expect(answer.data[0].name).toBe('Laptop');
  // JSON with MACs and long numbers runs to about 2.5 characters a token.
  expect(JSON.stringify(answer).length / 2.5).toBeLessThan(2000);
});
