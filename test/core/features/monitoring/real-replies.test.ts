// Replies captured from a real controller, whose names and addresses were replaced by placeholders.
import { beforeAll, describe, expect, it } from 'vitest';
import { startFleet } from '../../../support/cli.ts';
import { haveSpecs, readSample } from '../../../support/specs.ts';

describe.skipIf(!haveSpecs)('a real controller with no gateway', () => {
  let home;
  beforeAll(async () => {
    const fleet = await startFleet({ consoles: [{ name: 'real', kind: 'self-hosted' }] });
    home = fleet.home;
    const samples = { device: 'device', 'device-basic': 'device', sta: 'sta', health: 'health' };
    fleet.sim.transform((reply, { path }) => {
      const route = /\/stat\/([\w-]+)$/.exec(path)?.[1];
      if (route in samples) reply.body = readSample(`classic/stat_${samples[route]}.json`);
      if (route === 'sites')
        reply.body.data[0].health = readSample('classic/stat_health.json').data;
    });
  });

  it('is healthy, with no word on its WAN', async () => {
    // The capture keeps four devices. Its health rows count 112 wireless clients and 16 wired.
    expect((await home.ok('fleet health')).data).toMatchObject([
      { health: 'ok', reason: null, devices_online: 4, devices_total: 4, clients: 128, wan: null },
    ]);
  });

  it('has its devices in the inventory', async () => {
    const { data } = await home.ok('fleet inventory');
    expect(
      data.map((row) => [row.model, row.role, row.state, row.firmware_version, row.upgradable]),
    ).toEqual([
      ['AC Pro', 'ap', 'ONLINE', '6.8.2.15592', false],
      ['U7 Pro XG', 'ap', 'ONLINE', '8.6.11.18870', false],
      ['US 16 150W', 'switch', 'ONLINE', '7.4.1.16850', false],
      ['USW Flex Mini', 'switch', 'ONLINE', '10.121.30.7', false],
    ]);
  });

  it('lists its devices, and none of their keys', async () => {
    const { data } = await home.ok('device list');
    expect(
      data.map((row) => [row.id, row.model, row.role, row.uptimeSec, row.uplinkPortIdx]),
    ).toEqual([
      ['5e23d7a8d9b53004c0462168', 'U7PG2', 'ap', 3_311_019, null],
      ['68f9a46ddca4b543393ac966', 'UAPA6A9', 'ap', 3_114_998, 6],
      ['5e23e9e5d9b53004c4ca9593', 'US16P150', 'switch', 3_115_051, null],
      ['68f996e6dca4b543393abea6', 'USMINI', 'switch', 3_114_359, 10],
    ]);
    expect(data[0]).toMatchObject({ lastSeenAt: '2026-07-22T05:27:02.000Z', macAddress: null });
    expect(JSON.stringify(data)).not.toMatch(/authkey|vwirekey|syslog_key|guest_token/);
  });

  it('shows models by name in tables', async () => {
    for (const line of ['device list', 'device get 68f9a46ddca4b543393ac966']) {
      expect((await home.run(`${line} --output table`)).stdout).toContain('U7 Pro XG');
    }
  });

  it('lists its clients', async () => {
    const { data } = await home.ok('client list');
    const ofType = (type) => data.filter((row) => row.type === type);
    expect(data).toHaveLength(24);
    expect(ofType('WIRELESS').map((row) => row.signalDbm)).toEqual([
      -59, -73, -62, -76, -56, -47, -74, -48, -49, -53, -45, -80, -61, -69, -41, -48,
    ]);
    expect(ofType('WIRED').map((row) => row.uplinkPortIdx)).toEqual([5, 5, 5, 4, 4, 4, 16, 2]);
    expect(data[0]).toMatchObject({
      id: '685615eaf2cf543f01c0a1f2',
      name: null,
      connectedAt: '2026-07-22T05:21:37.000Z',
      networkName: 'Default',
      access: { type: 'DEFAULT' },
    });
    expect([data[1].name, data[8].name]).toEqual(['<hostname>', '<name>']);
  });
});
