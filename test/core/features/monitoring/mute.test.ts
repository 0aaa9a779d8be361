import { beforeAll, describe, expect, it } from 'vitest';
import { Home, startFleet } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { byName, passTime } from './support.ts';

let sim, home, call, runtime;
beforeAll(async () => {
  ({ sim, home } = await startFleet(
    {
      accounts: [
        {
          name: 'cloud',
          consoles: ['office', { name: 'cafe', displayName: 'Cafe', offline: ['Gateway'] }],
        },
      ],
      consoles: [
        { name: 'office', offline: ['Lobby AP'] },
        { name: 'depot', wan: 'backup', offline: ['Lobby AP'] },
        {
          name: 'hosted',
          kind: 'self-hosted',
          sites: [
            { name: 'Gym', offline: ['Dock switch'] },
            { name: 'Bakery', offline: ['Gateway', 'Lobby AP'] },
            { name: 'Annex' },
          ],
        },
        { name: 'other', kind: 'self-hosted', sites: [{ name: 'Annex' }] },
        { name: 'kiosk', dead: true },
      ],
    },
    { UNIFI_MAX_RETRIES: '0' },
  ));
  ({ call, runtime } = openCaller(home));
});

const mute = (site_id, more = {}) =>
  call('mute_site', { site_id, until: '2h', reason: 'Known', confirm: true, ...more });

async function judge(site_id, fail_on = 'degraded', more = {}) {
  const { data, check } = await call('fleet_health', { site_id, fail_on, ...more });
  return { health: data[0].health, muted: data[0].muted, passed: check.passed };
}

describe('a muted site', () => {
  it('stays visible and passes the check, until it is unmuted', async () => {
    const line = 'site mute Gym --until 2h --reason "Closed for a refit"';
    const { plan_id } = await home.ok(`${line} --dry-run`);
    expect(await judge('Gym')).toMatchObject({ muted: false });
    expect((await home.run(`${line} --confirm --plan ${plan_id}`)).stdout).toMatch(
      /^Muted hosted\/Gym until/,
    );

    const { code, stdout } = await home.run('fleet health --site Gym --fail-on degraded');
    expect(stdout).toMatch(/degraded .*Dock switch \(muted until .*: Closed for a refit\)/);
    expect(code).toBe(0);

    expect((await home.run('site unmute Gym --confirm')).stdout).toBe('Unmuted hosted/Gym.\n');
    expect(await judge('Gym')).toEqual({ health: 'degraded', muted: false, passed: false });
    expect(await call('unmute_site', { site_id: 'Gym', confirm: true })).toMatchObject({
      changed: false,
    });
    expect(
      sim.requests.filter(({ method, path }) => method !== 'GET' && !path.endsWith('login')),
    ).toEqual([]);
  });

  it('may be a controller that has never answered, and its mute runs out', async () => {
    await mute('kiosk');
    expect(await judge('kiosk')).toEqual({ health: 'down', muted: true, passed: true });
    await passTime(runtime, 7201);
    expect(await judge('kiosk')).toEqual({ health: 'down', muted: false, passed: false });
  });

  it('is muted by whichever route it is reached', async () => {
    await call('fleet_health');
    const [{ console }] = (await call('fleet_health', { controller: 'cloud' })).data.filter(
      (row) => row.console !== 'Cafe',
    );
    await mute(console, { controller: 'cloud' });
    expect(byName(await call('fleet_health')).office.muted).toBe(true);
    await call('unmute_site', { site_id: 'office', confirm: true });
    expect(await judge(console, 'down', { controller: 'cloud' })).toMatchObject({ muted: false });
  });
});

describe('a muted device', () => {
  it('excuses its own fault, and no other', async () => {
    await mute('Gym', { device: 'dock switch' });
    expect(await judge('Gym')).toEqual({ health: 'degraded', muted: true, passed: true });
    sim.device('hosted', 'Lobby AP', 'Gym').state = 'OFFLINE';
    expect(await judge('Gym')).toEqual({ health: 'degraded', muted: false, passed: false });
    await mute('Gym', { device: sim.device('hosted', 'Lobby AP', 'Gym').mac.toUpperCase() });
    expect(await judge('Gym')).toMatchObject({ passed: true });

    await passTime(runtime, 600);
    expect(await judge('Gym', 'degraded', { cached: true })).toMatchObject({ passed: false });
    const { data } = await call('unmute_site', {
      site_id: 'Gym',
      device: 'Lobby AP',
      confirm: true,
    });
    expect(data).toMatchObject([{ device: 'Lobby AP' }]);
  });

  it('does not excuse a line that is down', async () => {
    await mute('depot', { device: 'Lobby AP' });
    expect(await judge('depot')).toMatchObject({ muted: false, passed: false });
  });

  it('leaves a site degraded if it is the gateway and another is offline too', async () => {
    await mute('Bakery', { device: 'Gateway' });
    expect(await judge('Bakery', 'down')).toEqual({ health: 'down', muted: false, passed: true });
    expect(await judge('Bakery', 'degraded')).toMatchObject({ passed: false });
  });

  it('works through the cloud', async () => {
    await mute('Cafe', { device: 'Gateway' });
    expect(await judge('Cafe')).toEqual({ health: 'down', muted: true, passed: true });
  });
});

it.each([
  ['Annex', {}, 'ambiguous'],
  ['Gyn', {}, 'not_found'],
  ['Gym', { device: 'Roof AP' }, 'not_found'],
  ['kiosk', { device: 'Gateway' }, 'invalid_input'],
  ['Gym', { until: '2001-01-01' }, 'invalid_input'],
  ['Gym', { until: '9999d' }, 'invalid_input'],
  ['Gym', { reason: ' ' }, 'invalid_input'],
  ['Gym', { confirm: false }, 'confirmation_required'],
])('refuses to mute %s with %j', async (site, more, code) => {
  await expect(mute(site, more)).rejects.toMatchObject({ code });
});

it('works on a first run, with only an API key in the environment', async () => {
  const { url, api_key, fingerprint } = sim.controller('office');
  const bare = new Home({
    UNIFI_API_KEY: api_key,
    UNIFI_LOCAL_HOST: url,
    UNIFI_LOCAL_FINGERPRINT: fingerprint,
  });
  await bare.ok('site mute default --until 1h --reason Known --confirm');
  expect((await bare.ok('fleet health --fail-on degraded')).data[0].muted).toBe(true);
});
