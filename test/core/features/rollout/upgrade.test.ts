import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Home, PROGRAM } from '../../../support/cli.ts';
import { query } from '../../audit/support.ts';
import { everyWay } from '../../products/network/classic/support.ts';
import {
  commanded,
  HELD,
  isUpgrade,
  lobbyAps,
  openFleet,
  release,
  shops,
  stepsIn,
  UPGRADE,
  upon,
} from './support.ts';

describe('fleet upgrade', () => {
  it('upgrades by every way in, each step audited under the rollout, and then has nothing to do', async () => {
    const { sim, home, call } = await openFleet(everyWay({ outdated: 2, restartMs: 10 }));
    const rollout = await home.ok(UPGRADE);
    expect(rollout).toMatchObject({
      state: 'completed',
      counts: { verified: 8, failed: 0, skipped: 0, untouched: 0 },
    });
    expect(commanded(sim)).toHaveLength(8);
    expect(sim.device('hosted', 'Lobby AP')).toMatchObject({
      state: 'ONLINE',
      firmware: '6.7.31.15618',
    });

    const { data } = await call('search_audit_log', {
      call_id: rollout.id.slice(0, 8),
      operation: 'upgrade_device',
      result: 'success',
    });
    expect(data.map((record) => [record.parent_id, record.call_id]).sort()).toEqual(
      rollout.data.map((step) => [rollout.id, step.call_id]).sort(),
    );
    expect(await home.run(UPGRADE)).toMatchObject({ code: 0, stdout: 'Nothing to change.\n' });
  });

  it('goes from the edge inward, and never upgrades a device under one that is upgrading', async () => {
    const contents = { devices: 12, outdated: 12, restartMs: 150 };
    const { sim, upgrade } = await openFleet([{ name: 'office', ...contents }]);
    const { devices } = sim.site('office');
    const [order, together] = [[], []];
    sim.transform((_, request) => {
      if (!isUpgrade(request)) return;
      order.push(devices.find(({ mac }) => mac === request.body.mac));
      together.push(devices.filter(({ state }) => state === 'UPDATING'));
    });
    expect((await upgrade({ include_gateways: true, at_once: 2 })).exit).toBe(0);

    expect(order.map(({ kind }) => kind).join(' ')).toMatch(/^(ap ){8}(switch ){3}gateway$/);
    expect(order.at(-2).name).toBe('Core switch');
    // The canary's first device goes alone.
    expect(together.slice(0, 2).map((group) => group.length)).toEqual([1, 1]);
    for (const group of together) {
      expect(group.length).toBeLessThanOrEqual(2);
      expect(group.filter(({ uplink }) => group.some(({ id }) => id === uplink?.deviceId))).toEqual(
        [],
      );
    }
  });

  it('holds a switch back while someone else is upgrading what hangs from it', async () => {
    const { sim, upgrade } = await openFleet(shops(1, { outdated: ['Core switch'] }));
    sim.device('shop-1', 'Lobby AP').state = 'UPDATING';
    const rollout = await upgrade({ wait_timeout_seconds: 0.2 });
    expect(rollout.data[0]).toMatchObject({
      state: 'skipped',
      detail: expect.stringContaining('cut off Lobby AP'),
    });
    expect([rollout.exit, commanded(sim)]).toEqual([3, []]);
  });

  it('soaks each wave before it starts the next', async () => {
    const { sim, upgrade } = await openFleet(shops(6));
    const rollout = await upgrade({ soak_seconds: 0.4 });
    expect(rollout.data.map(({ wave }) => wave)).toEqual([1, 2, 2, 2, 2, 3]);
    const sent = sim.requests.filter(isUpgrade).map(({ receivedAt }) => receivedAt);
    expect(Math.min(sent[1] - sent[0], sent[5] - sent[4])).toBeGreaterThanOrEqual(400);
  });

  it('mutes a device and what hangs from it, only while it is upgrading', async () => {
    const { sim, home, call, upgrade, until } = await openFleet(
      shops(1, { outdated: ['Dock switch'], devices: 5, ...HELD }),
    );
    const running = upgrade();
    await until({ counts: { underway: 1 } });
    const muted = () => query(home, 'select device_name from mutes').map((row) => row.device_name);
    expect(muted().sort()).toEqual(['Dock switch', 'Office AP']);
    const behind = sim.device('shop-1', 'Office AP');
    behind.state = 'OFFLINE';
    expect((await call('fleet_health')).data).toMatchObject([{ health: 'degraded', muted: true }]);
    behind.state = 'ONLINE';
    release(sim);
    expect([(await running).exit, muted()]).toEqual([0, []]);
  });

  it('skips a device that has gone offline, or is offered another version, and exits 3', async () => {
    const { sim, upgrade } = await openFleet(shops(4));
    upon(sim, isUpgrade, () => {
      sim.device('shop-2', 'Lobby AP').state = 'OFFLINE';
      sim.device('shop-3', 'Lobby AP').upgradeTo = '6.8.0.1';
    });
    const rollout = await upgrade();
    expect(stepsIn(rollout, 'skipped').map(({ detail }) => detail)).toEqual([
      'It is offline.',
      'It is now offered 6.8.0.1, not 6.7.31.15618.',
    ]);
    expect([rollout.state, rollout.exit, commanded(sim)]).toEqual(['completed', 3, lobbyAps(1, 4)]);
  });

  it('exits 3 when a console could not be planned for', async () => {
    const { upgrade } = await openFleet([...shops(1), { name: 'dead', dead: true }]);
    expect(await upgrade()).toMatchObject({ exit: 3, counts: { verified: 1, unreached: 1 } });
  });

  it('runs under --demo', async () => {
    const line = 'fleet upgrade -c alder-law -c hosted --all-sites --soak 1s --confirm --demo';
    const { code, stderr } = await new Home().run(line);
    expect([code, stderr]).toEqual([
      0,
      expect.stringContaining('is completed: 6 verified, 0 failed'),
    ]);
  });
});

