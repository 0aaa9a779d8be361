import { describe, expect, it } from 'vitest';
import { adminsOf } from '../../../../src/simulator/console/classic/admins.ts';
import {
  dnsPoliciesOf,
  networksOf,
  wifiOf,
} from '../../../../src/simulator/state/configuration.ts';
import { openCaller } from '../../../support/in-process.ts';
import { connectStdio } from '../../../support/mcp.ts';
import { query } from '../../audit/support.ts';
import { storedRecords } from '../../audit/support.ts';
import { everyWay } from '../../products/network/classic/support.ts';
import {
  EVERYWHERE,
  failure,
  HELD,
  isUpdate,
  openFleet,
  PASSPHRASE,
  passphrasesOf,
  release,
  shops,
  sitesOf,
  staffOf,
  stepsIn,
  upon,
} from './support.ts';

const HIDE = { ...EVERYWHERE, broadcast_id: 'Staff', hidden: true };
const hiddenAt = (sim) => sitesOf(sim).map((site) => staffOf(site).hideName);
const isWrite = ({ method, path }) => method !== 'GET' && !path.endsWith('/login');

async function callerWith({ home, apply }, token) {
  const env = { UNIFI_TOKEN: (await apply('create_api_token', { name: 'ops', ...token })).token };
  return openCaller(home, { env });
}

