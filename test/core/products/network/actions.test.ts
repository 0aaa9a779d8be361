// Restarts, ports, adoption, guests and vouchers.
import { describe, expect, test } from 'vitest';
import { passOf, vouchersOf } from '../../../../src/simulator/state/hotspot.ts';
import { EVERY_WAY, refusal, startNetwork, VERIFIED } from './support.ts';

const { sim, home, on, writes } = await startNetwork({ offline: ['Warehouse AP'] }, [
  { name: 'closed', devices: 6 },
  { name: 'slow', restartMs: 3_600_000 },
  { name: 'campus', sites: [{ name: 'North', waiting: 1 }, { name: 'South' }] },
]);
const { site, preview, change, undo } = on();

// The probe remembers that this console's classic API is closed, though its faults are cleared.
sim.console('closed').faults.keyNotOnClassic = true;
await home.ok('device list -c closed');

const LOBBY = { device_id: 'Lobby AP' };
const warningsOf = async (tool, input, name = 'keyed') =>
  (await on(name).preview(tool, input)).warnings.join('\n');

describe('a restart', () => {
  test.each([...EVERY_WAY, 'closed'])(
    'is followed until the device is back, on %s',
    async (name) => {
      const device = sim.device(name, 'Lobby AP');
      const { startedAt } = device;
      expect(await on(name).change('restart_device', { ...LOBBY, wait: true })).toMatchObject(
        VERIFIED,
      );
      expect(device.state).toBe('ONLINE');
      expect(device.startedAt).toBeGreaterThan(startedAt);
      expect(writes()).toHaveLength(1);
    },
  );

  test('is only accepted without --wait, and fails if the wait runs out', async () => {
    const { change } = on('slow');
    expect((await change('restart_device', LOBBY)).verification.status).toBe('accepted');
    const input = { device_id: 'Dock switch', wait_timeout_seconds: 0.1 };
    expect((await change('restart_device', input)).verification).toEqual({
      status: 'mismatch',
      detail: 'Gave up after 0.1s. Dock switch is not back yet.',
    });
  });

  test('that the device ignores is not taken for done', async () => {
    sim.failNext({ method: 'POST' }, { reply: { status: 200 } });
    const input = { device_id: 'Office AP', wait_timeout_seconds: 0.1 };
    const { verification } = await change('restart_device', input);
    expect(verification.detail).toContain('has not been seen to restart');
  });

  test('is followed while the console itself is away', async () => {
    sim.transform((_, { method }) => {
      if (method === 'POST') sim.failNext({ target: 'keyed' }, { drop: true }, 3);
    });
    const result = await change('restart_device', { device_id: 'Gateway', wait: true });
    expect(result).toMatchObject(VERIFIED);
  });

  test('whose reply is lost is not sent twice', async () => {
    sim.failNext({ method: 'POST' }, { drop: 'after' });
    const retrying = on('slow', { env: { UNIFI_MAX_RETRIES: '3' } });
    await refusal(retrying.change('restart_device', { device_id: 'Core switch' }));
    expect(writes()).toHaveLength(1);
  });

  test.each(['keyed', 'hosted'])('of an offline device is refused, on %s', async (name) => {
    const error = await refusal(on(name).change('restart_device', { device_id: 'Warehouse AP' }));
    expect(error.message).toContain('is offline');
    expect(writes()).toEqual([]);
  });

  test.each([
    ['Gateway', 'keyed', /is the gateway/],
    ['Gateway', 'closed', /is the gateway/],
    ['Core switch', 'hosted', /These are cut off .*Lobby AP/],
    ['Core switch', 'closed', /Whatever is plugged into Core switch/],
    ['Lobby AP', 'keyed', /^$/],
  ])('of %s on %s warns %s', async (device_id, name, words) => {
    expect(await warningsOf('restart_device', { device_id }, name)).toMatch(words);
  });

  test("warns where the controller's machine is behind the device", async () => {
    const server = sim.client('hosted', 'Front till');
    server.ip = '127.0.0.1';
    const device_id = sim
      .site('hosted')
      .devices.find(({ id }) => id === server.uplink.deviceId).mac;
    expect(await warningsOf('restart_device', { device_id }, 'hosted')).toContain(
      "Front till has the controller's address",
    );
  });
});

