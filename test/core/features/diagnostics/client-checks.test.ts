import { beforeEach, describe, expect, it } from 'vitest';
import { CLIENT_CHECKS } from '../../../../src/core/features/diagnostics/suites.ts';
import { openSite, verdicts } from './support.ts';

const site = await openSite();
const { call, device, client, clientRow, deviceRow, offline } = site;
const diagnose = (client_id, more = {}) => call('diagnose_client', { client_id, ...more });
beforeEach(site.reset);

const link = (figures) => () => client('Laptop', { link: { radio: 'na', ...figures } });
const cable = (fault) => () => client('Front till', { cable: fault });

/** For each check: its client, then what fires it, what nearly does and what leaves it unchecked. */
const CASES = {
  'client-offline': [
    'Laptop',
    ['gone', () => client('Laptop', { connected: false }), 'high'],
    ['blocked', () => client('Laptop', { blocked: true }), 'high'],
    ['on an unknown access point', () => client('Laptop', { uplink: null }), 'unchecked'],
    ['another has gone', () => client('Phone', { connected: false })],
  ],
  'no-address': [
    'Laptop',
    ['self-assigned', () => client('Laptop', { ip: '169.254.3.4' }), 'high'],
    ['a similar address', () => client('Laptop', { ip: '10.169.254.4' })],
    ['only an earlier one', () => clientRow('Laptop', (row) => delete row.ip), 'unchecked'],
    ['none', () => client('Laptop', { ip: undefined }), 'unchecked'],
  ],
  'weak-signal': [
    'Laptop',
    [
      '-79 dBm, with the retries that it causes',
      link({ signalDbm: -79, retryPercent: 60 }),
      'medium',
    ],
    ['-78 dBm', link({ signalDbm: -78 })],
    ['0 dBm', link({ signalDbm: 0 }), 'unchecked'],
  ],
  'high-retries': [
    'Laptop',
    ['36%', link({ retryPercent: 36 }), 'low'],
    ['35%', link({ retryPercent: 35 })],
    ['no attempts', () => clientRow('Laptop', (row) => (row.wifi_tx_attempts = 0)), 'unchecked'],
  ],
  'slow-link': [
    'Front till',
    ['10 Mbit/s', cable({ speedMbps: 10 }), 'low'],
    ['half duplex', cable({ speedMbps: 100, fullDuplex: false }), 'low'],
    ['100 Mbit/s', cable({ speedMbps: 100 })],
    ['no speed', cable({ speedMbps: undefined }), 'unchecked'],
  ],
};

it('has cases for every check', () => {
  expect(Object.keys(CASES)).toEqual(CLIENT_CHECKS.map(({ id }) => id));
});

describe.each(Object.entries(CASES))('%s', (check, [subject, ...cases]) => {
  it.each(cases.map(([name, spoil, gives = 'nothing']) => ({ name, spoil, gives })))(
    '$name gives $gives',
    async ({ spoil, gives }) => {
      spoil();
      const expected = { nothing: [], unchecked: [`unchecked ${check}`] }[gives];
      expect(verdicts(await diagnose(subject))).toEqual(
        expected ?? [`${gives} ${check} ${subject}`],
      );
    },
  );
});

describe("a client's path", () => {
  it('has each hop to the internet, with its figures', async () => {
    link({ signalDbm: -55, rateMbps: 400, retryPercent: 4 })();
    const { path } = await diagnose('Laptop');
    expect(path.map(({ name }) => name)).toEqual([
      'Laptop',
      'Office AP',
      'Dock switch',
      'Core switch',
      'Gateway',
      'Internet',
    ]);
    expect(path[0].detail).toMatch(
      /on Staff, 5 GHz channel \d+, -55 dBm, 400 Mbit\/s link, 4% retries/,
    );
    expect(path[1].detail).toMatch(
      /radio \d+% busy, .* uplink to Dock switch port 1 \(1000 Mbit\/s\)/,
    );
    expect(path[5].detail).toMatch(/^up on WAN, .* \d+ ms$/);
  });

  it('has the faults along it, and no others', async () => {
    link({})();
    device('Dock switch', { cable: { speedMbps: 100 } });
    device('Warehouse AP', { cable: { errors: 9000 } });
    device('Office AP', { interference: { radio: 'ng', channel: 6, percent: 80 } });
    client('Front till', { cable: { dropsPerDay: 200 } });
    offline('Lobby AP');
    expect(verdicts(await diagnose('Laptop'))).toEqual(['medium slow-uplink Core switch port 2']);
    expect(verdicts(await diagnose('Front till'))).toEqual([
      'medium flapping-port Core switch port 3',
    ]);
    link({ radio: 'ng' })();
    expect(verdicts(await diagnose('Laptop'))).toContain(
      'medium crowded-channel 2.4 GHz channel 6',
    );
  });

  it('does not give an earlier address as the current one', async () => {
    clientRow('Laptop', (row) => Object.assign(row, { ip: undefined, last_ip: '10.9.9.9' }));
    expect((await diagnose('Laptop')).path[0].detail).toMatch(/^last known as 10\.9\.9\.9,/);
  });

  it("has its switches' power and its access point's coverage", async () => {
    deviceRow('Dock switch', (row) => {
      Object.assign(row, { total_max_power: 100, total_used_power: 95 });
      row.port_table.forEach((port, index) => (port.poe_power = index === 0 ? '95' : '0'));
    });
    site.editRows('/stat/sta', (rows) => {
      for (const row of rows) if (!row.is_wired && row.name !== 'Laptop') row.signal = -90;
    });
    link({})();
    expect(verdicts(await diagnose('Laptop'))).toEqual([
      'high poe-budget Dock switch',
      'medium weak-coverage Office AP',
    ]);
    expect(verdicts(await diagnose('Front till'))).toEqual([]);
  });

  it('blames the dead switch for a client that has gone', async () => {
    client('Laptop', { connected: false });
    offline('Dock switch', 'Office AP');
    expect(verdicts(await diagnose('Laptop'))).toEqual(['high device-offline Dock switch']);
  });

  it("says what a departed client's port is doing", async () => {
    client('Front till', { connected: false });
    expect((await diagnose('Front till')).data[0].detail).toMatch(
      /last on Core switch port 3\. That port has no link\.$/,
    );
    deviceRow('Core switch', (row) => (row.port_table[2].enable = false));
    expect((await diagnose('Front till')).data[0].fix).toContain(
      'unifi port update "Core switch" 3 --enabled',
    );
  });

  it('is still given when the state of the internet cannot be read', async () => {
    site.sim.transform((reply, { path }) => {
      if (path.endsWith('/stat/health')) reply.status = 404;
    });
    const result = await diagnose('Laptop', { fail_on: 'high' });
    expect(verdicts(result)).toEqual(['unchecked wan-down', 'unchecked poor-internet']);
    expect(result.path.at(-1).detail).toBe('not measured');
    expect(result.check.passed).toBe(false);
  });
});
