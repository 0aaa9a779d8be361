import { beforeAll, describe, expect, it } from 'vitest';
import { sizedFleet } from '../../../../src/simulator/index.ts';
import { startFleet } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { haveSpecs, specViolations } from '../../../support/specs.ts';
import { byName, nameOf } from './support.ts';

const NO_RETRIES = { UNIFI_MAX_RETRIES: '0' };

describe('a mixed fleet', () => {
  let sim, home, call, outcome;
  beforeAll(async () => {
    ({ sim, home } = await startFleet(
      {
        accounts: [
          {
            name: 'cloud',
            consoles: [
              'office',
              {
                name: 'hotel',
                displayName: 'Hotel',
                devices: 14,
                offline: ['Lobby AP', 'Dock switch'],
              },
              { name: 'vets', displayName: 'Vets', faults: { offline: true } },
              { name: 'recorder', applications: ['protect'] },
            ],
          },
        ],
        consoles: [
          { name: 'office', labels: { tier: 'gold' }, clients: 9 },
          { name: 'depot', labels: { tier: 'silver' }, auth: 'login', wan: 'backup' },
          {
            name: 'hosted',
            kind: 'self-hosted',
            sites: [
              { name: 'Books' },
              { name: 'Gym', offline: ['Dock switch'] },
              { name: 'Bakery', devices: 3, offline: 3 },
            ],
          },
          { name: 'kiosk', labels: { tier: 'bronze' }, dead: true },
        ],
      },
      NO_RETRIES,
    ));
    ({ call, outcome } = openCaller(home));
  });

  it('gives each site one row, worst first, with its reason in words', async () => {
    const result = await home.ok('fleet health');
    expect(result.data.map((row) => [nameOf(row), row.health, row.reason])).toEqual([
      ['Bakery', 'down', 'gateway_offline'],
      ['Vets', 'down', 'console_offline'],
      ['kiosk', 'down', 'unreachable'],
      ['Hotel', 'degraded', 'device_offline'],
      ['Gym', 'degraded', 'device_offline'],
      ['depot', 'degraded', 'wan_down'],
      ['Books', 'ok', null],
      ['office', 'ok', null],
    ]);
    expect(result).toMatchObject({ count: 8, counts: { down: 3, degraded: 3, ok: 2, unknown: 0 } });
    const rows = byName(result);
    expect(rows.Hotel.detail).toBe('2 of 14 devices offline: Lobby AP, Dock switch');
    expect(rows.depot).toMatchObject({ wan: 'backup', detail: 'WAN down, on the backup line' });
    expect(rows.kiosk).toMatchObject({ site: null, site_id: null, devices_total: null });
    expect(rows.office).toEqual({
      controller: 'office',
      console: null,
      site: 'Default',
      site_id: expect.any(String),
      labels: { tier: 'gold' },
      health: 'ok',
      reason: null,
      detail: null,
      since: expect.stringMatching(/^\d{4}-.*Z$/),
      muted: false,
      devices_online: 4,
      devices_total: 4,
      clients: 9,
      wan: 'up',
      version: sim.console('office').networkVersion,
      age_seconds: 0,
      stale: false,
    });
  });

  it.skipIf(!haveSpecs)("keeps to the vendor's specs", async () => {
    await call('fleet_health');
    expect(specViolations(sim.requests)).toEqual([]);
  });

  it('prints a table that says why the check failed', async () => {
    const { code, stdout, stderr } = await home.run('fleet health --fail-on down');
    expect(code).toBe(5);
    expect(stdout).toMatch(/degraded +hosted\/Gym +3\/4 .*1 of 4 devices offline: Dock switch/);
    expect(stdout + stderr).toContain('3 down, 3 degraded, 2 ok. --fail-on down failed for 3');
  });

  it('asks only the controllers that a label selects', async () => {
    sim.clearRequests();
    const { data } = await home.ok('fleet health --label tier=silver');
    expect(data.map(nameOf)).toEqual(['depot']);
    expect(new Set(sim.requests.map((request) => request.target))).toEqual(new Set(['depot']));
    expect(await home.fails('fleet health --label tier=tin')).toMatchObject({ exit: 2 });
  });

  it('selects one site of a shared controller by its label or its name', async () => {
    await call('label_site', { site_id: 'Gym', labels: { customer: 'gym' }, confirm: true });
    for (const input of [{ labels: { customer: 'gym' } }, { site_id: 'Gym' }]) {
      expect((await call('fleet_health', input)).data.map(nameOf)).toEqual(['Gym']);
    }
  });

  it('filters by state without hiding the rest from the counts or the check', async () => {
    const { code, body } = await home.json('fleet health --health ok --fail-on degraded');
    expect(body.data.map(nameOf)).toEqual(['Books', 'office']);
    expect([code, body.counts.down, body.check.failing]).toEqual([5, 3, 6]);
  });

  it.each([
    ['gold', 'degraded', 0],
    ['silver', 'down', 0],
    ['silver', 'degraded', 5],
    ['bronze', 'down', 5],
    ['bronze', undefined, 0],
  ])('exits for %s with --fail-on %s as %i', async (tier, fail_on, exitCode) => {
    expect(await outcome('fleet_health', { labels: { tier }, fail_on })).toMatchObject({
      exitCode,
    });
  });

  it('lists the last known sites of a controller that has died', async () => {
    await call('fleet_health');
    await sim.kill('hosted');
    const { data } = await call('fleet_health', { controller: 'hosted' });
    await sim.revive('hosted');
    expect(data.map((row) => `${row.site} ${row.reason}`)).toEqual([
      'Bakery unreachable',
      'Books unreachable',
      'Gym unreachable',
    ]);
  });

  it('asks again and again under --watch, until Ctrl-C', async () => {
    const watch = home.start('fleet health -c office --watch --interval 100ms');
    await watch.until(/ok +office/);
    sim.device('office', 'Lobby AP').state = 'OFFLINE';
    await watch.until(/degraded +office.*Lobby AP/);
    watch.child.kill('SIGINT');
    expect((await watch.done).code).toBe(130);
  });
});

