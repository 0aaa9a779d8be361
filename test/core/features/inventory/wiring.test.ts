import { describe, expect, it } from 'vitest';
import { openFleet } from '../../fleet/support.ts';

describe.each([
  ['a key', (shop) => ({ consoles: [shop] })],
  ['a login', (shop) => ({ consoles: [{ ...shop, auth: 'login' }] })],
  ['the cloud', (shop) => ({ accounts: [{ name: 'cloud', consoles: [shop] }] })],
])('by %s', (_, fleetOf) => {
  it.each([
    ['up', 'ok', null, ['WAN up']],
    ['no-backup', 'degraded', 'WAN2 down', ['WAN up', 'WAN2 down']],
    ['backup', 'degraded', 'WAN down, on the backup line', ['WAN down', 'WAN2 up']],
  ])('a spare WAN port is told from a dead line: %s', async (wan, health, detail, lines) => {
    const { call } = await openFleet(fleetOf({ name: 'shop', wan }));
    expect((await call('fleet_health')).data).toMatchObject([{ health, detail }]);
    const { data } = await call('fleet_wan');
    expect(data.map(({ uplink, state }) => `${uplink} ${state}`)).toEqual(lines);
  });

  it("a device is found with its switch port, and listed by its model's name", async () => {
    const { call } = await openFleet(fleetOf({ name: 'shop' }));
    expect((await call('fleet_find', { query: 'Lobby AP' })).data).toMatchObject([
      { connected_to: 'Core switch', port: 1 },
    ]);
    expect((await call('fleet_inventory', { model: 'U6' })).data).toMatchObject([
      { model: 'U6 Pro' },
    ]);
  });
});

it('finds a client in pages where the classic list is too large for the connector', async () => {
  const shop = { name: 'shop', clients: [{ name: 'Till' }] };
  const { call, sim } = await openFleet(
    { accounts: [{ name: 'cloud', consoles: [shop] }] },
    { UNIFI_MAX_RETRIES: '0' },
  );
  sim.failNext({ path: '/stat/sta' }, { connectorLimits: { replyBytes: 10 } });
  expect(await call('fleet_find', { query: 'Till' })).toMatchObject({
    data: [{ name: 'Till', connected_to: expect.any(String) }],
    errors: [],
  });
  expect(sim.requestsTo({ path: '/stat/sta' })).toMatchObject([{ status: 500 }]);
});
