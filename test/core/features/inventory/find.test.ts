// What `fleet find` finds besides devices and connected clients.
import { describe, expect, test } from 'vitest';
import { estateOf } from '../../../../src/simulator/console/protect/estate.ts';
import { startFleet } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';

const DAY = 86_400_000;
const leftAt = Math.floor(Date.now() / 1000) * 1000 - 2 * DAY;
const clients = [
  { name: 'Old scanner', connected: false, connectedAt: leftAt },
  { name: 'Ancient scanner', connected: false, connectedAt: leftAt - 40 * DAY },
  { name: 'New scanner' },
  { name: 'g5-bullet' },
];
const { sim, home } = await startFleet(
  {
    accounts: [
      {
        name: 'cloud',
        plainHttp: true,
        consoles: [{ name: 'recorder', applications: ['protect'] }],
      },
    ],
    consoles: [
      { name: 'office', applications: ['network', 'protect'], clients, labels: { team: 'a' } },
      {
        name: 'hosted',
        kind: 'self-hosted',
        clients,
        sites: [{ name: 'Annex' }],
        labels: { team: 'b' },
      },
    ],
  },
  { UNIFI_MAX_RETRIES: '0' },
);
const { call } = openCaller(home);
const [porch] = estateOf(sim.console('office')).things.cameras;
const bullet = sim.client('office', 'g5-bullet');
Object.assign(porch, { name: 'Porch view', mac: bullet.mac.replaceAll(':', '').toUpperCase() });
estateOf(sim.console('recorder')).things.cameras[0].name = 'Yard view';

// The live search comes first, and stores what the other reads.
describe.each([{ fresh: true }, { cached: true }])('with %j,', (freshness) => {
  const find = async (query, more = {}) =>
    (await call('fleet_find', { query, ...freshness, ...more })).data;

  test.each(['office', 'hosted'])(
    'a client that left %s this month is found',
    async (controller) => {
      const { ip, uplink } = sim.client(controller, 'Old scanner');
      expect(await find('scanner', { controller })).toMatchObject([
        { name: 'New scanner', departed: false, last_seen_at: null },
        {
          name: 'Old scanner',
          departed: true,
          last_seen_at: new Date(leftAt).toJSON(),
          ip,
          connected_to: 'Core switch',
          port: uplink.port,
        },
      ]);
    },
  );

  test("a camera is found by Protect's name for it, with its port where Network knows that", async () => {
    expect(await find(' view')).toMatchObject([
      { kind: 'camera', name: 'Yard view', controller: 'cloud', site: null, port: null },
      {
        kind: 'camera',
        name: 'Porch view',
        site: 'Default',
        ip: bullet.ip,
        port: bullet.uplink.port,
      },
    ]);
  });

  test('cameras outside the selection are left out', async () => {
    expect(await find('view', { site_id: 'Annex' })).toEqual([]);
    expect(await find('view', { labels: { team: 'b' } })).toEqual([]);
    expect(await find('view', { labels: { team: 'a' } })).toMatchObject([{ name: 'Porch view' }]);
  });
});

test('a Protect that fails leaves the rest of the search alone, and qualifies "not found"', async () => {
  sim.transform((_, { path }) => (path.endsWith('/v1/cameras') ? { status: 500 } : undefined));
  expect(await call('fleet_find', { query: 'Porch view' })).toMatchObject({
    count: 0,
    errors: [],
    note: '2 consoles could not be asked for cameras.',
  });
});