describe('a write with a selection', () => {
  it('rolls out update_network by every way in, with a plan id on each step, and one undo', async () => {
    const { sim, home, apply, call } = await openFleet(everyWay());
    const vlans = () =>
      sitesOf(sim).map((site) => networksOf(site).find(({ name }) => name === 'Guest').vlanId);
    const before = vlans();
    const input = { ...EVERYWHERE, network_id: 'Guest', vlan: 77, soak_seconds: 0.01 };
    const rollout = await apply('update_network', input);
    expect(rollout).toMatchObject({
      exit: 0,
      state: 'completed',
      waves: 2,
      counts: { verified: 4 },
    });
    expect(vlans()).toEqual([77, 77, 77, 77]);

    const attempts = storedRecords(home).filter(
      ({ parent_id, result }) => parent_id === rollout.id && result === 'attempt',
    );
    expect(attempts.map(({ details }) => details.plan_id).sort()).toEqual(
      rollout.data.map(({ plan_id }) => plan_id).sort(),
    );
    expect(await apply('update_network', input)).toMatchObject({ exit: 0, changed: false });

    const { result, exit } = await apply('undo', { max_wave: 1 });
    expect([exit, result]).toMatchObject([0, { undoes: rollout.id, soak_seconds: 0.01, waves: 4 }]);
    expect(vlans()).toEqual(before);
    expect((await call('list_changes')).data).toContainEqual(
      expect.objectContaining({ call_id: rollout.id, state: 'undone' }),
    );
  });

  it('prints a grouped plan, with the odd, the right, the skipped and the missed apart', async () => {
    const { sim, home } = await openFleet([...shops(6), { name: 'dead', dead: true }]);
    const [odd, right, lacking] = sitesOf(sim).map(staffOf);
    odd.enabled = false;
    right.hideName = true;
    lacking.name = 'Crew';
    const line = 'wifi update Staff --hidden --enabled --all-controllers --soak 0';
    expect((await home.run(`${line} --dry-run`)).stdout).toMatch(
      /^3 sites: Update .* Staff\n {4}~ hideName: false → true\n {4}shop-4\/Default, shop-5.*\n\n1 site: Update[^]*enabled: false → true[^]*shop-1\/Default\n\nAlready right: 1 site\n {4}shop-2[^]*Skipped\n.*No .* matches "Staff"\.\n +shop-3[^]*Not reached.*\n.*dead[^]*4 sites in 2 waves[^]*This changes 4 sites/,
    );
    const { code, stdout, stderr } = await home.run(`${line} --confirm`);
    expect([code, stdout + stderr]).toEqual([
      3,
      expect.stringContaining('is completed: 4 verified'),
    ]);
  });

  it('gives a warning once, though its count differs by site', async () => {
    const { call } = await openFleet([
      { name: 'big', clients: 40 },
      { name: 'small', clients: 12 },
    ]);
    const input = { ...EVERYWHERE, network_id: 'Office', dns: ['9.9.9.9'], dry_run: true };
    expect((await call('update_network', input)).warnings).toEqual([
      'This changes 2 sites.',
      expect.stringMatching(/^At big\/Default, small\/Default: \d+ to \d+ clients on Office/),
    ]);
  });

  it('prints a line for each site where many differ', async () => {
    const { home } = await openFleet(shops(7));
    const line = 'network update Guest --name ${controller} --all-controllers --dry-run';
    expect((await home.run(line)).stdout).toMatch(
      /^7 changes that differ by site\n( {4}(shop-\d)\/Default: Update .* Guest → \2\n){7}\n/,
    );
  });

  it('is one approval over MCP, and no step is asked about again', async () => {
    const { sim, home, call } = await openFleet(shops(3));
    const mcp = await connectStdio(home, { guarded: true });
    const input = { ...HIDE, exclude: ['shop-2'] };
    const { plan_id } = await mcp.ok('update_wifi_broadcast', { ...input, dry_run: true });
    const error = await mcp.fails('update_wifi_broadcast', { ...input, confirm: true, plan_id });
    expect([error.code, hiddenAt(sim)]).toEqual(['approval_required', [false, false, false]]);
    const { stdout, stderr } = await home.run(`approval approve ${error.approval_id} --confirm`);
    expect(stdout + stderr).toContain('is completed: 2 verified');
    expect([hiddenAt(sim), (await call('list_approvals')).count]).toEqual([[true, false, true], 0]);
  });

  it('exits 3 for a site that cannot take the change, and 0 for one that lacks the object', async () => {
    const { sim, apply } = await openFleet(shops(3));
    const [first, second] = sitesOf(sim);
    staffOf(first).name = 'Crew';
    expect((await apply('update_wifi_broadcast', HIDE)).exit).toBe(0);
    networksOf(second).find(({ name }) => name === 'Guest').name = 'Visitors';
    const rollout = await apply('update_wifi_broadcast', { ...HIDE, network: 'Guest' });
    expect(rollout).toMatchObject({ exit: 3, counts: { verified: 1, unreached: 1 } });
    expect(stepsIn(rollout, 'skipped').map(({ controller }) => controller)).toEqual([
      'shop-1',
      'shop-2',
    ]);
  });

  it('refuses to change what no site has, but deletes it twice without complaint', async () => {
    const { sim, apply } = await openFleet(shops(2));
    const error = await failure(apply('update_wifi_broadcast', { ...HIDE, broadcast_id: 'Staf' }));
    expect([error.code, error.hint]).toEqual(['not_found', expect.stringContaining('Staff')]);
    const removal = { ...EVERYWHERE, policy_id: dnsPoliciesOf(sitesOf(sim)[0])[0].domain };
    expect((await apply('delete_dns_policy', removal)).counts.verified).toBe(2);
    expect(await apply('delete_dns_policy', removal)).toMatchObject({
      exit: 0,
      changed: false,
      warnings: [expect.stringContaining('shop-1/Default, shop-2/Default: Skipped')],
    });
  });

  it('is a rollout even if one site matches, and needs an admin only for several', async () => {
    const fleet = await openFleet(shops(3));
    const { call } = await callerWith(fleet, { role: 'operator' });
    const input = { ...HIDE, confirm: true };
    expect((await failure(call('update_wifi_broadcast', input))).code).toBe('forbidden');
    expect(
      await call('update_wifi_broadcast', { ...input, exclude: ['shop-1', 'shop-2'] }),
    ).toMatchObject({
      state: 'completed',
    });
    expect(hiddenAt(fleet.sim)).toEqual([false, false, true]);
  });

  it('is refused to a token that is denied rollouts', async () => {
    const fleet = await openFleet(shops(2));
    const { call } = await callerWith(fleet, { role: 'admin', deny_modules: ['rollout'] });
    const error = await failure(call('update_wifi_broadcast', { ...HIDE, confirm: true }));
    expect([error.code, hiddenAt(fleet.sim)]).toEqual(['forbidden', [false, false]]);
  });

  it('halts once its caller is only an operator, who could make any one of its steps', async () => {
    const fleet = await openFleet(shops(2));
    const { call } = await callerWith(fleet, { role: 'admin' });
    const running = call('update_wifi_broadcast', { ...HIDE, soak_seconds: 1, confirm: true });
    await fleet.until({ counts: { verified: 1 } });
    await fleet.apply('update_api_token_role', { name: 'ops', role: 'operator' });
    expect([(await running).state, hiddenAt(fleet.sim)]).toEqual(['halted', [true, false]]);
  });

  it('skips a site whose field was changed after the plan, but not for another field', async () => {
    const { sim, apply } = await openFleet(shops(3));
    const [, second, third] = sitesOf(sim).map((site) =>
      networksOf(site).find(({ name }) => name === 'Guest'),
    );
    upon(sim, isUpdate, () => {
      second.vlanId = 55;
      third.enabled = false;
    });
    const rollout = await apply('update_network', { ...EVERYWHERE, network_id: 'Guest', vlan: 77 });
    expect([rollout.exit, stepsIn(rollout, 'skipped')]).toMatchObject([
      3,
      [{ controller: 'shop-2' }],
    ]);
    const now = sitesOf(sim).map((site) => networksOf(site).find(({ name }) => name === 'Guest'));
    expect(now).toMatchObject([{ vlanId: 77 }, { vlanId: 55 }, { vlanId: 77, enabled: false }]);
  });

  it('offboards an admin, skips where they are not, and fails where it cannot tell', async () => {
    const hosted = {
      name: 'hosted',
      kind: 'self-hosted',
      sites: [{ name: 'Gym' }, { name: 'School' }],
    };
    const { apply } = await openFleet([hosted, { name: 'dead', dead: true }]);
    const email = 'leaver@example.com';
    await apply('invite_admin', { controller: 'hosted', site_id: 'Gym', email, role: 'readonly' });
    expect(await apply('remove_admin', { ...EVERYWHERE, email })).toMatchObject({
      exit: 3,
      on_failure: 'halt',
      counts: { verified: 1, skipped: 2, unreached: 1 },
    });
  });

  it('invites an admin once for each controller, and puts a removed one back at every site', async () => {
    const sites = [{ name: 'Gym' }, { name: 'School' }, { name: 'Bakery' }];
    const names = ['east', 'west'];
    const { sim, apply } = await openFleet(
      names.map((name) => ({ name, kind: 'self-hosted', sites })),
    );
    const email = 'leaver@example.com';
    const sitesHeld = () =>
      names.map(
        (name) => adminsOf(sim.console(name)).find((one) => one.email === email)?.roles.length,
      );
    const invitations = () =>
      sim.requests.filter(({ body }) => body?.cmd === 'invite-admin').length;
    const whole = { exit: 0, counts: { verified: 6 } };

    expect(await apply('invite_admin', { ...EVERYWHERE, email })).toMatchObject(whole);
    expect([sitesHeld(), invitations()]).toEqual([[3, 3], 2]);
    expect(await apply('remove_admin', { ...EVERYWHERE, email })).toMatchObject(whole);
    expect(sitesHeld()).toEqual([undefined, undefined]);
    expect(await apply('undo', {})).toMatchObject({ exit: 0 });
    expect([sitesHeld(), invitations()]).toEqual([[3, 3], 4]);
  });

  it('is no change for undo if it sent nothing', async () => {
    const { sim, apply } = await openFleet(shops(2));
    await apply('update_wifi_broadcast', {
      controller: 'shop-2',
      broadcast_id: 'Guest',
      enabled: false,
    });
    sim.failNext({ method: 'PUT' }, { status: 400 });
    expect((await apply('update_wifi_broadcast', HIDE)).state).toBe('halted');
    expect((await apply('undo', {})).summary).toContain('Guest');
  });

  it('keeps a secret out of its record, and takes no variable in one', async () => {
    const { sim, home, apply } = await openFleet(shops(2));
    const [first, second] = ['${site} horse battery', '${labels.x} staple horse'];
    const staff = { ...EVERYWHERE, broadcast_id: 'Staff' };
    const results = [await apply('update_wifi_broadcast', { ...staff, passphrase: first })];
    expect(passphrasesOf(sim)).toEqual([first, first]);
    const input = { securityConfiguration: { passphrase: second } };
    results.push(await apply('update_wifi_broadcast', { ...staff, input }));
    expect(passphrasesOf(sim)).toEqual([second, second]);
    expect(JSON.stringify([results, storedRecords(home)])).not.toContain('horse');
  });
});