describe('a power cycle', () => {
  const CORE = { device_id: 'Core switch' };

  test.each(EVERY_WAY)('names what is on the port, and cuts it, on %s', async (name) => {
    const till = sim.client(name, 'Front till');
    const { connectedAt, uplink } = till;
    const device_id = sim.site(name).devices.find(({ id }) => id === uplink.deviceId).name;
    const input = { device_id, port: uplink.port };
    expect(await warningsOf('power_cycle_port', input, name)).toContain('Front till');
    const { verification } = await on(name).change('power_cycle_port', { ...input, wait: true });
    expect(verification).toEqual({ status: 'verified', detail: 'Front till has connected again.' });
    expect(till.connectedAt).toBeGreaterThan(connectedAt);
  });

  test.each(['Lobby AP', 'Warehouse AP'])(
    'is followed until %s, running or hung, is back',
    async (name) => {
      const device = sim.device('login', name);
      const { deviceId, port } = device.uplink;
      const device_id = sim.site('login').devices.find(({ id }) => id === deviceId).name;
      const { verification } = await on('login').change('power_cycle_port', {
        device_id,
        port,
        wait: true,
      });
      expect(verification).toEqual({ status: 'verified', detail: `${name} is back online.` });
      expect(device.state).toBe('ONLINE');
    },
  );

  test('that the switch ignores is not taken for done', async () => {
    sim.failNext({ method: 'POST' }, { reply: { status: 200 } });
    const input = { ...CORE, port: 1, wait_timeout_seconds: 0.1 };
    expect((await change('power_cycle_port', input)).verification.status).toBe('mismatch');
  });

  test.each([
    ['keyed', 'nothing to wait for'],
    ['closed', 'needs the classic API'],
  ])('is not sent where it cannot be followed as asked, on %s', async (name, words) => {
    const error = await refusal(
      on(name).change('power_cycle_port', { ...CORE, port: 20, wait: true }),
    );
    expect(error.message).toContain(words);
    expect(writes()).toEqual([]);
  });

  test('says where a port is empty, an uplink, or beyond its knowledge', async () => {
    const warnings = (port, name?) => warningsOf('power_cycle_port', { ...CORE, port }, name);
    expect(await warnings(20)).toBe('Nothing is known to be on that port.');
    expect(await warnings(20, 'closed')).toContain('It may be an uplink');
    sim.transform((reply, { path }) => {
      if (!path.endsWith('/stat/device')) return;
      const { port_table } = reply.body.data.find(({ name }) => name === 'Core switch');
      port_table[19].is_uplink = true;
    });
    expect(await warnings(20)).toContain('It is the uplink of Core switch');
  });

  test('stops if something else was plugged in after the preview', async () => {
    const input = { ...CORE, port: 21 };
    const { plan_id } = await preview('power_cycle_port', input);
    sim.client('keyed', 'Printer').uplink = {
      deviceId: sim.device('keyed', 'Core switch').id,
      port: 21,
    };
    expect((await refusal(change('power_cycle_port', { ...input, plan_id }))).code).toBe(
      'plan_changed',
    );
  });

  test.each(['keyed', 'hosted', 'closed'])(
    'refuses a port that is not there, on %s',
    async (name) => {
      const error = await refusal(on(name).change('power_cycle_port', { ...CORE, port: 99 }));
      expect(error).toMatchObject({
        code: 'invalid_input',
        hint: expect.stringContaining('1, 2, 3'),
      });
    },
  );
});

