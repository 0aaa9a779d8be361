import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { vaultService } from '../../../../src/core/platform/store/vault.ts';
import { openCaller } from '../../../support/in-process.ts';
import { connectStdio } from '../../../support/mcp.ts';
import { specCheck } from '../../../support/specs.ts';
import { tokenCaller } from '../../fleet/support.ts';
import { failureOf, startAccess } from './support.ts';

const { sim, home, call, read, change, preview, state, reset } = await startAccess();
const checkRequests = specCheck();
beforeEach(reset);
afterEach(() => {
  vi.useRealTimers();
  checkRequests(sim.requestsTo('office/access'));
});

const FRONT = { door: 'Front door' };
const front = () => state().doors[0];
const unlocks = () => sim.requestsTo({ path: '/unlock' });
const ACTIONS = [
  ['unlock_access_door', FRONT],
  ['set_access_lock_rule', { ...FRONT, rule: 'keep_unlock' }],
  ['start_access_lockdown', {}],
  ['start_access_evacuation', {}],
  ['clear_access_emergency', {}],
];

describe('an unlock', () => {
  it('is one pulse, logged under the name of the caller', async () => {
    expect((await change('unlock_access_door', FRONT)).verification).toEqual({
      status: 'accepted',
    });
    expect(front().pulses).toBe(1);
    const [entry] = (await read('search_access_log')).data;
    expect(entry).toMatchObject({ door: 'Front door', person_id: 'local', result: 'granted' });
  });

  it.each([{ retryAfter: 0 }, { status: 503 }, { drop: true }, { drop: 'after' }])(
    'is not repeated after %o',
    async (faults) => {
      sim.failNext({ path: '/unlock' }, faults);
      const error = await failureOf(change('unlock_access_door', FRONT));
      expect(unlocks()).toHaveLength(1);
      expect(error.details.outcome).toBe('retryAfter' in faults ? undefined : 'unknown');
    },
  );

  it('fails on an error inside HTTP 200, which is known to have changed nothing', async () => {
    front().hub.online = false;
    const error = await failureOf(change('unlock_access_door', FRONT));
    expect(unlocks()).toMatchObject([{ status: 200 }]);
    expect(error).toMatchObject({
      code: 'unavailable',
      details: { vendor_code: 'CODE_DEVICE_DEVICE_OFFLINE' },
    });
    expect(error.details.outcome).toBeUndefined();
  });

  it('is not taken for done from a reply that does not say so', async () => {
    sim.failNext({ path: '/unlock' }, { reply: { status: 200, body: {} } });
    expect(await failureOf(change('unlock_access_door', FRONT))).toMatchObject({
      code: 'bad_response',
      details: { outcome: 'unknown' },
    });
  });

  it('is not sent to a door without a hub, or by a part of a name', async () => {
    expect(
      (await failureOf(change('unlock_access_door', { door: 'Garden gate' }))).message,
    ).toMatch(/has no hub/);
    expect((await failureOf(change('unlock_access_door', { door: 'Front' }))).code).toBe(
      'not_found',
    );
    expect(unlocks()).toEqual([]);
  });
});

describe('a lock rule', () => {
  it('is timed in minutes', async () => {
    const timed = { ...FRONT, rule: 'timed_unlock' };
    for (const input of [
      timed,
      { ...timed, duration_seconds: '90s' },
      { ...FRONT, rule: 'reset', duration_seconds: 60 },
    ]) {
      expect((await failureOf(change('set_access_lock_rule', input))).code).toBe('invalid_input');
    }
    await change('set_access_lock_rule', { ...timed, duration_seconds: '2h' });
    const door = await read('get_access_door', FRONT);
    expect(door).toMatchObject({ lock: 'unlocked', rule: 'timed_unlock' });
    expect((Date.parse(door.rule_ends_at) - Date.now()) / 3_600_000).toBeCloseTo(2, 1);
  });

  it('holds a door, and lets go of it', async () => {
    front().scheduled = true;
    for (const [rule, lock] of [
      ['keep_lock', 'locked'],
      ['reset', 'unlocked'],
      ['lock_early', 'locked'],
      ['keep_unlock', 'unlocked'],
      ['lock_now', 'locked'],
    ]) {
      expect((await change('set_access_lock_rule', { ...FRONT, rule })).verification.status).toBe(
        'verified',
      );
      expect((await read('get_access_door', FRONT)).lock, rule).toBe(lock);
    }
  });
});

