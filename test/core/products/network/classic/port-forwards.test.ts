import { afterEach, describe, expect, it } from 'vitest';
import { portForwardsOf } from '../../../../../src/simulator/state/firewall.ts';
import { everyWay, KEYED, refusal, sharedFleet, WAYS } from './support.ts';

const fleet = sharedFleet(everyWay());
const { apply, preview } = fleet;
const held = (name) => portForwardsOf(fleet.sim.site(name));
const PBX = { name: 'PBX', port: 5061, to: '10.20.0.60', from: '198.51.100.7' };

it.each(WAYS)(
  'creates, updates and deletes through $way, and undoes each',
  async ({ name, at }) => {
    const pbx = { ...at, port_forward_id: 'PBX' };
    const created = await apply('create_port_forward', { ...at, ...PBX });
    expect(created.verification.status).toBe('verified');
    expect(held(name)[1]).toMatchObject({ dst_port: '5061', fwd_port: '5061', src: PBX.from });
    await apply('undo', { call_id: created.call_id });
    expect(held(name)).toHaveLength(1);

    await apply('create_port_forward', { ...at, ...PBX });
    held(name)[1].future_field = 'kept';
    const updated = await apply('update_port_forward', { ...pbx, enabled: false });
    expect(await apply('update_port_forward', { ...pbx, enabled: false })).toMatchObject({
      changed: false,
    });
    expect(fleet.sim.requestsTo({ method: 'PUT' }).map(({ body }) => body)).toEqual([
      { enabled: false },
    ]);
    await apply('undo', { call_id: updated.call_id });
    expect(await fleet.call('get_port_forward', pbx)).toMatchObject({ enabled: true });

    const { call_id } = await apply('delete_port_forward', pbx);
    expect((await fleet.call('list_port_forwards', at)).count).toBe(1);
    await apply('undo', { call_id });
    expect(held(name)[1]).toMatchObject({ name: 'PBX', fwd: PBX.to, future_field: 'kept' });
  },
);

describe('the source', () => {
  const LIMITED = { src: PBX.from, src_limiting_enabled: true, src_limiting_type: 'ip' };
  const SIP = { ...KEYED, name: 'SIP', port: 5070, to: PBX.to };
  const sip = { ...KEYED, port_forward_id: 'SIP' };
  const row = () => held('keyed').find(({ name }) => name === 'SIP');
  const allowed = async () => (await fleet.call('get_port_forward', sip)).allowed_from;
  afterEach(() => void held('keyed').splice(held('keyed').indexOf(row()), 1));

  it.each([{ from: PBX.from }, { set: { src: PBX.from } }, { input: { src: PBX.from } }])(
    'given as %j is shown, sent and verified with its limiting fields',
    async (source) => {
      const [{ diff }] = (await preview('create_port_forward', { ...SIP, ...source })).changes;
      expect(Object.fromEntries(diff.map(({ field, to }) => [field, to]))).toMatchObject(LIMITED);
      const created = await apply('create_port_forward', { ...SIP, ...source });
      expect(created).toMatchObject({
        allowed_from: PBX.from,
        verification: { status: 'verified' },
      });
      expect(row()).toMatchObject(LIMITED);
      expect(row()).not.toHaveProperty('allowed_from');
    },
  );

  it('is a mismatch where the controller drops the switch', async () => {
    fleet.sim.console('keyed').faults.ignoredFields = ['src_limiting_enabled'];
    const { verification } = await apply('create_port_forward', { ...SIP, from: PBX.from });
    expect(verification.mismatches).toEqual([
      { field: 'src_limiting_enabled', expected: true, actual: false },
    ]);
  });

  it('with no switch is listed as open, is enforced by giving it again, and undone', async () => {
    await apply('create_port_forward', SIP);
    delete row().src_limiting_enabled;
    row().src = PBX.from;
    const { stdout } = await fleet.home.run('port-forward list -c keyed');
    expect(stdout).toMatch(/SIP.*\sany\s/);
    const { warnings } = await preview('update_port_forward', { ...sip, to_port: 1 });
    expect(warnings).toEqual([
      expect.stringContaining('Anyone on the internet'),
      expect.stringContaining('not enforced'),
    ]);

    const { call_id } = await apply('update_port_forward', { ...sip, from: PBX.from });
    expect(row()).toMatchObject(LIMITED);
    expect((await apply('undo', { call_id })).verification.status).toBe('verified');
    expect(await allowed()).toBe('any');
  });

  it('moves between a group, an address and anyone', async () => {
    await apply('create_port_forward', { ...SIP, set: { src_firewall_group_id: 'g1' } });
    expect(await allowed()).toBe('group g1');
    const printed = await fleet.call('get_port_forward', sip);
    expect(await apply('update_port_forward', { ...sip, input: printed })).toMatchObject({
      changed: false,
    });
    await apply('update_port_forward', { ...sip, input: { ...printed, src: PBX.from } });
    expect(await allowed()).toBe(PBX.from);
    const { warnings } = await apply('update_port_forward', { ...sip, from: 'any' });
    expect(warnings).toEqual([expect.stringContaining('Anyone on the internet')]);
    expect(row()).toMatchObject({ src: 'any', src_limiting_enabled: false });
  });
});

describe('a plan', () => {
  const warnings = async (input) =>
    (await preview('create_port_forward', { ...KEYED, ...PBX, name: 'New', port: 7000, ...input }))
      .warnings;

  it('warns of a host open to all, a port in use and the way in', async () => {
    expect(await warnings({})).toEqual([]);
    expect(await warnings({ from: 'any' })).toEqual([
      expect.stringContaining('Anyone on the internet'),
    ]);
    expect(await warnings({ port: '80, 8440-8450' })).toEqual(['Recorder uses the same port.']);
    expect(await warnings({ port: 8443, protocol: 'udp' })).toEqual([]);
    const { port } = new URL(fleet.sim.controller('keyed').url);
    expect(await warnings({ port })).toEqual([expect.stringContaining('lose access')]);
  });

  it.each([
    [{ port: 0 }, 'dst_port'],
    [{ port: 65_536 }, 'dst_port'],
    [{ port: '90-80' }, 'dst_port'],
    [{ to_port: 'https' }, 'fwd_port'],
    [{ to: 'nas.local' }, 'fwd'],
    [{ from: '198.51.100' }, 'src'],
    [{ from: '198.51.100.0/33' }, 'src'],
    [{ protocol: 'icmp' }, 'tcp_udp'],
  ])('refuses %j', async (input, named) => {
    const error = await refusal(apply('create_port_forward', { ...KEYED, ...PBX, ...input }));
    expect(error).toMatchObject({ code: 'invalid_input', message: expect.stringContaining(named) });
    expect(fleet.sim.requestsTo({ method: 'POST' })).toEqual([]);
  });

  it.each(['198.51.100.0/24', '198.51.100.1-198.51.100.9'])(
    'takes %s as a source',
    async (from) => {
      expect(await warnings({ from })).toEqual([]);
    },
  );
});

it('takes flags on the command line, and lists across the fleet', async () => {
  await fleet.home.ok(
    'port-forward update Recorder --to-port 8080 --no-enabled -c hosted --confirm',
  );
  const { data } = await fleet.home.ok('port-forward list --all-controllers');
  const recorders = data.filter(({ name }) => name === 'Recorder');
  expect(recorders).toHaveLength(4);
  expect(recorders.filter(({ enabled }) => !enabled)).toMatchObject([
    { controller: 'hosted', fwd_port: '8080' },
  ]);
});