describe('values that differ by site', () => {
  const labelled = (...labels) =>
    shops(labels.length).map((shop, index) => ({ ...shop, labels: labels[index] }));

  it('come from the site, its controller and its labels, whose text is only text', async () => {
    const { sim, apply } = await openFleet(
      labelled({ n: '41', town: '${site}' }, { n: '42', town: '","x' }),
    );
    const name = '${controller} ${site} ${labels.town} $${n}';
    await apply('update_network', {
      ...EVERYWHERE,
      network_id: 'Guest',
      name,
      vlan: '${labels.n}',
    });
    expect(
      sitesOf(sim).map((site) => networksOf(site).find(({ vlanId }) => vlanId > 40)),
    ).toMatchObject([
      { name: 'shop-1 Default ${site} ${n}', vlanId: 41 },
      { name: 'shop-2 Default ","x ${n}', vlanId: 42 },
    ]);
  });

  it.each([
    [
      'a label that one site lacks',
      { name: '${labels.town}' },
      /shop-2\/Default has no label "town"/,
    ],
    [
      'a label that every object inherits',
      { name: '${labels.constructor}' },
      /no label "constructor"/,
    ],
    ['an unknown variable', { name: '${town}' }, /not a variable/],
    ['an unclosed one', { name: '${site' }, /not a variable/],
    [
      'a label that would remove a field',
      { set: { name: '${labels.odd}' } },
      /not take as plain text/,
    ],
  ])('stop the plan for %s', async (_, change, words) => {
    const { sim, apply } = await openFleet(labelled({ town: 'Leeds', odd: 'a' }, { odd: 'null' }));
    const error = await failure(
      apply('update_network', { ...EVERYWHERE, network_id: 'Guest', ...change }),
    );
    expect([error.message, sim.requests.filter(isWrite)]).toEqual([
      expect.stringMatching(words),
      [],
    ]);
  });
});