describe('adoption', () => {
  test.each(EVERY_WAY)('takes a device in and gives it up, on %s', async (name) => {
    const { read, change } = on(name);
    const { data } = await read('list_pending_devices');
    expect(data).toHaveLength(1);
    const device = { device_id: data[0].macAddress.toUpperCase().replaceAll(':', '') };
    expect(await change('adopt_device', { ...device, wait: true })).toMatchObject(VERIFIED);
    expect((await read('list_pending_devices')).count).toBe(0);
    expect(await change('remove_device', device)).toMatchObject(VERIFIED);
    expect((await read('list_pending_devices')).count).toBe(1);
  });

  test('offers a site only what it can take, and says nothing of the other sites', async () => {
    const { id } = sim.site('campus', 'North');
    sim.transform((reply, { path }) => {
      if (path.endsWith('/pending-devices')) reply.body.data[0].adoptionTargetSiteIds = [id];
    });
    const pending = async (site_id) =>
      (await on('campus').read('list_pending_devices', { site_id })).data;
    expect(await pending('South')).toEqual([]);
    expect(await pending('North')).toEqual([
      expect.not.objectContaining({ adoptionTargetSiteIds: [id] }),
    ]);
  });
});

describe.each(EVERY_WAY)('on %s', (name) => {
  const { site, change, undo } = on(name);

  test('a guest is let in within limits, and undo sends it back', async () => {
    const guest = { client_id: 'Visitor phone' };
    const pass = () => passOf(site, sim.client(name, 'Visitor phone'));
    await change('unauthorize_guest', guest);
    expect(await change('unauthorize_guest', guest)).toMatchObject({ changed: false });
    const admitted = await change('authorize_guest', {
      ...guest,
      duration_seconds: '2h',
      data_mb: 9,
    });
    expect(Date.parse(pass().expiresAt) - Date.parse(pass().authorizedAt)).toBe(7_200_000);
    expect(pass().dataUsageLimitMBytes).toBe(9);
    await undo(admitted);
    expect(pass()).toBeNull();
  });

  test('a batch of vouchers is made, and undone without touching its namesakes', async () => {
    const terms = { name: 'Day pass', duration_seconds: '8h', guests: 0, download_kbps: 2000 };
    const made = await change('create_vouchers', { count: 3, ...terms });
    expect(made).toMatchObject({ count: 3, ...VERIFIED });
    expect(made.data.map(({ code }) => code)).toEqual(
      vouchersOf(site)
        .slice(2)
        .map(({ code }) => code),
    );
    expect(vouchersOf(site)[2]).toMatchObject({ timeLimitMinutes: 480, rxRateLimitKbps: 2000 });
    expect(await undo(made)).toMatchObject(VERIFIED);
    expect(vouchersOf(site).map((voucher) => voucher.name)).toEqual(['Day pass', 'Conference']);
  });
});

test('only a guest is authorised', async () => {
  const error = await refusal(change('authorize_guest', { client_id: 'Front till' }));
  expect(error.message).toBe('Front till is not a guest.');
});

describe('vouchers', () => {
  test('are not undone once a guest has used one', async () => {
    const made = await change('create_vouchers', { count: 2 });
    const used = Object.assign(vouchersOf(site).at(-1), { authorizedGuestCount: 1 });
    expect((await refusal(undo(made))).message).toContain(used.code);
  });

  test('are deleted by the ids in the plan, in several requests', async () => {
    const { length } = vouchersOf(site);
    await change('create_vouchers', { count: 90, name: 'Fair' });
    const chosen = { filter: "name.eq('Fair')" };
    const { changes } = await preview('delete_vouchers', chosen);
    expect(changes.map(({ request }) => request.path)).toEqual(
      Array(3).fill(expect.stringContaining('vouchers?filter=id.in(')),
    );
    expect(await change('delete_vouchers', chosen)).toMatchObject({ deleted: 90, ...VERIFIED });
    expect(vouchersOf(site)).toHaveLength(length);
  });

  test('that were only partly deleted say how far it got', async () => {
    await change('create_vouchers', { count: 50, name: 'Gala' });
    sim.transform((_, { method }) => {
      if (method === 'DELETE') sim.failNext({ method }, { status: 400 });
    });
    const error = await refusal(change('delete_vouchers', { name: 'Gala' }));
    expect(error.message).toContain('Only 40 of 50 were deleted.');
  });

  test('are all kept where none is chosen', async () => {
    expect(await change('delete_vouchers', { voucher_ids: [] })).toEqual({
      changed: false,
      deleted: 0,
    });
    expect(writes()).toEqual([]);
  });
});