describe('a controller that misbehaves', () => {
  it.each([
    [{ garbage: true }, 'down', 'bad_response'],
    [{ reply: { status: 200, body: { data: 'nonsense' } } }, 'down', 'bad_response'],
    [{ booting: true }, 'down', expect.any(String)],
    [{ drop: true }, 'down', 'unreachable'],
    [{ status: 401 }, 'down', 'auth'],
    [{ retryAfter: 600 }, 'unknown', 'rate_limited'],
  ])('with %j is %s, and costs no other its row', async (faults, health, reason) => {
    const { home } = await startFleet(
      { consoles: [{ name: 'bad', faults }, { name: 'good' }] },
      NO_RETRIES,
    );
    const { result, exitCode } = await openCaller(home).outcome('fleet_health', {
      fail_on: 'down',
    });
    expect(result.data).toMatchObject([
      { controller: 'bad', health, reason, detail: expect.stringContaining('bad') },
      { controller: 'good', health: 'ok' },
    ]);
    expect(exitCode).toBe(5);
  });
});

describe('a controller that hangs', () => {
  let sim, home;
  beforeAll(async () => {
    ({ sim, home } = await startFleet(
      { consoles: [{ name: 'good' }, { name: 'stuck', faults: { hang: true } }] },
      // One at a time, so that "good" has answered once "stuck" is asked.
      { UNIFI_FLEET_FANOUT_CONCURRENCY: '1', UNIFI_REQUEST_TIMEOUT: '600' },
    ));
  });

  it('is unknown past --deadline, which fails the check and is not stored', async () => {
    const { code, body } = await home.json(
      'fleet health -c stuck --timeout 10m --deadline 300ms --fail-on down',
    );
    expect(code).toBe(5);
    expect(body.data).toMatchObject([{ health: 'unknown', reason: 'deadline', age_seconds: null }]);
    const stored = await openCaller(home).call('fleet_health', {
      controller: 'stuck',
      cached: true,
    });
    expect(stored.data[0].reason).toBe('not_checked');
  });

  it('is down past --timeout', async () => {
    const { data } = await home.ok('fleet health -c stuck --timeout 300ms');
    expect(data).toMatchObject([
      { health: 'down', reason: 'unreachable', detail: 'stuck did not answer within 0.3 s.' },
    ]);
  });

  it('leaves what has arrived to be printed on Ctrl-C', async () => {
    sim.clearRequests();
    const sweep = home.start('fleet health --timeout 10m --json');
    await expect.poll(() => sim.requestsTo('stuck').length, { timeout: 60_000 }).toBeGreaterThan(0);
    sweep.child.kill('SIGINT');
    const { code, stdout, stderr } = await sweep.done;
    expect([code, stderr.includes('░')]).toEqual([130, false]);
    expect(byName(JSON.parse(stdout))).toMatchObject({
      good: { health: 'ok' },
      stuck: { health: 'unknown', reason: 'interrupted' },
    });
  });

  it('keeps a progress bar on a terminal, which is erased before the table', async () => {
    const sweep = home.terminal('fleet health --timeout 10m');
    await sweep.until(/█+░+ 1\/2/);
    sweep.child.stdin.write('\u0003');
    const { stdout } = await sweep.done;
    expect(stdout.slice(stdout.lastIndexOf('\r\u001b[K'))).toMatch(/^[^░]*HEALTH[^░]*$/);
  });
});

describe('requests', () => {
  it('are at most 4 for a one-site controller that has been probed, even with a fault', async () => {
    const names = ['key', 'login', 'hosted'];
    const { sim, home } = await startFleet({
      consoles: [
        { name: 'key', offline: 1 },
        { name: 'login', auth: 'login', offline: 1 },
        { name: 'hosted', kind: 'self-hosted', offline: 1 },
      ],
    });
    await home.ok('fleet health');
    sim.clearRequests();
    expect((await home.ok('fleet health')).counts.degraded).toBe(3);
    for (const name of names) expect(sim.requestsTo(name).length, name).toBeLessThanOrEqual(4);
  });

  it('grow with the pages of a 5,000-site account, and never reach a console', async () => {
    const { sim, home } = await startFleet(
      sizedFleet({ kind: 'cloud', controllers: 100, sites: 50, devices: 1, clients: 0 }),
    );
    const { counts } = await home.ok('fleet health --timeout 100s');
    expect(counts).toEqual({ ok: 5000, degraded: 0, down: 0, unknown: 0 });
    expect(new Set(sim.requests.map(({ path }) => path))).toEqual(
      new Set(['/v1/hosts', '/v1/sites']),
    );
    expect(sim.requests.length).toBeLessThanOrEqual(5000 / 200 + 1);
  });
});
