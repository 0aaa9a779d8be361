import { describe, expect, it } from 'vitest';
import { connectStdio } from '../../../../support/mcp.ts';
import { tokenCaller } from '../../../fleet/support.ts';
import { everyWay, KEYED, refusal, sharedFleet, WAYS } from './support.ts';

const twins = { name: 'twins', clients: [{ name: 'Till' }, { name: 'Till' }] };
const shut = { name: 'shut' };
const fleet = sharedFleet(everyWay({ devices: 5 }, [twins, shut]));
const { apply, preview, commands, edit } = fleet;

describe.each(WAYS)('through $way', ({ name, at }) => {
  it('blocks a client, lists it, sends nothing a second time, and undoes it', async () => {
    const laptop = fleet.sim.client(name, 'Laptop');
    const client_id = laptop.mac.toUpperCase().replaceAll(':', '-');
    const blocked = await apply('block_client', { ...at, client_id });
    expect(blocked).toMatchObject({ name: 'Laptop', verification: { status: 'verified' } });
    expect(await fleet.call('list_blocked_clients', at)).toMatchObject({
      data: [{ name: 'Laptop', macAddress: laptop.mac }],
    });
    expect(await apply('block_client', { ...at, client_id: 'laptop' })).toMatchObject({
      changed: false,
    });

    await apply('undo', { call_id: blocked.call_id });
    expect(laptop.blocked).toBe(false);
    expect(commands(name)).toEqual([
      { cmd: 'block-sta', mac: laptop.mac },
      { cmd: 'unblock-sta', mac: laptop.mac },
    ]);
  });

  it('reconnects a Wi-Fi client by the id that its list shows', async () => {
    const { data } = await fleet.call('list_clients', at);
    const { id, macAddress } = data.find((client) => client.name === 'Phone');
    const { verification } = await apply('reconnect_client', { ...at, client_id: id, wait: true });
    expect(verification.status).toBe('verified');
    expect(commands(name)).toEqual([{ cmd: 'kick-sta', mac: macAddress }]);
  });

  it("cycles a client's port with the switch's MAC", async () => {
    const { uplink, ip } = fleet.sim.client(name, 'Front till');
    const { mac } = fleet.sim.device(name, 'Core switch');
    const result = await apply('power_cycle_client', { ...at, query: ip, wait: true });
    expect(result).toMatchObject({ switch: 'Core switch', verification: { status: 'verified' } });
    expect(commands(name)).toEqual([{ cmd: 'power-cycle', mac, port_idx: uplink.port }]);
  });
});

/** Changes the simulator's state for one piece of work. */
async function whilst(thing, changes, work) {
  const before = { ...thing };
  Object.assign(thing, changes);
  return work().finally(() => Object.assign(thing, before));
}

describe('client power-cycle', () => {
  const till = { ...KEYED, query: 'Front till' };
  const theTill = () => fleet.sim.client('keyed', 'Front till');

  it('names the clients on the port, the devices behind it, and their clients', async () => {
    const { uplink } = fleet.sim.device('keyed', 'Dock switch');
    const plan = await whilst(theTill(), { uplink }, () => preview('power_cycle_client', till));
    const names = ['Dock switch', 'Office AP', 'Laptop', 'Printer', 'Visitor phone'];
    expect(plan.also_on_port.map(({ name }) => name)).toEqual(names);
    expect(plan.warnings).toEqual([`These go down with it: ${names.join(', ')}.`]);
    expect(commands('keyed')).toEqual([]);
  });

  it('stops if something was plugged in to the port after the preview', async () => {
    const { plan_id } = await preview('power_cycle_client', till);
    const error = await whilst(
      fleet.sim.client('keyed', 'Printer'),
      { uplink: theTill().uplink },
      () => refusal(apply('power_cycle_client', { ...till, plan_id })),
    );
    expect(error.code).toBe('plan_changed');
    expect(error.details.plan.warnings).toEqual(['These go down with it: Printer.']);
    expect(commands('keyed')).toEqual([]);
  });

  it('uses the last known port of a client that has hung, and says so', async () => {
    const plan = await whilst(theTill(), { connected: false }, () =>
      preview('power_cycle_client', till),
    );
    expect(plan.changes[0].request.body.port_idx).toBe(theTill().uplink.port);
    expect(plan.warnings[0]).toMatch(/last seen/);
  });

  it("warns of a switch's uplink", async () => {
    const uplink = { ...theTill().uplink, port: 24 };
    const plan = await whilst(theTill(), { uplink }, () => preview('power_cycle_client', till));
    expect(plan.warnings[0]).toMatch(/uplink of Core switch.*lose access/);
  });

  it('is only accepted while the client has not been seen to go', async () => {
    edit('/stat/sta', (rows) => rows.forEach((row) => (row.assoc_time = 1_700_000_000)));
    expect((await apply('power_cycle_client', till)).verification.status).toBe('accepted');
    const waited = await fleet.outcome('power_cycle_client', {
      ...till,
      confirm: true,
      wait_timeout_seconds: 0.1,
    });
    expect(waited).toMatchObject({ exitCode: 1, result: { verification: { status: 'mismatch' } } });
  });

  it('waits for a client that drops off and returns', async () => {
    let looks = 0;
    edit('/stat/sta', (rows) => {
      rows.forEach((row) => (row.assoc_time = 1_700_000_000));
      if ([2, 3].includes(looks++)) rows.length = 0;
    });
    const { verification } = await apply('power_cycle_client', { ...till, wait: true });
    expect([verification.status, looks]).toEqual(['verified', 5]);
  });

  it('refuses Wi-Fi, an unknown port, a port without power and a switch that is offline', async () => {
    const why = async (input) => (await refusal(apply('power_cycle_client', input))).message;
    expect(await why({ ...KEYED, query: 'Laptop' })).toMatch(/on Wi-Fi/);
    expect(await whilst(theTill(), { uplink: null }, () => why(till))).toMatch(/which port/);
    const core = fleet.sim.device('keyed', 'Core switch');
    expect(await whilst(core, { state: 'OFFLINE' }, () => why(till))).toMatch(/is offline/);
    edit('/stat/device', (rows) => {
      for (const port of rows.flatMap((row) => row.port_table)) port.poe_mode = 'off';
    });
    expect(await why(till)).toMatch(/no PoE power/);
    expect(commands('keyed')).toEqual([]);
  });
});