describe('it halts, and leaves the rest untouched,', () => {
  it.each([
    ['never comes back', 'never-returns', /Gave up after 1s\. It is offline/],
    ['comes back without the firmware that it accepted', 'not-installed', /came back on 6\.6\.55/],
    ['accepts the upgrade and does nothing', 'ignored', /Gave up after 1s\. It has not begun/],
  ])('when a device %s', async (_, upgradeFault, why) => {
    const { sim, home } = await openFleet(shops(3, { outdated: ['Lobby AP', 'Core switch'] }));
    sim.device('shop-1', 'Lobby AP').upgradeFault = upgradeFault;
    const { code, body } = await home.json(`${UPGRADE} --wait-timeout 1s`);
    expect(body).toMatchObject({
      state: 'halted',
      counts: { verified: 0, failed: 1, untouched: 5 },
    });
    expect(body.detail).toMatch(why);
    expect([code, commanded(sim), query(home, 'select * from mutes')]).toEqual([
      1,
      lobbyAps(1),
      [],
    ]);
  });

  it.each([
    ['loses a device', (site) => (site.devices[3].state = 'OFFLINE'), {}],
    ['loses its uplink', (site) => (site.uplinks[0].up = false), {}],
    ['falls to its backup uplink', (site) => (site.uplinks[0].up = false), { wan: 'dual' }],
    [
      'was degraded, and loses more',
      (site) => (site.devices[3].state = 'OFFLINE'),
      { devices: 5, offline: 1 },
    ],
  ])('when the canary %s', async (_, degrade, contents) => {
    const { sim, upgrade, resume } = await openFleet(shops(3, contents));
    const site = sim.site('shop-1');
    const { uplinks, devices } = structuredClone(site);
    upon(sim, isUpgrade, () => degrade(site));
    const rollout = await upgrade();
    expect(rollout).toMatchObject({
      state: 'halted',
      exit: 1,
      counts: { verified: 1, degraded: 1, untouched: 2 },
    });
    expect(rollout.detail).toContain('shop-1/Default is less healthy than before');
    expect([(await resume(rollout)).state, commanded(sim)]).toEqual(['halted', lobbyAps(1)]);

    site.uplinks = uplinks;
    site.devices[3] = devices[3];
    expect([(await resume(rollout)).exit, commanded(sim)]).toEqual([0, lobbyAps(1, 2, 3)]);
  });

  it('when the canary degrades only during a later wave', async () => {
    const { sim, upgrade } = await openFleet(shops(6));
    const inSecondWave = (request) => isUpgrade(request) && request.target === 'shop-2';
    upon(sim, inSecondWave, () => (sim.device('shop-1', 'Lobby AP').state = 'OFFLINE'));
    expect(await upgrade()).toMatchObject({
      state: 'halted',
      counts: { verified: 5, untouched: 1 },
    });
  });

  it('when a controller vanishes in mid-wave, and later reads what became of its step', async () => {
    const { sim, home, upgrade } = await openFleet(shops(7));
    const atThird = (request) => isUpgrade(request) && request.target === 'shop-3';
    upon(sim, atThird, () => void sim.kill('shop-3'));
    const rollout = await upgrade({ wait_timeout_seconds: 2 });
    expect(rollout).toMatchObject({
      state: 'halted',
      exit: 1,
      counts: { verified: 4, untouched: 2 },
    });
    expect(stepsIn(rollout, 'failed')).toMatchObject([{ controller: 'shop-3' }]);

    await sim.revive('shop-3');
    await home.ok(`rollout resume ${rollout.id} --confirm`);
    expect(commanded(sim)).toEqual(lobbyAps(1, 2, 3, 4, 5, 6, 7));
  });

  it('but not for a fault that was there before', async () => {
    const { upgrade } = await openFleet(shops(2, { offline: ['Dock switch'], wan: 'backup' }));
    expect(await upgrade()).toMatchObject({ exit: 0, counts: { verified: 2, degraded: 0 } });
  });

  it('only past --max-failures, which a resume can raise', async () => {
    const { sim, upgrade, resume } = await openFleet(shops(4));
    for (const name of ['shop-1', 'shop-2'])
      sim.device(name, 'Lobby AP').upgradeFault = 'not-installed';
    const rollout = await upgrade({ max_failures: 1, max_wave: 1 });
    expect(rollout).toMatchObject({ state: 'halted', counts: { failed: 2, untouched: 2 } });
    expect(await resume(rollout, { max_failures: 2 })).toMatchObject({
      state: 'completed',
      exit: 1,
      counts: { verified: 2, failed: 2 },
    });
    expect(commanded(sim)).toEqual(lobbyAps(1, 2, 3, 4));
  });
});

