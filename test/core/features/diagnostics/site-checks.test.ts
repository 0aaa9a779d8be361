import { beforeEach, describe, expect, it } from 'vitest';
import { SITE_CHECKS } from '../../../../src/core/features/diagnostics/suites.ts';
import { haveSpecs, readSample } from '../../../support/specs.ts';
import { openSite, verdicts } from './support.ts';

const site = await openSite();
const { sim, call, device, client, deviceRow, editRows, line, wanRow, offline } = site;
const diagnose = () => call('diagnose_site');
beforeEach(site.reset);

const DAY_MS = 86_400_000;
const cable = (name, fault) => () => device(name, { cable: fault });
const poeDraw = (watts) => () => deviceRow('Dock switch', (row) => (row.total_used_power = watts));
const meshed = (meshSignalDbm) => () =>
  device('Office AP', { uplink: { deviceId: device('Lobby AP').id, port: null }, meshSignalDbm });
const crowded =
  (percent, ...names) =>
  () =>
    names.forEach((name) => device(name, { interference: { radio: 'ng', channel: 6, percent } }));
const available = (percent) => () => wanRow((row) => (row.uptime_stats.WAN.availability = percent));
/** Gives Office AP just these clients. */
const signals =
  (radio, ...levels) =>
  () =>
    editRows('/stat/sta', (rows) => {
      const on = { is_wired: false, ap_mac: device('Office AP').mac, radio };
      rows.splice(0, Infinity, ...levels.map((signal) => ({ ...on, signal })));
    });

