import { describe, expect, it } from 'vitest';
import { openFleet, tokenCaller } from '../../fleet/support.ts';
import { byName, passTime } from './support.ts';

const confirm = true;
const sites = [{ name: 'School' }, { name: 'Gym', offline: ['Gateway'] }];
const shop = { name: 'Gym', offline: ['Gateway'] };
const remove = (list, index) => {
  const [item] = list.splice(index, 1);
  return () => list.push(item);
};
const gymIn = ({ data }) =>
  data.filter((row) => /gym/i.test(`${row.controller} ${row.console} ${row.site}`));

describe.each([
  [
    'a site of a controller',
    { consoles: [{ name: 'hosted', kind: 'self-hosted', sites }] },
    (sim) => remove(sim.console('hosted').sites, 1),
  ],
  [
    "a controller's only site",
    { consoles: [{ ...shop, name: 'gym' }] },
    (sim) => remove(sim.console('gym').sites, 0),
  ],
  [
    'a site in the cloud',
    { accounts: [{ name: 'cloud', consoles: [{ name: 'shared', sites }] }] },
    (sim) => remove(sim.console('shared').sites, 1),
  ],
  [
    'a console in the cloud',
    { accounts: [{ name: 'cloud', consoles: [{ name: 'School' }, shop] }] },
    (sim) => remove(sim.account('cloud').consoles, 1),
  ],
  [
    'a site with two routes',
    { consoles: [{ name: 'hosted', sites }], accounts: [{ name: 'cloud', consoles: ['hosted'] }] },
    (sim) => remove(sim.console('hosted').sites, 1),
  ],
])('%s that drops out of the listing', (_, spec, drop) => {
  it('is unknown until it is forgotten, and keeps its outages and labels', async () => {
    const { sim, home, call, runtime } = await openFleet(spec);
    const [down] = gymIn(await call('fleet_health'));
    expect(down.health).toBe('down');
    const labels = { customer: 'gym' };
    await call('label_site', { controller: down.controller, site_id: 'Gym', labels, confirm });
    await expect(call('forget_site', { site_id: 'Gym', confirm })).rejects.toThrow(/still listed/);
    await passTime(runtime, 60);

    const putBack = drop(sim);
    const unknown = [{ health: 'unknown', reason: 'not_listed', site_id: down.site_id }];
    expect(gymIn(await call('fleet_health'))).toMatchObject(unknown);
    expect(gymIn(await call('fleet_health', { cached: true }))).toMatchObject(unknown);
    expect((await call('fleet_health', { labels })).data).toMatchObject(unknown);
    expect((await call('fleet_health', { site_id: 'Gym' })).data).toMatchObject(unknown);
    expect((await tokenCaller(home, { labels }).call('fleet_health')).data).toMatchObject(unknown);
    const stranger = tokenCaller(home, { labels: { customer: 'other' } }, 'admin');
    await expect(stranger.call('forget_site', { site_id: 'Gym', confirm })).rejects.toThrow();
    expect(gymIn(await call('fleet_outages'))).toMatchObject([
      { reason: 'gateway_offline', ended_at: expect.any(String) },
    ]);

    for (let count = 0; count < 2; count++) {
      expect(await call('forget_site', { site_id: 'Gym', confirm })).toMatchObject({
        forgotten: true,
      });
    }
    for (const cached of [false, true]) {
      expect(gymIn(await call('fleet_health', { cached })).filter((row) => row.site)).toEqual([]);
    }
    expect(gymIn(await call('fleet_outages'))).toHaveLength(1);

    putBack();
    await call('fleet_health');
    expect((await call('fleet_health', { labels })).data).toMatchObject([{ health: 'down' }]);
  });
});

it('shows no old state for a site that another command found missing', async () => {
  const { sim, call } = await openFleet({ consoles: [{ name: 'hosted', sites }] });
  await call('fleet_health');
  sim.console('hosted').sites.shift();
  expect((await call('list_sites')).count).toBe(1);
  expect(byName(await call('fleet_health', { cached: true })).School.reason).toBe('not_listed');
  await sim.kill('hosted');
  expect(byName(await call('fleet_health'))).toMatchObject({
    School: { reason: 'not_listed' },
    Gym: { reason: 'unreachable' },
  });
});

it('watches an offline recorder that its account stops listing', async () => {
  const recorder = { name: 'Recorder', applications: ['protect'], faults: { offline: true } };
  const { sim, call } = await openFleet({
    accounts: [{ name: 'cloud', consoles: [recorder, shop] }],
  });
  await call('fleet_health');
  sim.account('cloud').consoles.shift();
  expect(byName(await call('fleet_health')).Recorder.reason).toBe('not_listed');
  await call('forget_site', { site_id: 'Recorder', confirm });
  expect(Object.keys(byName(await call('fleet_health')))).toEqual(['Gym']);
});

it('finds a named site on the controller that it has moved to', async () => {
  const { sim, call } = await openFleet({
    consoles: [{ name: 'hosted', sites }, { name: 'other' }],
  });
  await call('fleet_health');
  sim.console('other').sites.push(sim.console('hosted').sites.pop());
  const { data } = await call('fleet_health', { site_id: 'Gym' });
  expect(data.map((row) => [row.controller, row.health])).toEqual([
    ['other', 'down'],
    ['hosted', 'unknown'],
  ]);
});