describe('a site that gets worse', () => {
  const breakOnUpdate = (sim) =>
    upon(sim, isUpdate, () => (sim.site('shop-1').uplinks[0].up = false));

  it('is put back before the halt, and a resume tries it again', async () => {
    const { sim, apply, resume } = await openFleet(shops(3));
    breakOnUpdate(sim);
    const rollout = await apply('update_wifi_broadcast', HIDE);
    expect(rollout).toMatchObject({
      exit: 1,
      state: 'halted',
      counts: { reverted: 1, untouched: 2 },
    });
    expect([rollout.detail, hiddenAt(sim)]).toEqual([
      expect.stringContaining('was put back'),
      [false, false, false],
    ]);
    expect([(await resume(rollout)).state, hiddenAt(sim)]).toEqual([
      'halted',
      [false, false, false],
    ]);
    sim.site('shop-1').uplinks[0].up = true;
    expect([(await resume(rollout)).exit, hiddenAt(sim)]).toEqual([0, [true, true, true]]);
  });

  it('is left behind by a resume that allows the failure', async () => {
    const { sim, apply, resume } = await openFleet(shops(2));
    breakOnUpdate(sim);
    const rollout = await apply('update_wifi_broadcast', HIDE);
    sim.site('shop-1').uplinks[0].up = true;
    expect([(await resume(rollout, { max_failures: 1 })).state, hiddenAt(sim)]).toEqual([
      'completed',
      [false, true],
    ]);
  });

  it.each([
    ['--on-failure halt', { hidden: true, on_failure: 'halt' }, 0],
    ['a new passphrase', { passphrase: PASSPHRASE }, 0],
    [
      'a new passphrase with --on-failure revert',
      { passphrase: PASSPHRASE, on_failure: 'revert' },
      1,
    ],
  ])('after %s', async (_, change, reverted) => {
    const { sim, apply } = await openFleet(shops(2));
    const state = () => [hiddenAt(sim)[0], passphrasesOf(sim)[0]].join();
    const before = state();
    breakOnUpdate(sim);
    const rollout = await apply('update_wifi_broadcast', {
      ...EVERYWHERE,
      broadcast_id: 'Staff',
      ...change,
    });
    expect(rollout).toMatchObject({ state: 'halted', counts: { reverted, degraded: 1 } });
    expect(state() === before).toBe(reverted === 1);
  });

  it('keeps a RADIUS user deleted, by its command or by a file', async () => {
    const { call, apply } = await openFleet(shops(1));
    await apply('create_radius_user', { name: 'leaver', password: PASSPHRASE });
    const documents = { 'a.yaml': 'select: all\nradius_users: {leaver: {absent: true}}' };
    for (const [tool, input] of [
      ['delete_radius_user', { ...EVERYWHERE, radius_user_id: 'leaver' }],
      ['apply_config', { documents }],
    ]) {
      expect((await call(tool, { ...input, dry_run: true })).summary).toMatch(/first failure\.$/);
    }
  });

  it('keeps a client blocked', async () => {
    const { sim, call } = await openFleet(shops(1));
    const client_id = sim.site('shop-1').clients[0].mac;
    const plan = (tool, input) => call(tool, { ...EVERYWHERE, ...input, dry_run: true });
    expect((await plan('block_client', { client_id })).summary).not.toContain('put back');
    expect((await plan('update_wifi_broadcast', HIDE)).summary).toContain('put back');
  });

  it.each(['revert', 'halt'])(
    'and cannot be reached is named, with what to restore (%s)',
    async (on_failure) => {
      const { sim, apply, until } = await openFleet(shops(2));
      const input = { ...EVERYWHERE, network_id: 'Guest', vlan: 77, soak_seconds: 0.5, on_failure };
      const { vlanId } = networksOf(sim.site('shop-1')).find(({ name }) => name === 'Guest');
      const running = apply('update_network', input);
      await until({ counts: { verified: 1 } });
      await sim.kill('shop-1');
      const { state, detail } = await running;
      expect([state, detail]).toEqual([
        'halted',
        expect.stringMatching(/shop-1.*can no longer be reached/),
      ]);
      expect(detail).toContain(`by hand, set Guest's vlanId to ${vlanId}`);
    },
  );

  it.each([
    [
      'halts without a revert',
      12,
      { hidden: true },
      { state: 'halted', counts: { verified: 1, degraded: 1 } },
    ],
    ['is no failure with fewer than ten', 9, { hidden: true }, { exit: 0 }],
    ['is no failure if the plan said so', 12, { enabled: false }, { exit: 0 }],
  ])('by losing its clients %s', async (_, clients, change, ending) => {
    const { sim, apply } = await openFleet(shops(2, { clients }));
    upon(sim, isUpdate, () => sim.site('shop-1').clients.splice(2));
    const input = { ...EVERYWHERE, broadcast_id: 'Staff', ...change };
    expect(await apply('update_wifi_broadcast', input)).toMatchObject(ending);
  });
});