/** For each check: what fires it, what nearly does, and what leaves it unchecked. */
const CASES = {
  'device-offline': [
    ['an offline AP', () => offline('Office AP'), 'high Office AP'],
    ['one that is updating', () => device('Office AP', { state: 'UPDATING' })],
    ['one that is disabled', () => device('Dock switch', { state: 'OFFLINE', disabled: true })],
    ['no state', () => deviceRow('Office AP', (row) => delete row.state), 'unchecked'],
  ],
  'poe-budget': [
    ['90%', poeDraw(360), 'high Dock switch'],
    ['80%', poeDraw('320.00'), 'medium Dock switch'],
    ['79%', poeDraw(319)],
    ['no PoE', () => deviceRow('Dock switch', (row) => (row.total_max_power = 0))],
    ['milliwatts', poeDraw(42_170), 'unchecked'],
    ['no draw', poeDraw(undefined), 'unchecked'],
  ],
  'bad-cable': [
    [
      'errors seen at both ends',
      cable('Dock switch', { errors: 801 }),
      'medium Core switch port 2',
    ],
    [
      'errors seen by the AP alone',
      () => deviceRow('Office AP', (row) => (row.uplink.rx_errors = 900)),
      'medium Dock switch port 1',
    ],
    [
      "a client's",
      () => client('Front till', { cable: { errors: 900 } }),
      'medium Core switch port 3',
    ],
    [
      'errors, drops and a low speed',
      cable('Dock switch', { errors: 900, dropsPerDay: 99, speedMbps: 100 }),
      'medium Core switch port 2',
    ],
    ['too small a share', cable('Dock switch', { errors: 799 })],
    ['no ports', () => deviceRow('Dock switch', (row) => delete row.port_table), 'unchecked'],
    ['too few', cable('Dock switch', { errors: 99, packets: 500 })],
    ['more errors than packets', cable('Dock switch', { errors: 2 ** 32 }), 'unchecked'],
  ],
  'flapping-port': [
    ['an uplink', cable('Office AP', { dropsPerDay: 13 }), 'medium Dock switch port 1'],
    ['an uplink, less often', cable('Office AP', { dropsPerDay: 11 })],
    [
      'a client',
      () => client('Front till', { cable: { dropsPerDay: 49 } }),
      'medium Core switch port 3',
    ],
    ['a client that sleeps', () => client('Front till', { cable: { dropsPerDay: 47 } })],
    [
      'a few drops just after a restart',
      () => {
        device('Dock switch', { startedAt: Date.now() - DAY_MS / 100 });
        device('Office AP', { cable: { dropsPerDay: 300 } });
      },
    ],
    [
      'no count',
      () =>
        deviceRow('Dock switch', (row) =>
          row.port_table.forEach((port) => delete port.link_down_count),
        ),
      'unchecked',
    ],
  ],
  'slow-uplink': [
    ['100 Mbit/s', cable('Office AP', { speedMbps: 100 }), 'medium Dock switch port 1'],
    ['no uplink', () => deviceRow('Office AP', (row) => delete row.uplink), 'unchecked'],
    ['half duplex', cable('Office AP', { fullDuplex: false }), 'medium Dock switch port 1'],
    [
      "under another maker's switch",
      () =>
        deviceRow('Office AP', (row) =>
          Object.assign(row.uplink, { speed: 100, uplink_mac: undefined }),
        ),
      'medium Office AP uplink',
    ],
    [
      'a 100 Mbit/s device',
      () =>
        deviceRow('Office AP', (row) => Object.assign(row.uplink, { speed: 100, max_speed: 100 })),
    ],
    [
      'a 10 Gbit/s device at 1',
      () => deviceRow('Office AP', (row) => (row.uplink.max_speed = 10_000)),
    ],
    ['a 100 Mbit/s printer', () => client('Front till', { cable: { speedMbps: 100 } })],
    ['no speed', () => deviceRow('Office AP', (row) => (row.uplink.speed = 'n/a')), 'unchecked'],
  ],
  'weak-coverage': [
    ['3 of 7', signals('na', -79, -79, -90, -50, -50, -50, -50), 'medium Office AP'],
    ['3 of 8', signals('na', -79, -79, -90, -50, -50, -50, -50, -50)],
    ['2 of 3', signals('na', -79, -90, -78)],
    ['-74 dBm on 2.4 GHz', signals('ng', -74, -74, -74), 'medium Office AP'],
    ['-86 dBm on 6 GHz', signals('6e', -86, -86, -86)],
    ['no readings', signals('na', 0, 27, undefined), 'unchecked'],
  ],
  'crowded-channel': [
    ['two radios', crowded(50, 'Office AP', 'Lobby AP'), 'medium 2.4 GHz channel 6'],
    ['49%', crowded(49, 'Office AP')],
    [
      'our own traffic',
      () =>
        deviceRow('Office AP', (row) =>
          Object.assign(row.radio_table_stats[0], { cu_total: 95, cu_self_tx: 80 }),
        ),
    ],
    [
      '255%',
      () => deviceRow('Office AP', (row) => (row.radio_table_stats[0].cu_total = 255)),
      'unchecked',
    ],
    [
      'no statistics',
      () => deviceRow('Office AP', (row) => delete row.radio_table_stats),
      'unchecked',
    ],
  ],
  'poor-mesh': [
    ['-71 dBm', meshed(-71), 'medium Office AP'],
    ['-70 dBm', meshed(-70)],
    ['no signal', meshed(0), 'unchecked'],
  ],
  'wan-down': [
    ['both lines', () => [0, 1].map((index) => line(index, { up: false })), 'high Internet'],
    ['the primary', () => line(0, { up: false }), 'medium WAN'],
    ['a spare port', () => line(1, { up: false, shownWhenDown: 'spare' })],
    ['no report', () => editRows('/stat/health', (rows) => rows.splice(0)), 'unchecked'],
  ],
  'poor-internet': [
    ['151 ms', () => line(0, { latencyMs: 151 }), 'medium WAN'],
    ['150 ms', () => line(0, { latencyMs: 150 })],
    ['a slow line that is not in use', () => line(1, { latencyMs: 600 })],
    ['98.9% available', available(98.9), 'medium WAN'],
    ['99% available', available(99)],
    ['up, and yet 0% available', available(0), 'unchecked'],
  ],
};

it('has cases for every check', () => {
  expect(Object.keys(CASES).sort()).toEqual(SITE_CHECKS.map(({ id }) => id).sort());
});

describe.each(Object.entries(CASES))('%s', (check, cases) => {
  it.each(cases.map(([name, spoil, gives = 'nothing']) => ({ name, spoil, gives })))(
    '$name gives $gives',
    async ({ spoil, gives }) => {
      spoil();
      const expected = gives === 'nothing' ? [] : [gives.replace(/^\w+/, `$& ${check}`)];
      expect(verdicts(await diagnose())).toEqual(expected);
    },
  );
});