describe('--backup', () => {
  it('saves each console that will change, when its turn comes', async () => {
    const { sim, home, upgrade } = await openFleet(
      everyWay({ outdated: 1, restartMs: 10 }, [{ name: 'current' }]),
    );
    const backup = join(home.directory, 'backups');
    const saved = () =>
      JSON.parse(readFileSync(join(backup, 'manifest.json'))).backups.map(
        ({ controller }) => controller,
      );
    const atEachUpgrade = [];
    sim.transform((_, request) => void (isUpgrade(request) && atEachUpgrade.push(saved().sort())));
    expect(await upgrade({ backup })).toMatchObject({
      exit: 0,
      backup_manifest: join(backup, 'manifest.json'),
    });
    const all = ['cloud', 'hosted', 'keyed', 'login'];
    expect(atEachUpgrade).toEqual([['cloud'], all, all, all]);
  });
});

// A limit on the size of files fails writes as a full disk does, and needs no mount.
describe('a full disk', () => {
  it('under the backups halts it before the site that has no backup', async () => {
    const { sim, home, call } = await openFleet(shops(2));
    sim.console('shop-2').backupBytes = 40_000_000;
    const line = [PROGRAM, ...`${UPGRADE} --backup backups`.split(' ')];
    const { code, stderr } = await home.spawn('prlimit', [
      '--fsize=8000000',
      process.execPath,
      ...line,
    ]).done;
    expect([code, stderr]).toEqual([
      1,
      expect.stringContaining('Nothing was upgraded here, because its backup failed'),
    ]);
    expect([commanded(sim), (await call('rollout_status')).state]).toEqual([lobbyAps(1), 'halted']);
  });

  it('under the store stops the rollout, which sends nothing that it cannot record', async () => {
    const { sim, home, call, until, resume } = await openFleet(shops(3, HELD), {
      UNIFI_ROLLOUT_LEASE: '1s',
    });
    const running = home.start(UPGRADE);
    await expect.poll(() => commanded(sim), { timeout: 60_000 }).toHaveLength(1);
    await home.spawn('prlimit', ['--fsize=1', '--pid', String(running.child.pid)]).done;
    release(sim);
    const { code, stderr } = await running.done;
    expect([code, stderr]).toEqual([
      1,
      expect.stringMatching(/Rollout \w+ stopped.*rollout\s+resume/s),
    ]);
    expect(commanded(sim)).toEqual(lobbyAps(1));

    expect((await resume(await until({ state: 'interrupted' }))).exit).toBe(0);
    expect(commanded(sim)).toEqual(lobbyAps(1, 2, 3));
    expect((await call('verify_audit_chain')).ok).toBe(true);
  });
});