describe('blocking', () => {
  const laptop = { ...KEYED, client_id: 'Laptop' };

  it("warns before it cuts off the controller's own address", async () => {
    const plan = await whilst(fleet.sim.client('keyed', 'Laptop'), { ip: '127.0.0.1' }, () =>
      preview('block_client', laptop),
    );
    expect(plan.warnings).toEqual([expect.stringMatching(/controller's address.*lose access/)]);
    expect((await preview('block_client', laptop)).warnings).toEqual([]);
  });

  it('names a block that did not stick, and fails', async () => {
    const body = { meta: { rc: 'ok' }, data: [] };
    fleet.sim.failNext({ path: '/cmd/stamgr' }, { reply: { status: 200, body } });
    const { result, exitCode } = await fleet.outcome('block_client', { ...laptop, confirm: true });
    expect(result.verification.mismatches).toEqual([
      { field: 'blocked', expected: true, actual: false },
    ]);
    expect(exitCode).toBe(1);
  });

  it('shows a refusal that arrives inside a 200', async () => {
    const body = { meta: { rc: 'error', msg: 'api.err.UnknownStation' }, data: [] };
    fleet.sim.failNext({ path: '/cmd/stamgr' }, { reply: { status: 200, body } });
    expect((await refusal(apply('block_client', laptop))).message).toContain('UnknownStation');
  });

  it('never guesses between two clients of one name', async () => {
    const error = await refusal(apply('block_client', { controller: 'twins', client_id: 'Till' }));
    expect(error.code).toBe('ambiguous');
    expect(commands('twins')).toEqual([]);
  });

  it('finds its client among odd rows', async () => {
    const odd = [{}, { mac: null, name: 7, blocked: 'perhaps' }, { mac: 'none', is_wired: [] }];
    for (const path of ['/rest/user', '/stat/sta']) edit(path, (rows) => rows.unshift(...odd));
    expect((await preview('block_client', laptop)).target.name).toBe('Laptop');
  });

  it('is beyond an operator, except as the undo of their own unblock', async () => {
    const operator = tokenCaller(fleet.home, {}, 'operator');
    const input = { ...laptop, confirm: true };
    expect((await refusal(operator.call('block_client', input))).code).toBe('forbidden');
    await apply('block_client', laptop);
    const { call_id } = await apply('unblock_client', laptop);
    const error = await refusal(operator.call('undo', { call_id, confirm: true }));
    expect([error.code, fleet.sim.client('keyed', 'Laptop').blocked]).toEqual(['forbidden', false]);

    await apply('block_client', laptop);
    await operator.call('unblock_client', input);
    await operator.call('undo', { confirm: true });
    expect(fleet.sim.client('keyed', 'Laptop').blocked).toBe(true);
    await apply('unblock_client', laptop);
  });

  it('names what is needed where a key does not open the classic API', async () => {
    fleet.sim.console('shut').faults.keyNotOnClassic = true;
    const error = await refusal(apply('block_client', { controller: 'shut', client_id: 'Laptop' }));
    expect(error).toMatchObject({
      code: 'unsupported',
      message: 'shut: blocking a client needs the classic API.',
      hint: expect.stringContaining('unifi controller update shut'),
    });
  });

  it('works from the command line, and only when confirmed', async () => {
    const { home, sim } = fleet;
    expect(await home.fails('client block Tablet -c hosted')).toMatchObject({ exit: 2 });
    expect(commands('hosted')).toEqual([]);
    const { stdout } = await home.run('client block Tablet -c hosted --confirm');
    expect(stdout).toContain(`Blocked Tablet (${sim.client('hosted', 'Tablet').mac})`);
    expect((await home.run('client blocked -c hosted')).stdout).toMatch(/^Tablet /m);
  });

  it('works over MCP, where "false" confirms nothing', async () => {
    const mcp = await connectStdio(fleet.home);
    const input = { controller: 'login', client_id: 'Tablet' };
    const { code, plan } = await mcp.fails('block_client', { ...input, confirm: 'false' });
    expect([code, commands('login')]).toEqual(['confirmation_required', []]);
    await mcp.ok('block_client', { ...input, confirm: true, plan_id: plan.plan_id });
    expect(fleet.sim.client('login', 'Tablet').blocked).toBe(true);
  });
});

it('reconnects neither a wired client nor one that is away', async () => {
  const hint = async (client_id) =>
    (await refusal(apply('reconnect_client', { ...KEYED, client_id }))).hint;
  expect(await hint('Printer')).toContain('client power-cycle');
  const phone = fleet.sim.client('keyed', 'Phone');
  expect(await whilst(phone, { blocked: true }, () => hint('Phone'))).toContain('client unblock');
  expect(commands('keyed')).toEqual([]);
});
