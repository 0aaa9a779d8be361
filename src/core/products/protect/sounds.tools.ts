// Sirens and speakers. Whatever sounds a siren is destructive, since people will act on it.
import * as z from 'zod';
import type { Tier } from '../../platform/roles.ts';
import { reference } from '../../resources/read-tools.ts';
import { operationsOf, type Resource } from '../../resources/resource.ts';
import { object } from '../../unifi/decode/fields.ts';
import { duration, type JsonObject } from '../../util/values.ts';
import { defineAction, post } from './action.ts';
import { findConnected } from './api.ts';
import { sirens, speakers } from './protect.resource.ts';

const SIREN_SECONDS = [5, 10, 20, 30];

const siren_id = reference(sirens);
const sirenState = ({ sirenStatus }: JsonObject) => ({ isActive: object(sirenStatus).isActive });

export const playProtectSiren = defineAction({
  name: 'play_protect_siren',
  operation: 'POST /v1/sirens/{id}/play',
  tier: 'destructive',
  description: 'Sound a siren, for up to 30 seconds.',
  tags: ['alarm', 'noise', 'deter'],
  input: {
    siren_id,
    duration_seconds: duration
      .refine((seconds) => SIREN_SECONDS.includes(seconds), 'must be 5s, 10s, 20s or 30s')
      .optional()
      .meta({ format: 'seconds', description: 'How long: 5s (the default), 10s, 20s or 30s' }),
  },
  stateOf: sirenState,
  async order({ siren_id, duration_seconds = 5 }, context) {
    const siren = await findConnected(sirens, siren_id, context);
    return {
      summary: `Sound siren ${siren.name} for ${duration_seconds} s`,
      subject: siren,
      request: post(siren, 'play', { duration: duration_seconds }),
      after: { isActive: true },
      result: { duration_seconds },
      undo: 'It stops by itself, or with `unifi protect siren stop`.',
    };
  },
});

export const stopProtectSiren = defineAction({
  name: 'stop_protect_siren',
  operation: 'POST /v1/sirens/{id}/stop',
  tier: 'write',
  description: 'Silence a siren. The request is sent even if Protect thinks that it is quiet.',
  tags: ['alarm', 'noise', 'quiet', 'turn off'],
  input: { siren_id },
  stateOf: sirenState,
  async order({ siren_id }, context) {
    const siren = await findConnected(sirens, siren_id, context);
    return {
      summary: `Silence siren ${siren.name}`,
      subject: siren,
      request: post(siren, 'stop'),
      after: { isActive: false },
      undo: 'To sound it again, use `unifi protect siren play`.',
    };
  },
});

function soundTest(resource: Resource, tier: Tier, quietest: number) {
  const [noun] = resource.nouns;
  const volume = z.int().min(quietest).max(100).optional();
  return defineAction({
    name: `test_protect_${noun}`,
    operation: operationsOf(resource, 'POST', '/{id}/test-sound').join(),
    tier,
    description: `Play a ${noun}'s test sound.`,
    tags: ['volume', 'check', 'hear'],
    input: {
      [`${noun}_id`]: reference(resource),
      volume: volume.describe(`From ${quietest} to 100 (default: its own setting)`),
    },
    async order(input: JsonObject, context) {
      const device = await findConnected(resource, String(input[`${noun}_id`]), context);
      return {
        summary: `Play the test sound on ${noun} ${device.name}`,
        subject: device,
        request: post(device, 'test-sound', { volume: input.volume }),
        undo: 'The sound has been played.',
      };
    },
  });
}

export const soundTests = [soundTest(sirens, 'destructive', 1), soundTest(speakers, 'write', 0)];