describe('undo', () => {
  it('brings back what was deleted, and spares what has changed since', async () => {
    const { sim, apply } = await openFleet(shops(3));
    const names = () =>
      sitesOf(sim).map((site) =>
        wifiOf(site)
          .map(({ name }) => name)
          .sort()
          .join(),
      );
    const before = names();
    await apply('update_network', { ...EVERYWHERE, network_id: 'Guest', vlan: 77 });
    await apply('delete_wifi_broadcast', { ...EVERYWHERE, broadcast_id: 'Staff' });
    expect([(await apply('undo', {})).exit, names()]).toEqual([0, before]);

    const guests = () =>
      sitesOf(sim).map((site) => networksOf(site).find(({ name }) => name === 'Guest'));
    guests()[1].vlanId = 55;
    const { exit, result } = await apply('undo', {});
    expect([exit, stepsIn(result, 'skipped')]).toMatchObject([3, [{ controller: 'shop-2' }]]);
    expect(guests().map(({ vlanId }) => vlanId === 77 || vlanId === 55)).toEqual([
      false,
      true,
      false,
    ]);
  });

  it('says that restarts cannot be taken back', async () => {
    const { apply } = await openFleet(shops(2));
    await apply('restart_device', { ...EVERYWHERE, device_id: 'Lobby AP' });
    expect((await failure(apply('undo', {}))).message).toContain('cannot be undone');
  });
});

