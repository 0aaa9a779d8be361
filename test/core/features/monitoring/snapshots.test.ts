import { describe, expect, it } from 'vitest';
import { startFleet } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { byName, passTime, rowsOf } from './support.ts';

const DAY = 86_400;

async function open(spec = { consoles: [{ name: 'office' }] }, env = {}) {
  const { sim, home } = await startFleet(spec, { UNIFI_MAX_RETRIES: '0', ...env });
  const caller = openCaller(home);
  /** Lets time pass, then checks. */
  const after = async (seconds) => {
    await passTime(caller.runtime, seconds);
    return caller.call('fleet_health');
  };
  return { sim, home, after, ...caller };
}

describe('--cached', () => {
  it('is unknown at first, then the last answer with its age, then stale', async () => {
    const { sim, home, call, outcome, runtime } = await open();
    const cached = () => outcome('fleet_health', { cached: true, fail_on: 'down' });
    expect(await cached()).toMatchObject({
      exitCode: 5,
      result: { data: [{ health: 'unknown', reason: 'not_checked', stale: true }] },
    });

    const [live] = (await call('fleet_health')).data;
    sim.clearRequests();
    expect(await cached()).toMatchObject({
      exitCode: 0,
      result: { data: [{ ...live, age_seconds: expect.any(Number) }] },
    });

    await passTime(runtime, 7200);
    const { code, stdout } = await home.run('fleet health --cached --fail-on down');
    expect(stdout).toMatch(/ok +office.*\(stale, 2 h ago\)/);
    expect([code, sim.requests]).toEqual([5, []]);
    await expect(call('fleet_health', { cached: true, fresh: true })).rejects.toMatchObject({
      code: 'invalid_input',
    });
  });

  it("judges age by the checker's interval, unless the reader sets its own", async () => {
    const { home, call, runtime } = await open();
    await openCaller(home, { env: { UNIFI_FLEET_WORKER_HEALTH_SECONDS: '1h' } }).call(
      'fleet_health',
    );
    await passTime(runtime, 3600);
    const strict = openCaller(home, { env: { UNIFI_FLEET_WORKER_HEALTH_SECONDS: '60' } });
    expect((await call('fleet_health', { cached: true })).data[0].stale).toBe(false);
    expect((await strict.call('fleet_health', { cached: true })).data[0].stale).toBe(true);
  });

  it('keeps the last state, as stale, when a check is rate-limited', async () => {
    const { sim, call } = await open();
    await call('fleet_health');
    sim.console('office').faults.retryAfter = 600;
    await call('fleet_health');
    expect((await call('fleet_health', { cached: true })).data).toMatchObject([
      { health: 'ok', stale: true, detail: expect.stringContaining('Last check failed') },
    ]);
  });

  it('has no row for an account without sites, as a live check has none', async () => {
    const { call } = await open({ accounts: [{ name: 'cloud', consoles: [] }] });
    expect((await call('fleet_health')).data).toEqual([]);
    expect((await call('fleet_health', { cached: true })).data).toEqual([]);
  });

  it('leaves nothing to a new controller of the same name', async () => {
    const { sim, home, call } = await open();
    await call('fleet_health');
    await home.ok('controller remove office --confirm');
    await home.import(sim.controllers);
    expect((await call('fleet_health', { cached: true })).data[0].reason).toBe('not_checked');
  });
});

describe('history', () => {
  it('counts watched time by state, and the rest as unmonitored', async () => {
    const { sim, home, call, after } = await open(undefined, {
      UNIFI_FLEET_WORKER_HEALTH_SECONDS: '10h',
    });
    const gateway = sim.device('office', 'Gateway');
    await after(0);
    gateway.state = 'OFFLINE';
    await after(DAY);
    expect((await after(DAY / 2)).data[0].health).toBe('down');
    expect((await home.run('fleet health')).stdout).toMatch(/down .* 12 h +Gateway offline/);
    expect((await call('fleet_outages')).data).toMatchObject([{ ended_at: null }]);
    gateway.state = 'ONLINE';
    await after(DAY / 2);
    await after(5 * DAY);
    await after(DAY);

    const [row] = (await home.ok('fleet history --since 10d')).data;
    const days = (state) => Number((row[`${state}_seconds`] / DAY).toFixed(1));
    expect(['ok', 'down', 'degraded', 'unmonitored'].map(days)).toEqual([2, 1, 0, 7]);
    expect(row.availability_percent).toBeCloseTo(66.66, 0);
    expect(row.monitored_percent).toBeCloseTo(30, 0);
    expect(row.outages).toMatchObject([
      { reason: 'gateway_offline', ended_at: expect.any(String) },
    ]);

    expect((await call('fleet_history', { since: '5d', until: '2d' })).data).toMatchObject([
      { availability_percent: null, monitored_percent: 0, outage_count: 0 },
    ]);
    expect((await home.run('fleet outages')).stdout).toMatch(
      /1 d +office\/Default +gateway_offline/,
    );
  });

  it('does not hold refused credentials against a site', async () => {
    const { sim, call, after } = await open();
    await after(0);
    sim.console('office').faults.status = 401;
    await after(1);
    expect((await after(60)).data[0].reason).toBe('auth');
    expect((await call('fleet_history')).data).toMatchObject([
      { down_seconds: 0, outage_count: 0 },
    ]);
  });

  it('shows a site that is reached two ways once', async () => {
    const { call } = await open({
      accounts: [{ name: 'cloud', consoles: ['office'] }],
      consoles: [{ name: 'office' }],
    });
    await call('fleet_health');
    expect(Object.keys(byName(await call('fleet_history')))).toEqual(['office']);
  });

  it('grows with changes and days, not with checks, and forgets after 400 days', async () => {
    const { sim, runtime, after } = await open();
    for (let check = 0; check < 4; check++) await after(1);
    expect(await rowsOf(runtime, 'health_spans')).toEqual([]);
    const checks = async () =>
      (await rowsOf(runtime, 'wan_days')).reduce((sum, day) => sum + day.checks, 0);
    expect(await checks()).toBe(4);

    sim.device('office', 'Lobby AP').state = 'OFFLINE';
    await after(1);
    await after(398 * DAY);
    expect(await rowsOf(runtime, 'health_spans')).toHaveLength(1);
    await after(4 * DAY);
    expect(await rowsOf(runtime, 'health_spans')).toEqual([]);
    expect(await checks()).toBe(2);
  });

  it.each([
    { since: '1d', until: '2d' },
    { since: '2999-01-01' },
    { since: '500d' },
    { since: 'May' },
  ])('refuses the period %j', async (period) => {
    const { call } = openCaller((await shared()).home);
    await expect(call('fleet_history', period)).rejects.toMatchObject({ code: 'invalid_input' });
  });
});

let fleet;
const shared = () => (fleet ??= open());
