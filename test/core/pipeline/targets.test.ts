import { beforeAll, describe, expect, test } from 'vitest';
import { choose } from '../../../src/core/util/choose.ts';
import { startFleet } from '../../support/cli.ts';
import { openCaller } from '../../support/in-process.ts';

// Each site has its own number of devices, so a count tells which one answered.
const MIXED = {
  accounts: [
    {
      name: 'cloud',
      consoles: [
        { name: 'shop', displayName: 'Shop', devices: 2 },
        { name: 'inn', displayName: 'Inn', devices: 3 },
      ],
    },
  ],
  consoles: [
    { name: 'front-office', devices: 4 },
    {
      name: 'hosted',
      kind: 'self-hosted',
      sites: [
        { name: 'Head Office', devices: 5 },
        { name: 'Gym', devices: 6 },
      ],
    },
  ],
};

describe('a read', () => {
  let sim, home, call;
  beforeAll(async () => {
    ({ sim, home } = await startFleet(MIXED));
    ({ call } = openCaller(home));
    await call('list_sites', { all_controllers: true });
  });

  test.each([
    [{ controller: 'front-office' }, 4],
    [{ site_id: 'Front Office' }, 4],
    [{ controller: 'hosted' }, 5],
    [{ site_id: 'gym' }, 6],
    [{ site_id: 'Shop' }, 2],
    [{ console_id: 'Inn' }, 3],
    [{ controller: 'cloud/Inn' }, 3],
    [{ controller: 'hosted', all_sites: true }, 11],
    [{ all_controllers: true }, 20],
  ])('finds %j', async (aim, devices) => {
    expect((await call('list_devices', aim)).count).toBe(devices);
  });

  test('takes every id that a site listing gives', async () => {
    for (const site of (await call('list_sites', { all_controllers: true })).data) {
      const found = await call('list_devices', { controller: site.controller, site_id: site.id });
      expect(found.count).toBeGreaterThan(0);
    }
    const shortName = sim.site('hosted', 'Gym').shortName;
    expect((await call('list_devices', { site_id: shortName })).count).toBe(6);
  });

  test.each([[{}], [{ site_id: 'default' }], [{ controller: 'cloud' }]])(
    'lists the candidates for %j',
    (aim) =>
      expect(call('list_devices', aim)).rejects.toMatchObject({
        code: 'ambiguous',
        details: { candidates: expect.any(Array) },
      }),
  );

  test.each([
    [{ controller: 'hostd' }, 'hosted'],
    [{ site_id: 'Gim' }, 'Gym'],
    [{ controller: 'cloud', console_id: 'Shopp' }, 'Shop'],
  ])('suggests a name for %j', (aim, name) =>
    expect(call('list_devices', aim)).rejects.toMatchObject({
      code: 'not_found',
      hint: expect.stringContaining(name),
    }),
  );

  test('follows the flag, then the environment, then the selection, then the default', async () => {
    await home.ok('controller update front-office --make-default -y');
    expect((await home.ok('device list')).count).toBe(4);
    await home.ok('controller use hosted');
    expect((await home.ok('device list')).count).toBe(5);
    const env = { UNIFI_CONTROLLER: 'cloud/Shop' };
    expect((await home.ok('device list', { env })).count).toBe(2);
    expect((await home.ok('-c front-office device list', { env })).count).toBe(4);
  });
});

describe('a write', () => {
  const restart = { device_id: 'Gateway', dry_run: true };

  test('falls to no default controller or site, even as a preview', async () => {
    const { home } = await startFleet(MIXED);
    const { call } = openCaller(home);
    await call('update_controller', { name: 'front-office', make_default: true, confirm: true });
    await call('list_sites', { controller: 'front-office' });
    // The one stored site is named default, but so may be those that were never listed.
    for (const aim of [
      {},
      { controller: 'hosted' },
      { controller: 'cloud' },
      { site_id: 'default' },
    ]) {
      await expect(call('restart_device', { ...restart, ...aim })).rejects.toMatchObject({
        code: 'ambiguous',
      });
    }
    const preview = await call('restart_device', {
      ...restart,
      controller: 'hosted',
      site_id: 'Gym',
    });
    expect(preview.target).toMatchObject({ controller: 'hosted', site: 'Gym' });
  });

  test('follows `controller use` only with a person at the prompt', async () => {
    const { home } = await startFleet(MIXED);
    const selection = { get: async () => 'front-office' };
    const script = openCaller(home, { caller: { selection } });
    const person = openCaller(home, { caller: { selection, ask: async () => false } });
    await expect(script.call('restart_device', restart)).rejects.toMatchObject({
      code: 'ambiguous',
    });
    await expect(
      person.call('restart_device', { device_id: 'Gateway', confirm: true }),
    ).rejects.toMatchObject({ code: 'ambiguous' });
    expect((await person.call('restart_device', restart)).target.controller).toBe('front-office');
  });

  test('stops if the world changes while the person reads the plan', async () => {
    const { home } = await startFleet(MIXED);
    const other = openCaller(home);
    const ask = async () =>
      Boolean(
        await other.call('update_controller', {
          name: 'hosted',
          labels: { a: 'theirs' },
          confirm: true,
        }),
      );
    const { call } = openCaller(home, { caller: { ask } });
    await expect(
      call('update_controller', { name: 'hosted', labels: { a: 'ours' } }),
    ).rejects.toMatchObject({ code: 'plan_changed' });
    expect((await call('list_controllers')).data.at(-1).labels).toEqual({ a: 'theirs' });
  });
});

describe('a name for a row', () => {
  const rows = [
    { id: '1', name: 'Lobby AP', mac: '19:21:68:10:02:00', ip: '10.0.0.2' },
    { id: '2', name: '10.0.0.2', mac: 'aa:bb:cc:00:00:02', ip: '192.168.100.200' },
    { id: '3', name: 'Twin', mac: 'aa:bb:cc:00:00:03' },
    { id: '4', name: 'twin', mac: 'aa:bb:cc:00:00:04' },
  ];
  const find = (query) => choose(rows, query, { kind: 'device', mac: 'mac', ip: 'ip' }).id;

  test.each([
    ['lobby ap', '1'],
    ['10.0.0.2', '1'],
    ['192.168.100.200', '2'],
    ['AABB.CC00.0003', '3'],
    ['4', '4'],
  ])('%s is row %s', (query, id) => expect(find(query)).toBe(id));

  test('a tie is listed, never guessed', () => {
    expect(() => find('Twin')).toThrow(/00:03.*00:04/);
  });
});