describe('a diagnosis', () => {
  it('reads each collection once', async () => {
    await diagnose();
    sim.clearRequests();
    await diagnose();
    const read = sim.requestsTo({ path: '/api/s/' }).map(({ path }) => path.split('/').at(-1));
    expect(read.sort()).toEqual(['device', 'health', 'sta']);
  });

  it('makes one finding of a dead switch and all behind it, as health does', async () => {
    offline('Lobby AP', 'Dock switch', 'Office AP', 'Warehouse AP');
    const result = await diagnose();
    expect(verdicts(result)).toEqual([
      'high device-offline Lobby AP',
      'high device-offline Dock switch',
    ]);
    expect(result.data[1].detail).toMatch(
      /last on Core switch port 2\. It cuts off 2 devices: Office AP, Warehouse AP\.$/,
    );

    for (const input of [{}, {}, { cached: true }]) {
      const [{ detail }] = (await call('fleet_health', input)).data;
      expect(detail).toBe('4 of 6 devices offline: Lobby AP, Dock switch (and 2 behind it)');
    }
  });

  it('does not blame an offline switch for a device beyond one that is online', async () => {
    offline('Core switch', 'Office AP');
    expect(verdicts(await diagnose())).toEqual([
      'high device-offline Core switch',
      'high device-offline Office AP',
    ]);
  });

  it('blames an offline gateway for everything, the internet included', async () => {
    offline('Gateway', 'Office AP');
    expect(verdicts(await diagnose())).toEqual(['high device-offline Gateway']);
  });

  it('tells devices of one name apart', async () => {
    const { mac } = device('Office AP', { name: 'Lobby AP', state: 'OFFLINE' });
    expect((await diagnose()).data).toMatchObject([
      { subject: `Lobby AP (${mac})`, fix: expect.stringContaining(`power-cycle ${mac} `) },
    ]);
  });

  it('gives a command that cures a crowded channel', async () => {
    crowded(70, 'Office AP')();
    const [{ fix }] = (await diagnose()).data;
    await site.home.ok(`${/`unifi (.*)`/.exec(fix)[1]} --confirm`);
    expect(verdicts(await diagnose())).toEqual([]);
  });
});

describe.skipIf(!haveSpecs)('real replies', () => {
  // The samples' names and MACs are blanked. This joins them by the port numbers that they kept.
  function serveSamples() {
    const [devices, stations, health] = ['device', 'sta', 'health'].map(
      (name) => readSample(`classic/stat_${name}.json`).data,
    );
    for (const [index, row] of devices.entries()) {
      Object.assign(row, { name: row.model, mac: `02:00:00:00:00:0${index}` });
    }
    const [meshAp, wiredAp, core, mini] = devices;
    meshAp.uplink.uplink_mac = wiredAp.mac;
    wiredAp.uplink.uplink_mac = mini.uplink.uplink_mac = core.mac;
    for (const [index, row] of stations.entries()) {
      Object.assign(row, { name: `client ${index}`, mac: `02:00:00:00:01:${10 + index}` });
      row[row.is_wired ? 'sw_mac' : 'ap_mac'] = (row.is_wired ? core : wiredAp).mac;
    }
    for (const [path, rows] of Object.entries({ device: devices, sta: stations, health })) {
      editRows(`/stat/${path}`, (served) => served.splice(0, Infinity, ...rows));
    }
    return stations;
  }

  it('raise no alarm for a working site', async () => {
    serveSamples();
    expect(await diagnose()).toMatchObject({
      data: [],
      unchecked: [{ check: 'flapping-port', reason: 'USMINI does not count link drops.' }],
    });
  });

  it('blame only the clients whose own figures are bad', async () => {
    const found = [];
    for (const row of serveSamples()) {
      for (const { check } of (await call('diagnose_client', { client_id: row.mac })).data) {
        const retries = Math.round((100 * row.tx_retries) / row.wifi_tx_attempts);
        found.push(`${check} ${row.radio} ${check === 'weak-signal' ? row.signal : retries}`);
      }
    }
    expect(found).toEqual([
      'weak-signal ng -76',
      'weak-signal ng -74',
      'weak-signal na -80',
      'high-retries ng 41',
    ]);
  });
});
