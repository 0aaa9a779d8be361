import { beforeEach, describe, expect, it } from 'vitest';
import { adminsOf } from '../../../../src/simulator/console/classic/admins.ts';
import { failureOf, startAccess, withDoors } from '../../products/access/support.ts';

const { sim, call, outcome, state, reset, asToken } = await startAccess({
  consoles: [
    withDoors('office', { labels: { region: 'south' } }),
    withDoors('depot'),
    { name: 'recorder', applications: ['access'] },
    {
      name: 'hosted',
      kind: 'self-hosted',
      labels: { region: 'west' },
      sites: [{ name: 'School' }, { name: 'Gym' }],
    },
  ],
});
beforeEach(reset);

const email = 'helpdesk@msp.example';
const WITH_DOORS = ['office', 'depot', 'recorder'];
const statuses = () => WITH_DOORS.map((name) => state(name).users[3].status);
const isAdminAt = (name) => adminsOf(sim.console(name)).some((admin) => admin.email === email);
const unreached = ({ data }) =>
  data
    .filter(({ state }) => state === 'skipped')
    .map(({ controller, detail }) => `${controller}: ${detail}`);

describe('deactivating a user across the fleet', () => {
  const everywhere = { user: email, all_controllers: true, confirm: true };

  it('is a rollout that needs no site, and is undone as one', async () => {
    state('depot').users[3].user_email = 'other@msp.example';
    const { result, exitCode } = await outcome('deactivate_access_user', everywhere);
    expect([result.state, result.waves, exitCode]).toEqual(['completed', 2, 0]);
    expect(statuses()).toEqual(['DEACTIVATED', 'ACTIVE', 'DEACTIVATED']);
    expect((await outcome('undo', { confirm: true })).exitCode).toBe(0);
    expect(statuses()).toEqual(['ACTIVE', 'ACTIVE', 'ACTIVE']);
  });

  it('is hidden, like a single change and their undos, from a token without Access', async () => {
    await call('deactivate_access_user', everywhere);
    await call('undo', { confirm: true });
    await call('deactivate_access_user', { controller: 'office', user: email, confirm: true });
    await call('undo', { confirm: true });
    const seenBy = async (terms) => {
      const token = await asToken({ role: 'viewer', ...terms });
      const rollouts = await token.call('list_rollouts', { limit: 2 });
      const changes = await token.call('list_changes', { limit: 2 });
      return [rollouts.count, changes.count];
    };
    expect(await seenBy({})).toEqual([0, 0]);
    expect(await seenBy({ allow_modules: ['*', 'access'] })).toEqual([2, 2]);
  });

  it('has no health to wait for, so it soaks only when told to', async () => {
    const paceOf = async (input) =>
      (await call('deactivate_access_user', { ...everywhere, dry_run: true, ...input })).summary;
    expect(await paceOf({})).toMatch(/soaked for 0 ?s/);
    expect(await paceOf({ soak_seconds: 45 })).toMatch(/soaked for 45 ?s/);
  });

  it('halts at a failure without letting anyone back in, and resumes', async () => {
    sim.failNext(
      { target: 'office', method: 'PUT' },
      { reply: { status: 200, body: { code: 'CODE_OPERATION_FORBIDDEN' } } },
    );
    const { result, exitCode } = await outcome('deactivate_access_user', {
      ...everywhere,
      max_wave: 1,
    });
    expect([result.state, exitCode]).toEqual(['halted', 1]);
    expect(statuses()).toEqual(['ACTIVE', 'DEACTIVATED', 'ACTIVE']);
    const { data: alerts } = await call('list_alerts');
    expect(alerts).toMatchObject([{ kind: 'rollout_halted', detail: 'A step at office failed.' }]);
    await call('resume_rollout', { rollout_id: result.id, confirm: true });
    expect(statuses()).toEqual(['DEACTIVATED', 'DEACTIVATED', 'DEACTIVATED']);
  });

  it('refuses an address that is nowhere, and a selection without Access', async () => {
    expect(
      (await failureOf(call('deactivate_access_user', { ...everywhere, user: 'x@msp.example' })))
        .code,
    ).toBe('not_found');
    const hosted = { ...everywhere, all_controllers: undefined, controllers: ['hosted'] };
    expect((await failureOf(call('deactivate_access_user', hosted))).message).toMatch(
      /no selected console/,
    );
  });
});