it('names every door in an emergency, and always sends both flags', async () => {
  await change('start_access_evacuation');
  const plan = await preview('start_access_lockdown');
  expect(plan.changes[0].summary).toMatch(/Front door, Staff entrance, Store room$/);
  expect(plan.warnings.join()).toMatch(/ends the evacuation.*not affected: Garden gate/);
  await change('start_access_lockdown');
  expect(await read('get_access_emergency')).toEqual({ lockdown: true, evacuation: false });
  expect((await change('clear_access_emergency')).verification.status).toBe('verified');
  expect(state().emergency).toEqual({ lockdown: false, evacuation: false });
});

it('reports a lockdown that Access accepted and did not start', async () => {
  sim.failNext({ method: 'PUT' }, { reply: { status: 200, body: { code: 'SUCCESS' } } });
  expect((await change('start_access_lockdown')).verification).toMatchObject({
    status: 'mismatch',
    mismatches: [{ field: 'lockdown', expected: true, actual: false }],
  });
});

describe.each(ACTIONS)('%s', (tool, input) => {
  const writes = () => sim.requestsTo({ method: 'PUT' });
  const confirmed = { controller: 'office', ...input, confirm: true };
  const later = (seconds) =>
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + seconds * 1000 });

  it('takes no selection, and is not undone', async () => {
    for (const selection of [
      { all_controllers: true },
      { labels: { a: 'b' } },
      { controllers: ['office'] },
    ]) {
      expect((await failureOf(call(tool, { ...input, ...selection, confirm: true }))).code).toBe(
        'invalid_input',
      );
    }
    await change(tool, input);
    expect((await failureOf(call('undo', { confirm: true }))).message).toMatch(/cannot be undone/);
    expect(writes()).toHaveLength(1);
  });

  it('is approved once, and only within two minutes', async () => {
    const model = openCaller(home, { guarded: true, caller: { channel: 'stdio' } }).call;
    const request = async () => (await failureOf(model(tool, confirmed))).details;
    const approve = ({ approval_id }) => call('approve_change', { approval_id, confirm: true });
    const stale = await request();
    later(121);
    expect((await failureOf(approve(stale))).message).toMatch(/has expired/);
    const fresh = await request();
    later(100);
    await approve(fresh);
    expect((await failureOf(approve(fresh))).code).toBe('conflict');
    expect(writes()).toHaveLength(1);
  });

  it('is hidden from, and cannot be approved by, an admin token without Access', async () => {
    const model = openCaller(home, { guarded: true, caller: { channel: 'stdio' } }).call;
    const { approval_id } = (await failureOf(model(tool, confirmed))).details;
    const admin = tokenCaller(home, {}, 'admin').call;
    expect((await admin('list_approvals')).data).toEqual([]);
    await failureOf(admin('approve_change', { approval_id, confirm: true }));
    expect(writes()).toEqual([]);
  });

  it('is not made on a yes that comes after two minutes', async () => {
    const ask = async () => (later(121), true);
    const person = openCaller(home, { caller: { ask } }).call;
    expect((await failureOf(person(tool, { ...confirmed, confirm: false }))).message).toMatch(
      /more than 2 min/,
    );
    expect(writes()).toEqual([]);
  });
});

it("gives an MCP client's question about a door two minutes too", async () => {
  const { client } = await connectStdio(home, {
    era: 'modern',
    guarded: true,
    flags: ['--tools', 'access'],
    elicit: () => expect.unreachable(),
  });
  const unlock = {
    name: 'unlock_access_door',
    arguments: { controller: 'office', ...FRONT, confirm: true },
  };
  const { requestState } = await client.callTool(unlock, { allowInputRequired: true });
  const vault = await openCaller(home).runtime.use(vaultService);
  const secondsLeft = (vault.open(requestState, 'mcp/question').expiresAt - Date.now()) / 1000;
  expect(secondsLeft).toBeGreaterThan(60);
  expect(secondsLeft).toBeLessThanOrEqual(120);
});

it('searches every page of the log by person, door, result and time', async () => {
  const count = async (input) => (await read('search_access_log', input)).count;
  expect(await count({})).toBe(30);
  expect(await count({ person: 'TOM@office.example' })).toBe(12);
  expect(await count({ person: 'nobody@office.example' })).toBe(0);
  expect(await count({ person: 'lindqvist', door: 'store', result: 'denied' })).toBe(4);
  expect(await count({ result: 'denied' })).toBe(10);
  expect(await count({ since: '2h', until: '1h' })).toBe(2);
});
