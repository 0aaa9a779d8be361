// Changes to one object take turns. Each caller has its own runtime, as a process or replica has.
import { beforeAll, beforeEach, expect, it } from 'vitest';
import { storeService } from '../../../src/core/platform/store/service.ts';
import { networksOf, wifiOf } from '../../../src/simulator/state/configuration.ts';
import { startFleet } from '../../support/cli.ts';
import { openCaller } from '../../support/in-process.ts';
import { describeOnBoth } from '../platform/store/support.ts';
import { named, VERIFIED } from '../products/network/support.ts';

describeOnBoth('simultaneous changes', (newStore) => {
  let sim, home, callers;
  beforeAll(async () => {
    ({ sim, home } = await startFleet({ consoles: [{ name: 'office' }] }, newStore()));
    callers = [openCaller(home), openCaller(home)];
    // Two SQLite connections in one thread would block each other, as two processes do not.
    if (!home.env.UNIFI_DATABASE_URL)
      callers[1].runtime.provide(storeService, await callers[0].runtime.use(storeService));
    for (const { call } of callers) await call('list_networks');
    // Slow enough that both have planned before either has sent.
    sim.console('office').faults.latencyMs = 20;
  });
  beforeEach(() => sim.clearRequests());
  const staff = () => named(wifiOf(sim.site('office')), 'Staff');
  const atOnce = (tool, ...inputs) =>
    Promise.all(
      inputs.map((input, at) =>
        callers[at].call(tool, { ...input, confirm: true }).catch((error) => error),
      ),
    );
  const STAFF = { broadcast_id: 'Staff' };

  it('to different fields of one object both survive', async () => {
    const results = await atOnce(
      'update_wifi_broadcast',
      { ...STAFF, hidden: true },
      { ...STAFF, passphrase: 'correct horse' },
    );
    expect(results).toMatchObject([VERIFIED, VERIFIED]);
    expect(staff()).toMatchObject({
      hideName: true,
      securityConfiguration: { passphrase: 'correct horse' },
    });
  });

  it('by two processes both survive', async () => {
    const lines = ['--no-enabled', '--hidden'].map((flag) => `wifi update Guest ${flag} --confirm`);
    // Holds back the first change until the other process has read the object too.
    sim.failNext({ method: 'PUT' }, { latencyMs: 1500 });
    await Promise.all(lines.map((line) => home.ok(line)));
    expect(named(wifiOf(sim.site('office')), 'Guest')).toMatchObject({
      enabled: false,
      hideName: true,
    });
  });

  it('that create one name make one object', async () => {
    const tills = { name: 'Tills', vlan: 60 };
    const results = await atOnce('create_network', tills, tills);
    expect(results.filter(({ changed }) => changed === false)).toHaveLength(1);
    expect(networksOf(sim.site('office')).filter(({ name }) => name === 'Tills')).toHaveLength(1);
  });

  it('stop where a reviewed plan has been overtaken', async () => {
    const inputs = [];
    for (const input of [
      { ...STAFF, hidden: false },
      { ...STAFF, enabled: false },
    ]) {
      const { plan_id } = await callers[0].call('update_wifi_broadcast', {
        ...input,
        dry_run: true,
      });
      inputs.push({ ...input, plan_id });
    }
    const results = await atOnce('update_wifi_broadcast', ...inputs);
    expect(results.map(({ code }) => code).sort()).toEqual(['plan_changed', undefined]);
    expect(sim.requestsTo({ method: 'PUT' })).toHaveLength(1);
  });

  it('that both undo the latest change do not undo the one before it too', async () => {
    const results = await atOnce('undo', {}, {});
    expect(results.map(({ code }) => code).sort()).toEqual(['conflict', undefined]);
    expect(named(networksOf(sim.site('office')), 'Tills')).toBeDefined();
  });

  it('to different objects are planned once each', async () => {
    const inputs = ['Staff', 'Guest'].map((broadcast_id) => ({
      broadcast_id,
      hidden: !named(wifiOf(sim.site('office')), broadcast_id).hideName,
    }));
    await atOnce('update_wifi_broadcast', ...inputs);
    expect(sim.requests.filter(({ path }) => path.endsWith('/wifi/broadcasts'))).toHaveLength(2);
  });
});