describe('fleet offboard', () => {
  const offboard = (input = {}) => outcome('fleet_offboard', { email, confirm: true, ...input });

  it('ends what it can, and names every place that is left', async () => {
    state('office').users.push({
      ...state('office').users[3],
      id: 'second',
      user_email: email.toUpperCase(),
    });
    const { result, exitCode } = await offboard();
    expect([result.counts.verified, exitCode]).toEqual([6, 3]);
    expect([...statuses(), state('office').users[4].status]).toEqual(Array(4).fill('DEACTIVATED'));
    expect(isAdminAt('hosted')).toBe(false);
    expect(unreached(result)).toEqual([
      expect.stringMatching(/^depot: .* is still an admin/),
      expect.stringMatching(/^office: .* is still an admin/),
      expect.stringMatching(/^recorder: .*admins were not checked/),
    ]);
    expect((await offboard()).exitCode).toBe(3);
  });

  it('exits 0 only where everything was checked and ended', async () => {
    const tom = { email: 'tom@office.example', controllers: ['office', 'depot', 'hosted'] };
    expect((await offboard(tom)).exitCode).toBe(0);
    expect(state('office').users[1].status).toBe('DEACTIVATED');
    expect(await offboard(tom)).toMatchObject({ exitCode: 0, result: { changed: false } });
    state('depot').missingScopes.push('view:user');
    const { result, exitCode } = await offboard(tom);
    expect([exitCode, result.errors]).toMatchObject([
      3,
      [{ controller: 'depot', code: 'forbidden' }],
    ]);
  });

  it('names a disabled controller that the selection would cover', async () => {
    const tom = { email: 'tom@office.example', exclude: ['recorder'] };
    const enable = (enabled) =>
      call('update_controller', { name: 'hosted', enabled, confirm: true });
    await enable(false);
    try {
      for (const selection of [{}, { labels: { region: 'west' } }, { site_id: 'Gym' }]) {
        const { result, exitCode } = await offboard({ ...tom, ...selection });
        expect(exitCode).toBe(3);
        expect(JSON.stringify(result)).toContain('controller update hosted --enabled');
      }
      expect(state('office').users[1].status).toBe('DEACTIVATED');
      expect((await offboard({ ...tom, labels: { region: 'south' } })).exitCode).toBe(0);
      expect((await offboard({ ...tom, exclude: ['recorder', 'hosted'] })).exitCode).toBe(0);
    } finally {
      await enable(true);
    }
  });

  it('names an active user who has only the name that they have elsewhere', async () => {
    const tom = { email: 'tom@office.example', controllers: ['office', 'depot'] };
    const namesake = { ...state('office').users[1], id: 'namesake', user_email: '' };
    state('depot').users.push(namesake);
    const { result, exitCode } = await offboard(tom);
    expect([exitCode, namesake.status]).toEqual([3, 'ACTIVE']);
    expect(unreached(result).join()).toContain('user deactivate namesake --controller depot');
    namesake.status = 'DEACTIVATED';
    expect((await offboard(tom)).exitCode).toBe(0);
  });

  it("finds a user by either of their record's addresses", async () => {
    const { id } = state('office').users[1];
    sim.transform(({ body }, { path }) => {
      if (path.endsWith('/users'))
        body.data.find((row) => row.id === id).email = 'tom@home.example';
    });
    const { exitCode } = await offboard({ email: 'tom@home.example', controllers: ['office'] });
    expect([exitCode, state('office').users[1].status]).toEqual([0, 'DEACTIVATED']);
  });

  describe('and visitor passes', () => {
    const tom = { email: 'tom@office.example', controllers: ['office'] };
    function addPass(id, fields) {
      const now = Math.floor(Date.now() / 1000);
      const pass = {
        id,
        first_name: 'Sam',
        last_name: 'Reed',
        email: '',
        visitor_company: '',
        visit_reason: 'Business',
        start_time: now - 60,
        end_time: now + 3600,
        pin: null,
        cancelled: false,
        resources: [],
        ...fields,
      };
      state('office').visitors.push(pass);
      return pass;
    }

    it('cancels those that are theirs and not over, and says what it never checks', async () => {
      const passes = [
        addPass('now', { email: tom.email.toUpperCase() }),
        addPass('later', { email: tom.email, start_time: 4e9, end_time: 4e9 + 60 }),
        addPass('over', { email: tom.email, start_time: 1e9, end_time: 1e9 + 60 }),
        addPass('other', { email: 'sam@office.example' }),
      ];
      for (const { result, exitCode } of [await offboard(tom), await offboard(tom)]) {
        expect(exitCode).toBe(0);
        expect(result.warnings.join()).toMatch(/Protect's users and the members of a cloud/);
      }
      expect(passes.map(({ cancelled }) => cancelled)).toEqual([true, true, false, false]);
      await call('undo', { confirm: true });
      expect(state('office').users[1].status).toBe('ACTIVE');
    });

    it('names one that has only their name', async () => {
      const { first_name, last_name } = state('office').users[1];
      const pass = addPass('nameless', { first_name, last_name });
      const { result, exitCode } = await offboard(tom);
      expect([exitCode, pass.cancelled]).toEqual([3, false]);
      expect(unreached(result).join()).toContain('access visitor cancel nameless');
    });

    it('still deactivates the user where they cannot be read', async () => {
      state('office').missingScopes.push('view:visitor');
      const { result, exitCode } = await offboard(tom);
      expect([exitCode, state('office').users[1].status]).toEqual([3, 'DEACTIVATED']);
      expect(unreached(result).join()).toContain('A visitor pass may be left');
    });
  });

  it('goes on past a console that fails', async () => {
    sim.failNext({ target: 'depot', method: 'PUT' }, { status: 400 });
    expect((await offboard()).exitCode).toBe(1);
    expect([...statuses(), isAdminAt('hosted')]).toEqual([
      'DEACTIVATED',
      'ACTIVE',
      'DEACTIVATED',
      false,
    ]);
  });

  it('goes on past a console that a halted rollout holds', async () => {
    sim.failNext({ target: 'depot', method: 'PUT' }, { status: 400 });
    const held = await call('deactivate_access_user', {
      user: email,
      controllers: ['depot'],
      confirm: true,
    });
    const { result, exitCode } = await offboard({ controllers: ['depot', 'hosted'] });
    expect([exitCode, isAdminAt('hosted')]).toEqual([3, false]);
    expect(unreached(result).join()).toContain(`depot is held by rollout ${held.id.slice(0, 8)}`);
    await call('abort_rollout', { rollout_id: held.id, confirm: true });
  });

  it('removes a super admin once, and only if every site was selected', async () => {
    adminsOf(sim.console('hosted'))[1].is_super = true;
    expect((await offboard({ site_id: 'Gym' })).result.errors[0].message).toMatch(
      /still a super admin/,
    );
    const { result, exitCode } = await offboard({ labels: { region: 'west' } });
    expect([result.counts.verified, exitCode, isAdminAt('hosted')]).toEqual([1, 0, false]);
    expect(statuses()).toEqual(['ACTIVE', 'ACTIVE', 'ACTIVE']);
  });

  it('is reversed at every site by one undo', async () => {
    const rolesNow = () =>
      adminsOf(sim.console('hosted'))
        .filter((admin) => admin.email === email)
        .map(({ roles }) => roles.map(({ site_id, role }) => `${site_id} ${role}`).sort());
    const before = rolesNow();
    expect(before[0]).toHaveLength(2);
    await offboard({ controllers: ['hosted'] });
    expect(rolesNow()).toEqual([]);
    expect((await outcome('undo', { confirm: true })).exitCode).toBe(0);
    expect(rolesNow()).toEqual(before);
  });

  it('says so when the address is nowhere', async () => {
    const { result } = await offboard({ email: 'helpdsek@msp.example', controllers: ['office'] });
    expect(result.warnings.join()).toMatch(/Check the spelling/);
  });

  it('gives a token no way into Access, and names what that leaves', async () => {
    const token = await asToken({});
    const { result, exitCode } = await token.outcome('fleet_offboard', {
      email: 'tom@office.example',
      controllers: ['office'],
      confirm: true,
    });
    expect([exitCode, result.errors]).toMatchObject([
      3,
      [{ controller: 'office', code: 'forbidden' }],
    ]);
    expect(sim.requestsTo('office/access')).toEqual([]);
  });
});