describe('a restart', () => {
  const isRestart = ({ body }) => body?.action === 'RESTART';

  it.each([
    ['restart_device', { device_id: 'Dock switch' }, ['Dock switch', 'Office AP']],
    ['power_cycle_port', { device_id: 'Lobby AP' }, ['Lobby AP']],
    ['upgrade_device', { device_id: 'Lobby AP' }, ['Lobby AP']],
  ])('by %s mutes what goes down, until it is back', async (tool, input, names) => {
    const { sim, home, apply, until } = await openFleet(shops(1, { devices: 5, ...HELD }));
    const muted = () => query(home, 'select device_name from mutes').map((row) => row.device_name);
    const running = apply(tool, { ...EVERYWHERE, ...input });
    await until({ counts: { underway: 1 } });
    expect(muted().sort()).toEqual(names);
    const [{ expires_at }] = query(home, 'select expires_at from mutes');
    expect(expires_at).toBeGreaterThan(Date.now() + 14 * 60_000);
    await expect.poll(() => sim.device('shop-1', names[0]).state).not.toBe('ONLINE');
    release(sim);
    expect([(await running).exit, muted()]).toEqual([0, []]);
  });

  it('is one change in the plan, though its MAC differs by site', async () => {
    const { call } = await openFleet(shops(2, { kind: 'self-hosted', auth: 'login' }));
    const input = { ...EVERYWHERE, device_id: 'Lobby AP', dry_run: true };
    expect((await call('restart_device', input)).groups).toMatchObject([
      { count: 2, payloads: [{ body: { cmd: 'restart', mac: '<id>' } }] },
    ]);
  });

  it('whose reply was lost is never sent again', async () => {
    const { sim, apply, resume } = await openFleet(shops(3));
    sim.failNext({ method: 'POST' }, { drop: 'after' });
    const rollout = await apply('restart_device', { ...EVERYWHERE, device_id: 'Lobby AP' });
    expect(rollout).toMatchObject({
      state: 'halted',
      detail: expect.stringContaining('not sent again'),
    });
    expect(await resume(rollout)).toMatchObject({ exit: 3, counts: { verified: 2, skipped: 1 } });
    expect(
      sim.requests
        .filter(isRestart)
        .map(({ target }) => target)
        .sort(),
    ).toEqual(['shop-1', 'shop-2', 'shop-3']);
  });

  it('takes several devices, from the edge inward, or none if one is not there', async () => {
    const { sim, home } = await openFleet(shops(1));
    const line = 'device restart "Core switch" "Lobby AP" "Lobby AP" -c shop-1 --confirm';
    expect((await home.fails(`${line} Nowhere`)).message).toContain('None was restarted');
    expect(sim.requests.filter(isRestart)).toEqual([]);
    expect(await home.ok(`${line} --wait`)).toMatchObject({
      devices: [{ name: 'Lobby AP' }, { name: 'Core switch' }],
      verification: { status: 'verified' },
    });
    expect(sim.requests.filter(isRestart)).toHaveLength(2);
  });
});

