import { afterEach, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { specCheck } from '../../../support/specs.ts';
import { GIF, startProtect } from './support.ts';

const { sim, home, on, writes } = await startProtect();
const { read, preview, change, undo, thing, estate } = on();

beforeEach(() => {
  sim.clearRequests();
  sim.clearFaults();
});
const expectWithinSpecs = specCheck();
afterEach(() => expectWithinSpecs(sim.requests));

describe('the alarm', () => {
  const status = () => estate.nvr.armMode.status;

  test('is armed once, and undo disarms it', async () => {
    const armed = await change('arm_protect_alarm');
    expect(armed).toMatchObject({
      arm_profile_name: 'Night',
      verification: { status: 'verified' },
    });
    expect(await read('get_protect_alarm')).toMatchObject({ armed: true, status: 'armed' });
    expect((await change('arm_protect_alarm')).changed).toBe(false);
    expect(writes()).toHaveLength(1);
    await undo(armed);
    expect(status()).toBe('disabled');
  });

  test('warns of disarming during a breach, and is not armed again with another profile', async () => {
    estate.nvr.armMode.status = 'breach';
    expect((await preview('disarm_protect_alarm')).warnings[0]).toContain('breach');
    const disarmed = await change('disarm_protect_alarm');
    const chosen = await change('use_protect_arm_profile', { arm_profile_id: 'Weekend' });
    await expect(undo(disarmed)).rejects.toThrow('changed since, in armProfileId');
    await undo(chosen);
    await undo(disarmed);
    expect(status()).toBe('armed');
  });

  test('cannot be armed without a profile', async () => {
    Object.assign(estate.nvr.armMode, { status: 'disabled', armProfileId: null });
    expect((await preview('arm_protect_alarm')).warnings[0]).toContain('arm-profile use');
    await expect(change('arm_protect_alarm')).rejects.toThrow('No arm profile is selected');
  });
});

describe('outputs', () => {
  const relay = { relay_id: 'Gate relay', output_id: 'sign' };
  const sign = () => thing('relays', 'Gate relay').outputs[1];

  test('a relay is switched by name, and switched back', async () => {
    const [step] = (await preview('switch_protect_relay', { ...relay, state: 'on' })).changes;
    expect(step.diff).toEqual([{ field: 'output_1', from: 'off', to: 'on' }]);
    const result = await change('switch_protect_relay', { ...relay, state: 'on' });
    expect([sign().state, result.verification.status]).toEqual(['on', 'verified']);
    await undo(result);
    expect(sign().state).toBe('off');
  });

  test("so is a hub's, by number", async () => {
    const input = { alarm_hub_id: 'Main hub', output_id: '0', state: 'on' };
    const result = await change('switch_protect_alarm_hub', input);
    expect(result).toMatchObject({ output: 'Strobe', verification: { status: 'verified' } });
    await undo(result);
    expect(writes().map(({ body }) => body)).toEqual([{ enable: true }, { enable: false }]);
  });

  test('a pulse is only accepted, and cannot be undone', async () => {
    const input = { ...relay, state: 'on', duration_seconds: '1.5s' };
    const result = await change('switch_protect_relay', input);
    expect(writes()[0].body).toEqual({ state: 'on', pulseDuration: 1500 });
    expect(result.verification.status).toBe('accepted');
    await expect(undo(result)).rejects.toThrow('on a timer');
  });

  test.each([
    [1, 'verified'],
    [Infinity, 'mismatch'],
  ])('a relay that reports its old state %d times is %s', async (stale, status) => {
    sign().state = 'off';
    sim.transform((reply) => {
      if (sign().state === 'on' && reply.body?.outputs && stale-- > 0) {
        reply.body.outputs[1].state = 'off';
      }
    });
    const result = await change('switch_protect_relay', { ...relay, state: 'on' });
    expect(result.verification.status).toBe(status);
    expect(writes()).toHaveLength(1);
  });

  test('an unknown output is refused with the known ones', async () => {
    await expect(
      change('switch_protect_relay', { ...relay, output_id: '5', state: 'on' }),
    ).rejects.toMatchObject({ code: 'not_found', hint: 'Known: Barrier, Sign.' });
  });
});

describe('streams', () => {
  const camera_id = 'Till';
  const urls = () => estate.streams[thing('cameras', camera_id).id];
  const tokenOf = (url) => new URL(url).pathname.slice(1);

  test('an address is shown only on request, and is never in a plan or the audit log', async () => {
    const made = await change('create_protect_stream', { camera_id });
    const token = tokenOf(urls().high);
    const hidden = [
      made,
      await read('list_protect_streams', { camera_id }),
      await preview('delete_protect_stream', { camera_id, show_secrets: true }),
    ];
    expect(await read('list_protect_streams', { camera_id, show_secrets: true })).toEqual({
      count: 1,
      data: [{ quality: 'high', url: urls().high }],
    });
    const audit = JSON.stringify(await home.ok('audit search'));
    expect(audit).toContain('list_protect_streams');
    expect(JSON.stringify(hidden) + audit).not.toContain(token);
  });

  test('one that exists is left alone, by a creation and by its undo', async () => {
    await change('create_protect_stream', { camera_id });
    const { high } = urls();
    const made = await change('create_protect_stream', { camera_id, qualities: ['high', 'low'] });
    expect(writes().at(-1).body).toEqual({ qualities: ['low'] });
    await undo(made);
    expect(urls()).toEqual({ high });
  });

  test('a deleted one comes back with a new address', async () => {
    await change('create_protect_stream', { camera_id });
    const { high } = urls();
    const gone = await change('delete_protect_stream', { camera_id });
    expect(urls()).toEqual({});
    expect((await change('delete_protect_stream', { camera_id })).changed).toBe(false);
    await undo(gone);
    expect(urls().high).toMatch(/^rtsps:/);
    expect(urls().high).not.toBe(high);
  });

  test("a talkback session's address is a secret too", async () => {
    const open = (more) => change('create_protect_talkback_session', { camera_id, ...more });
    expect(await open({})).toMatchObject({ url: '[redacted]', codec: 'opus' });
    expect((await open({ show_secrets: true })).url).toMatch(/^rtp:/);
  });
});

describe("a doorbell's message", () => {
  const say = (input) =>
    change('set_protect_doorbell_message', { camera_id: 'Front door', ...input });
  const shown = () => thing('cameras', 'Front door').lcdMessage;

  test('undo brings back a lasting one, or else clears the screen', async () => {
    const first = await say({ preset: 'do_not_disturb', forever: true });
    const second = await say({ text: 'Back at two' });
    expect(second.verification.status).toBe('verified');
    await undo(second);
    expect(shown()).toEqual({ type: 'DO_NOT_DISTURB', resetAt: null });
    await undo(first);
    expect(shown()).toEqual({});
  });

  test('its time counts from the sending, so a previewed plan still holds', async () => {
    const input = { camera_id: 'Front door', text: 'Hello', duration_seconds: '1h' };
    const { plan_id } = await preview('set_protect_doorbell_message', input);
    const previewedAt = Date.now();
    await say({ ...input, plan_id });
    expect(shown().resetAt).toBeGreaterThanOrEqual(previewedAt + 3_600_000);
  });
});

test('undoing a patrol goes back to the one before', async () => {
  await change('start_protect_patrol', { camera_id: 'Gate', slot: 1 });
  await undo(await change('start_protect_patrol', { camera_id: 'Gate', slot: 3 }));
  await undo(await change('stop_protect_patrol', { camera_id: 'Gate' }));
  expect(thing('cameras', 'Gate').activePatrolSlot).toBe(1);
});

test("Protect's own refusal is given in its words", async () => {
  await expect(change('move_protect_camera', { camera_id: 'Till' })).rejects.toThrow(
    'The camera does not support PTZ',
  );
});

test('a siren is told to stop even if it is said to be quiet', async () => {
  await change('stop_protect_siren', { siren_id: 'Hall siren' });
  expect(writes()).toHaveLength(1);
});

test('disabling a microphone is warned of, and final', async () => {
  const input = { camera_id: 'Till' };
  expect((await preview('disable_protect_camera_mic', input)).warnings[0]).toContain('reset');
  await expect(undo(await change('disable_protect_camera_mic', input))).rejects.toThrow('reset');
});

test('a transaction that is sent twice is one event', async () => {
  const input = { camera_id: 'Till', external_id: '42', amount: '3.5' };
  const first = await change('record_protect_transaction', input);
  const second = await change('record_protect_transaction', input);
  expect(writes()[0].body).toEqual({ type: 'sale', externalId: '42', amount: 3.5 });
  expect(second).toMatchObject({ created: false, eventId: first.eventId });
});

test("an upload's plan changes with its bytes", async () => {
  const planOf = async (bytes) =>
    (await preview('upload_protect_file', { content: bytes.toString('base64') })).plan_id;
  expect(await planOf(GIF)).toBe(await planOf(GIF));
  expect(await planOf(GIF)).not.toBe(await planOf(Buffer.from(GIF).fill(0, 6)));
});

test.each([
  ['play_protect_siren', { siren_id: 'x', duration_seconds: 7 }, '5s, 10s, 20s or 30s'],
  ['start_protect_patrol', { camera_id: 'x', slot: 5 }, 'slot'],
  ['switch_protect_relay', { relay_id: 'x', output_id: '0' }, 'state'],
  [
    'set_protect_doorbell_message',
    { camera_id: 'x', text: 'a', clear: true },
    'one message at a time',
  ],
  ['record_protect_transaction', { camera_id: 'x', amount: 1 }, 'externalId is required'],
  ['upload_protect_file', { content: btoa('#!/bin/sh') }, 'not a picture or sound'],
])('%s refuses %j before any request', async (tool, input, words) => {
  await expect(change(tool, input)).rejects.toMatchObject({
    code: 'invalid_input',
    message: expect.stringContaining(words),
  });
  expect(sim.requests).toEqual([]);
});

test.each([
  [{ camera_id: 'Yard' }, 'camera Yard is disconnected'],
  [{ camera_id: 'Gate', channel: 'package' }, 'Gate has no package camera'],
])('a snapshot of %j is not asked for', async (input, words) => {
  await expect(read('get_protect_snapshot', input)).rejects.toThrow(words);
  expect(sim.requests.filter(({ path }) => path.endsWith('/snapshot'))).toEqual([]);
});

test("a package camera's snapshot is refused before Protect 7.1, and the main lens's is not", async () => {
  const { version } = estate;
  estate.version = '7.0.104';
  onTestFinished(() => void (estate.version = version));
  const door = { camera_id: 'Front door' };
  await expect(read('get_protect_snapshot', { ...door, channel: 'package' })).rejects.toThrow(
    'needs Protect 7.1 or later',
  );
  const deliver = async ({ contentType }) => ({ contentType });
  const main = await read('get_protect_snapshot', { ...door, channel: 'main' }, { deliver });
  expect(main.name).toBe('Front door');
});
