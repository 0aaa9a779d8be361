// What every tool made of checks shares: the gate, unanswered sites, and accepted findings.
import { beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { UNLIMITED } from '../../../../src/core/auth/principal.ts';
import { storeService } from '../../../../src/core/platform/store/service.ts';
import { portForwardsOf } from '../../../../src/simulator/state/firewall.ts';
import { settingsOf } from '../../../../src/simulator/state/settings.ts';
import { startFleet } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';

let sim, home, call, outcome, runtime, office;
beforeAll(async () => {
  ({ sim, home } = await startFleet(
    {
      accounts: [
        { name: 'cloud', consoles: ['office', { name: 'lent', faults: { forbidden: true } }] },
      ],
      consoles: [
        { name: 'office' },
        { name: 'hosted', kind: 'self-hosted', sites: [{ name: 'Gym' }, { name: 'Bakery' }] },
        { name: 'keyed', sites: 2, faults: { keyNotOnClassic: true } },
        { name: 'kiosk', dead: true },
      ],
    },
    { UNIFI_MAX_RETRIES: '0' },
  ));
  ({ call, outcome, runtime } = openCaller(home));
  const named = (name) => sim.fleet.consoles.find((one) => one.name === name);
  [office] = named('office').sites;
  settingsOf(named('hosted')).super_mgmt = { autobackup_enabled: false };
  await call('security_review');
  await (await runtime.use(storeService)).flush();
  await home.ok('site label Gym customer=gym --confirm');
});

const write = async (change) => (await runtime.use(storeService)).write(change);
beforeEach(() => write((writer) => writer.deleteFrom('acceptances').execute()));

const PORTS = { checks: ['exposed-port'] };
const ports = (more = {}) => call('security_review', { ...PORTS, controller: 'office', ...more });
const TERMS = { until: '30d', reason: 'Needed', confirm: true };
const accept = (more = {}, as = call) =>
  as('accept_finding', { check: 'exposed-port', controller: 'office', ...TERMS, ...more });

function asGymToken() {
  const scope = { ...UNLIMITED, labels: { customer: 'gym' } };
  const identify = async () => ({ id: 't', name: 'gym-token', role: 'admin', scope });
  return openCaller(home, { caller: { identify } }).call;
}

describe('the gate', () => {
  it.each([
    ['office', 'high', 0],
    ['office', 'medium', 5],
    ['office', 'low', 5],
    ['office', undefined, 0],
    ['keyed', 'high', 5],
    ['kiosk', 'high', 5],
    ['kiosk', undefined, 3],
  ])('at %s, failing on %s, exits %i', async (controller, fail_on, exitCode) => {
    expect((await outcome('security_review', { controller, fail_on })).exitCode).toBe(exitCode);
  });
});

describe('a whole fleet', () => {
  it('has each site once, and one unchecked row for a site that told nothing', async () => {
    const { data, unchecked, errors } = await call('security_review');
    const open = data.filter(({ check }) => check === 'exposed-port');
    expect(open.map(({ controller, site }) => `${controller}/${site}`)).toEqual([
      'hosted/Bakery',
      'hosted/Gym',
      'office/Default',
    ]);
    expect(unchecked).toMatchObject([
      { check: 'all', controller: 'keyed', reason: expect.stringContaining('classic API') },
      { check: 'all', controller: 'keyed', site: 'Site 2' },
      { check: 'all', controller: 'cloud', console: 'lent' },
      { check: 'all', controller: 'kiosk', site: null },
    ]);
    expect(errors).toMatchObject([
      { console: 'lent' },
      { controller: 'kiosk', code: 'unreachable' },
    ]);
  });

  it("reports a controller's own setting once, and not to a token for one of its sites", async () => {
    const backups = { checks: ['backups-off'], controller: 'hosted' };
    expect((await call('security_review', backups)).data).toMatchObject([{ site: null }]);
    const { data } = await asGymToken()('security_review');
    expect(new Set(data.map(({ site }) => site))).toEqual(new Set(['Gym']));
  });
});

describe('an accepted finding', () => {
  it('is left out by every route, listed and audited, until it is withdrawn', async () => {
    await accept({ subject: 'recorder' });
    for (const controller of ['office', 'cloud']) {
      expect(await ports({ controller, exclude: ['lent'], fail_on: 'low' })).toMatchObject({
        count: 0,
        accepted: 1,
        check: { passed: true },
      });
    }
    expect((await call('list_accepted_findings')).data).toMatchObject([
      { check: 'exposed-port', controller: 'office', subject: 'Recorder', reason: 'Needed' },
    ]);
    expect((await home.run('audit search --operation accept_finding --json')).stdout).toContain(
      'Needed',
    );

    await call('withdraw_acceptance', {
      check: 'exposed-port',
      controller: 'cloud',
      console_id: 'office',
      confirm: true,
    });
    expect(await ports()).toMatchObject({ count: 1, accepted: 0 });
  });

  it('excuses no site that has stopped answering, and can be withdrawn meanwhile', async () => {
    await accept();
    await sim.kill('office');
    expect((await ports({ fail_on: 'high' })).check.passed).toBe(false);
    const withdrawal = { check: 'exposed-port', controller: 'office', confirm: true };
    expect((await call('withdraw_acceptance', withdrawal)).count).toBe(1);
    await sim.revive('office');
  });

  it('comes back on its date', async () => {
    await accept();
    await write((writer) =>
      writer.updateTable('acceptances').set({ expires_at: Date.now() }).execute(),
    );
    expect((await ports()).count).toBe(1);
    expect((await call('list_accepted_findings')).count).toBe(0);
  });

  it('comes back if it grows more severe, and excuses no other', async () => {
    await accept();
    const forwards = portForwardsOf(office);
    forwards.push({ ...forwards[0], _id: 'f2', name: 'Web' });
    expect((await ports()).data).toMatchObject([{ subject: 'Web' }]);
    await expect(accept()).rejects.toMatchObject({ code: 'ambiguous' });
    forwards[1].name = 'Recorder';
    expect(await accept()).toMatchObject({ subject: 'Recorder' });
    forwards.pop();
    forwards[0].fwd_port = '3389';
    expect((await ports()).data).toMatchObject([{ subject: 'Recorder', severity: 'high' }]);
    forwards[0].fwd_port = '443';
  });

  it("can be a check that cannot be made, or a controller's own setting", async () => {
    const keyed = { controller: 'keyed', site_id: 'Default' };
    await accept(keyed);
    expect(await ports(keyed)).toMatchObject({ unchecked: [], accepted: 1 });
    await accept({ check: 'backups-off', controller: 'hosted', site_id: 'Gym' });
    const backups = { checks: ['backups-off'], controller: 'hosted', site_id: 'Bakery' };
    expect(await call('security_review', backups)).toMatchObject({ count: 0, accepted: 1 });
  });

  it.each([
    [{ check: 'exposed-prot' }, 'not_found', /Did you mean exposed-port/],
    [{ subject: 'Recoder' }, 'not_found', /Did you mean Recorder/],
    [{ check: 'upnp' }, 'not_found', /reported now/],
    [{ until: '400d' }, 'invalid_input', /90d/],
  ])('is refused for %o', async (input, code, hint) => {
    await expect(accept(input)).rejects.toMatchObject({ code, hint: expect.stringMatching(hint) });
  });

  it("keeps to a token's labels", async () => {
    const gym = asGymToken();
    const at = (site_id) => ({ controller: 'hosted', site_id });
    await accept(at('Bakery'));
    await accept({ ...at('Gym'), check: 'backups-off' });
    await accept(at('Gym'), gym);
    await expect(accept(at('Bakery'), gym)).rejects.toMatchObject({ code: 'not_found' });
    await expect(accept({ ...at('Gym'), check: 'backups-off' }, gym)).rejects.toMatchObject({
      code: 'forbidden',
    });
    expect((await gym('list_accepted_findings')).data).toMatchObject([
      { site: 'Gym', accepted_by: 'gym-token' },
    ]);
  });
});