describe('a raw request', () => {
  const HOSTED = [
    { name: 'hosted', kind: 'self-hosted', sites: [{ name: 'Gym' }, { name: 'School' }] },
    ...shops(1),
  ];

  it('goes to each selected site, with {site} as each API spells it', async () => {
    const { sim, call, apply } = await openFleet(HOSTED);
    const read = await call('api_get', {
      path: 'api/s/{site}/stat/sysinfo',
      all_controllers: true,
    });
    expect(read.data.map(({ site }) => site).sort()).toEqual(['Default', 'Gym', 'School']);
    const official = { path: 'integration/v1/sites/{site}/networks', controller: 'shop-1' };
    expect((await call('api_get', official)).data).toHaveLength(
      networksOf(sim.site('shop-1')).length,
    );

    const body = { name: '${site} printers', group_type: 'port-group', group_members: ['631'] };
    const input = {
      ...EVERYWHERE,
      path: 'api/s/{site}/rest/firewallgroup',
      body,
      exclude: ['shop-1'],
    };
    expect((await apply('api_post', input)).counts.verified).toBe(2);
    expect(
      sim.requests.filter(isWrite).map((one) => [one.path.split('/')[3], one.body.name]),
    ).toEqual(
      sim.console('hosted').sites.map(({ shortName, name }) => [shortName, `${name} printers`]),
    );
  });

  it('shows its query and redacted body in the plan, apart where they differ', async () => {
    const zones = ['a', 'a', 'b'];
    const { home, call } = await openFleet(
      shops(3).map((shop, at) => ({ ...shop, labels: { zone: zones[at] } })),
    );
    const path = 'api/s/{site}/rest/setting/ntp';
    const body = { server: '${labels.zone}.example', x_password: 'hunter2hunter2' };
    const input = { ...EVERYWHERE, path, body, params: { force: '1' }, dry_run: true };
    const plan = await call('api_put', input);
    expect(plan.groups[0].payloads).toMatchObject([{ query: 'force=1' }]);
    expect(plan.changes[0].request.body.server).toBe('a.example');
    const { stdout, stderr } = await home.run(
      `api put ${path} --body @${home.file('body.json', JSON.stringify(body))} --all-controllers --dry-run`,
    );
    expect(stdout, stderr).toMatch(
      /^2 sites: .*\n {4}\{"server":"a.example".*\n.*\n\n1 site: .*\n {4}\{"server":"b.example"/,
    );
    expect(stdout + JSON.stringify(plan)).not.toContain('hunter2');
  });

  it.each([
    ['api_post', { ...EVERYWHERE, path: 'api/s/default/cmd/devmgr' }],
    ['api_get', { controller: 'hosted', site_id: 'Gym', path: 'api/s/default/stat/health' }],
  ])('%s is refused where the sites would be ignored', async (tool, input) => {
    const { call } = await openFleet(HOSTED);
    expect((await failure(call(tool, input))).message).toContain('{site}');
  });

  it("cannot reach another customer's site on the same console", async () => {
    const fleet = await openFleet(HOSTED);
    await fleet.apply('label_site', {
      controller: 'hosted',
      site_id: 'Gym',
      labels: { customer: 'gym' },
    });
    const { call } = await callerWith(fleet, {
      role: 'admin',
      controller_labels: { customer: 'gym' },
    });
    const path = `api/s/${fleet.sim.site('hosted', 'School').shortName}/stat/device/{site}`;
    expect((await failure(call('api_get', { site_id: 'Gym', path }))).code).toBe('forbidden');
  });
});
