import { afterEach, beforeEach, expect, test } from 'vitest';
import { specCheck } from '../../../support/specs.ts';
import { startProtect } from './support.ts';

const { sim, on, writes } = await startProtect();
const { read, preview, change, undo, thing, estate } = on();

beforeEach(() => {
  sim.clearRequests();
  sim.clearFaults();
});
const expectWithinSpecs = specCheck();
afterEach(() => expectWithinSpecs(sim.requests));

const idOf = (kind, name) => thing(kind, name).id;

test.each([
  ['camera', 'cameras', 'Gate', { hdr: 'off', led: false, detect: ['vehicle'], mic_volume: 5 }],
  ['light', 'lights', 'Yard light', { on: true, mode: 'off', brightness: 1 }],
  ['sensor', 'sensors', 'Back door', { motion: true, arm_profiles: ['Night'] }],
  ['sensor', 'sensors', 'Back door', { set: { 'temperatureSettings.lowThreshold': '3' } }],
  ['siren', 'sirens', 'Hall siren', { volume: 3, led: false }],
  ['fob', 'fobs', 'Spare fob', { name: '2024' }],
  ['relay', 'relays', 'Gate relay', { led: false }],
  ['speaker', 'speakers', 'Yard speaker', { volume: 0, mic: false }],
  ['bridge', 'bridges', 'Hall bridge', { name: 'Café "Müller"' }],
  ['link_station', 'link-stations', 'Roof station', { name: 'Mast' }],
  ['alarm_hub', 'alarm-hubs', 'Main hub', { name: 'Plant room' }],
  ['chime', 'chimes', 'Hall chime', { cameras: ['Gate'], set: { 'ringSettings.0.volume': '9' } }],
  ['viewer', 'viewers', 'Desk screen', { live_view: 'Entrances' }],
  ['viewer', 'viewers', 'Desk screen', { set: { liveview: 'null' } }],
  ['live_view', 'liveviews', 'Entrances', { cameras: ['Till'], global: false }],
  ['arm_profile', 'arm-profiles', 'Weekend', { delay: '10m', record_everything: true }],
])('a %s is updated, read back and put back', async (word, kind, name, input) => {
  const stored = thing(kind, name);
  const original = structuredClone(stored);
  const result = await change(`update_protect_${word}`, { [`${word}_id`]: name, ...input });
  expect(result.verification).toEqual({ status: 'verified' });
  expect(stored).not.toEqual(original);
  expect((await undo(result)).verification).toEqual({ status: 'verified' });
  expect(stored).toEqual(original);
});

test('a plan is a diff, and the request holds only what differs', async () => {
  const input = { camera_id: 'till', hdr: 'auto', set: { 'osdSettings.isDateEnabled': 'no' } };
  const [step] = (await preview('update_protect_camera', input)).changes;
  expect(step.diff).toEqual([{ field: 'osdSettings.isDateEnabled', from: true, to: false }]);
  expect(step.request.body).toEqual({ osdSettings: { isDateEnabled: false } });
  expect(writes()).toEqual([]);
});

test('a camera is found by any spelling of its MAC', async () => {
  const camera_id = thing('cameras', 'Till').mac.toLowerCase().match(/../g).join(':');
  expect(await read('get_protect_camera', { camera_id })).toMatchObject({ name: 'Till' });
});

test('what was printed can be given back, and changes nothing', async () => {
  const input = await read('get_protect_camera', { camera_id: 'Gate' });
  const result = await change('update_protect_camera', { camera_id: 'Gate', input });
  expect(result.changed).toBe(false);
  expect(writes()).toEqual([]);
});

test.each([{ isMicEnabled: false }, { lcdMessage: { type: 'DO_NOT_DISTURB' } }])(
  'what an update cannot set is refused, not dropped: %j',
  async (input) => {
    await expect(change('update_protect_camera', { camera_id: 'Gate', input })).rejects.toThrow(
      `${Object.keys(input)[0]} is not a field`,
    );
  },
);

test('a value outside the schema is refused before any request', async () => {
  await expect(
    change('update_protect_camera', { camera_id: 'Gate', detect: ['ghost'] }),
  ).rejects.toThrow(/objectTypes.0 must be one of person, vehicle/);
  expect(sim.requests).toEqual([]);
});

test('a field that did not take effect is named', async () => {
  sim.transform((reply, { method }) => {
    if (method === 'PATCH') thing('sirens', 'Hall siren').volume = 80;
  });
  const result = await change('update_protect_siren', { siren_id: 'Hall siren', volume: 20 });
  expect(result.verification.mismatches).toEqual([{ field: 'volume', expected: 20, actual: 80 }]);
});

test('undo minds a changed setting, but not a changed reading', async () => {
  const result = await change('update_protect_light', { light_id: 'Yard light', brightness: 2 });
  const light = thing('lights', 'Yard light');
  Object.assign(light, { isDark: true, isLightForceEnabled: true });
  await expect(undo(result)).rejects.toThrow('changed since, in isLightForceEnabled.');
  light.isLightForceEnabled = false;
  await undo(result);
  expect(light.lightDeviceSettings.ledLevel).toBe(4);
});

test('an arm profile is created and deleted, and each is undone', async () => {
  const made = await change('create_protect_arm_profile', { name: 'Away', delay: '1m' });
  expect(made).toMatchObject({ activationDelay: 60_000, verification: { status: 'verified' } });
  await undo(made);
  expect(thing('arm-profiles', 'Away')).toBeUndefined();

  const gone = await change('delete_protect_arm_profile', { arm_profile_id: 'Weekend' });
  expect(gone.verification.status).toBe('verified');
  expect(thing('arm-profiles', 'Weekend')).toBeUndefined();
  await undo(gone);
  expect(thing('arm-profiles', 'Weekend').activationDelay).toBe(60_000);
});

test('deleting the profile in use is warned of', async () => {
  const { warnings } = await preview('delete_protect_arm_profile', { arm_profile_id: 'Night' });
  expect(warnings).toEqual([expect.stringContaining('profile in use')]);
});

test('a live view is created from names, and cannot be unmade', async () => {
  const input = { name: 'Shop', owner: 'desk@example.com', cameras: ['Till', 'Gate'] };
  const made = await change('create_protect_live_view', input);
  expect(thing('liveviews', 'Shop')).toMatchObject({
    owner: estate.things.users[0].id,
    layout: 2,
    slots: [{ cameras: [idOf('cameras', 'Till')] }, { cameras: [idOf('cameras', 'Gate')] }],
  });
  await expect(undo(made)).rejects.toThrow('cannot delete a live view');
});

test("a copy of a live view does not carry the original's id", async () => {
  const input = await read('get_protect_live_view', { live_view_id: 'Entrances' });
  await change('create_protect_live_view', { input, name: 'Copy' });
  expect(writes()[0].body).toEqual({ ...input, id: '', name: 'Copy' });
});

test('an odd row does not fail a list', async () => {
  sim.transform((reply, { path }) => {
    if (path.endsWith('/chimes')) reply.body.push(null, { id: 7, name: null, cameraIds: 'x' });
  });
  const { data } = await read('list_protect_chimes');
  expect(data.map(({ camera_names }) => camera_names)).toEqual([['Front door'], null]);
});
