// Calls every Protect tool by both routes, and holds what was sent against the vendor's spec.
// @module-tag stress
import { beforeAll, describe, expect, test } from 'vitest';
import { backedEntries, operationsIn, unsent } from '../../../support/coverage.ts';
import { haveSpecs, specViolations, watchReplies } from '../../../support/specs.ts';
import { GIF, ROUTES, startProtect } from './support.ts';

const NAMED = {
  camera: 'Gate',
  light: 'Yard light',
  sensor: 'Back door',
  siren: 'Hall siren',
  fob: 'Spare fob',
  relay: 'Gate relay',
  speaker: 'Yard speaker',
  bridge: 'Hall bridge',
  link_station: 'Roof station',
  alarm_hub: 'Main hub',
  chime: 'Hall chime',
  viewer: 'Desk screen',
  live_view: 'Entrances',
  arm_profile: 'Weekend',
  user: 'desk@example.com',
  identity_user: 'Front Desk',
};

/** Changes in an order in which each has something to do, with what they need beyond names. */
const CHANGES = {
  create_protect_live_view: { name: 'New', owner: 'Front Desk', cameras: ['Gate', 'Till'] },
  create_protect_arm_profile: { name: 'Holiday' },
  use_protect_arm_profile: {},
  arm_protect_alarm: {},
  disarm_protect_alarm: {},
  trigger_protect_alarm: { trigger_id: 'a b/c?' },
  move_protect_camera: {},
  start_protect_patrol: { slot: 4 },
  stop_protect_patrol: {},
  create_protect_stream: { qualities: ['high', 'low'] },
  delete_protect_stream: {},
  create_protect_talkback_session: {},
  disable_protect_camera_mic: {},
  set_protect_doorbell_message: { text: 'Hello', duration_seconds: '5m' },
  play_protect_siren: { duration_seconds: 30 },
  stop_protect_siren: {},
  test_protect_siren: { volume: 1 },
  test_protect_speaker: {},
  switch_protect_relay: { output_id: 'Barrier', state: 'on', duration_seconds: '2s' },
  switch_protect_alarm_hub: { output_id: '1', state: 'on', delay_seconds: 1, duration_seconds: 2 },
  upload_protect_file: { content: GIF.toString('base64'), source: 'wave.gif' },
  record_protect_transaction: { external_id: '7', amount: 9.5, currency: 'EUR' },
  delete_protect_arm_profile: { arm_profile_id: 'Holiday' },
};

const entries = await backedEntries(({ module }) => module === 'protect');

function inputFor({ name, inputSchema: { required = [] } }) {
  return {
    ...Object.fromEntries(required.map((field) => [field, NAMED[field.replace(/_id$/, '')]])),
    ...(name.startsWith('update_') && { name: 'Renamed' }),
    ...(name.startsWith('tail_') && { duration_seconds: 0.05 }),
    ...CHANGES[name],
  };
}

test.skipIf(!haveSpecs)("the tools stand for the spec's operations, all and only those", () => {
  const operations = operationsIn('protect');
  expect(operations).toHaveLength(74);
  expect(new Set(entries.flatMap((entry) => entry.operations))).toEqual(new Set(operations));
});

test.skipIf(!haveSpecs)('the validator holds an object that is closed around `allOf`', () => {
  const path = '/proxy/protect/integration/v1/sirens/1';
  const faults = (ledSettings) =>
    specViolations([{ method: 'PATCH', path, body: { ledSettings } }]);
  expect(faults({ isEnabled: true })).toEqual([]);
  expect(faults({ isEnabled: true, colour: 'red' })).toHaveLength(1);
  expect(faults({})).toHaveLength(1);
});

describe.skipIf(!haveSpecs).each(Object.keys(ROUTES))('on %s', (route) => {
  let fleet, badReplies;
  beforeAll(async () => {
    fleet = await startProtect();
    badReplies = watchReplies(fleet.sim);
  });

  // Renaming comes last, since the others go by the names.
  const turn = ({ name }) => (name.startsWith('update_') ? 99 : Object.keys(CHANGES).indexOf(name));
  const inTurn = entries.toSorted((one, other) => turn(one) - turn(other));

  test.each(inTurn)('$name sends what it stands for, as the spec has it', async (entry) => {
    const { sim, on } = fleet;
    sim.clearRequests();
    const result = await on(route)[entry.mutates ? 'change' : 'read'](entry.name, inputFor(entry));

    expect(result.verification?.status).not.toBe('mismatch');
    expect(specViolations(sim.requests)).toEqual([]);
    expect(badReplies.splice(0)).toEqual([]);
    const way = { application: 'protect', viaConnector: route === 'shop' };
    expect(unsent(entry.operations, sim.requests, way)).toEqual([]);
  });
});

test('whatever sounds a siren, opens a gate, lowers the guard or cannot be put back is destructive', () => {
  expect(entries.filter(({ tier }) => tier === 'destructive').map(({ name }) => name)).toEqual([
    'delete_protect_arm_profile',
    'delete_protect_stream',
    'disable_protect_camera_mic',
    'disarm_protect_alarm',
    'play_protect_siren',
    'switch_protect_alarm_hub',
    'switch_protect_relay',
    'test_protect_siren',
    'trigger_protect_alarm',
  ]);
});
