// The message on a doorbell's screen.
import * as z from 'zod';
import { reference } from '../../resources/read-tools.ts';
import { object } from '../../unifi/decode/fields.ts';
import { invalid } from '../../util/errors.ts';
import { duration, type JsonObject } from '../../util/values.ts';
import { defineAction } from './action.ts';
import { findConnected } from './api.ts';
import { cameras } from './protect.resource.ts';

const NAME = 'set_protect_doorbell_message';
const PRESETS = ['DO_NOT_DISTURB', 'LEAVE_PACKAGE_AT_DOOR'] as const;

/** The API cannot remove a message, so it is replaced by one that has already expired. */
const EXPIRED = { type: 'DO_NOT_DISTURB', resetAt: 0 };

const isPreset = (type: unknown) => PRESETS.some((preset) => preset === type);

/** The input that asks for a message, with null for the other kinds. */
function showing({ lcdMessage }: JsonObject) {
  const { type, text, resetAt } = object(lcdMessage);
  const live = typeof resetAt === 'number' && resetAt < Date.now() ? undefined : type;
  return {
    text: live === 'CUSTOM_MESSAGE' ? text : null,
    image: live === 'IMAGE' ? text : null,
    preset: isPreset(live) ? live : null,
  };
}

/** A message with a time limit may have run out by the undo, so only a lasting one comes back. */
function inputToRestore(camera: JsonObject): JsonObject {
  const shown = Object.entries(showing(camera)).find(([, value]) => value);
  const lasting = shown && object(camera.lcdMessage).resetAt === null;
  return lasting ? { [shown[0]]: shown[1], forever: true } : { clear: true };
}

export const setProtectDoorbellMessage = defineAction({
  name: NAME,
  operation: 'PATCH /v1/cameras/{id}',
  tier: 'write',
  description: "Show a message or a picture on a doorbell's screen, or clear it.",
  tags: ['LCD', 'display', 'do not disturb', 'leave package'],
  input: {
    camera_id: reference(cameras),
    text: z.string().trim().min(1).optional().describe('The words to show'),
    preset: z.enum(PRESETS).optional().describe('A built-in message'),
    image: z.string().trim().min(1).optional().describe('An uploaded file, by its stored name'),
    clear: z.boolean().optional().describe('Remove the message'),
    duration_seconds: duration.optional().describe("How long (default: the recorder's setting)"),
    forever: z.boolean().optional().describe('Show it until it is changed'),
  },
  check({ text, preset, image, clear, duration_seconds, forever }) {
    const given = (...values: unknown[]) => values.filter(Boolean).length;
    if (given(text, preset, image, clear) !== 1) {
      throw invalid(
        'A doorbell shows one message at a time.',
        'Give one of text, preset, image and clear.',
      );
    }
    if (given(duration_seconds, forever, clear) > 1) {
      throw invalid('These contradict each other.', 'Give one of duration, forever and clear.');
    }
  },
  stateOf: showing,
  fromReply: ({ lcdMessage }) => ({ lcdMessage }),
  async order({ camera_id, text, preset, image, clear, duration_seconds, forever }, context) {
    const camera = await findConnected(cameras, camera_id, context);
    const message = preset
      ? { type: preset }
      : { type: image ? 'IMAGE' : 'CUSTOM_MESSAGE', text: image ?? text };
    const lcdMessage = clear ? EXPIRED : { ...message, ...(forever && { resetAt: null }) };
    const span = duration_seconds ? ` for ${duration_seconds} s` : '';
    return {
      summary: `${clear ? 'Clear the' : 'Show a'} message on ${camera.name}${span}`,
      subject: camera,
      request: { method: 'PATCH', path: camera.path, body: { lcdMessage } },
      after: showing({ lcdMessage }),
      skipIfDone: clear,
      undo: { tool: NAME, input: { camera_id: camera.id, ...inputToRestore(camera.fields) } },
    };
  },
  atSending(request, { duration_seconds }) {
    if (!duration_seconds) return request;
    const resetAt = Date.now() + Math.ceil(duration_seconds * 1000);
    const lcdMessage = { ...object(object(request.body).lcdMessage), resetAt };
    return { ...request, body: { lcdMessage } };
  },
});
