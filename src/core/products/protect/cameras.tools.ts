// A camera's picture, movement, microphone and speaker.
import * as z from 'zod';
import { titleOf } from '../../fleet/model.ts';
import { reference } from '../../resources/read-tools.ts';
import { defineTool } from '../../tool/tool.ts';
import type { Reversing } from '../../tool/undo.ts';
import { badResponse } from '../../unifi/failures.ts';
import { REDACTED } from '../../util/redact.ts';
import type { JsonObject } from '../../util/values.ts';
import { defineAction, post } from './action.ts';
import { findConnected, onProtect, type ProtectMatch, protectOf, standingFor } from './api.ts';
import { requirePackageCamera, requirePackageSnapshots } from './package-camera.ts';
import { cameras } from './protect.resource.ts';

const HOME_PRESET = -1;

const camera_id = reference(cameras);
const ptzTags = ['PTZ', 'pan', 'tilt', 'zoom'];

export const getProtectSnapshot = defineTool({
  ...onProtect,
  name: 'get_protect_snapshot',
  tier: 'read',
  audited: true,
  oneTarget: true,
  description: 'Take a picture of what a camera sees now. Each one is audited.',
  tags: ['photo', 'still', 'image', 'JPEG', 'look', 'CCTV'],
  ...standingFor(['GET /v1/cameras/{id}/snapshot']),
  input: {
    camera_id,
    channel: z.enum(['main', 'package']).optional().describe("A doorbell's main or lower lens"),
    high_quality: z.boolean().optional().describe('Ask for 1080p or more'),
  },
  async run({ camera_id, channel, high_quality }, context) {
    const camera = await findConnected(cameras, camera_id, context);
    const isPackage = channel === 'package';
    if (isPackage) {
      requirePackageCamera(camera);
      await requirePackageSnapshots(context);
    }
    const { contentType, body } = await protectOf(context).download({
      path: `${camera.path}/snapshot`,
      // The main lens is the default, and Protect before 7.1 has no `channel`.
      query: { channel: isPackage ? channel : undefined, highQuality: high_quality },
    });
    try {
      if (!contentType?.startsWith('image/')) {
        throw badResponse(titleOf(context), `the snapshot from ${camera.name} is not a picture`);
      }
      return {
        id: camera.id,
        name: camera.name,
        ...(await context.deliver({ contentType, body })),
      };
    } finally {
      body.destroy();
    }
  },
});

export const moveProtectCamera = defineAction({
  name: 'move_protect_camera',
  operation: 'POST /v1/cameras/{id}/ptz/goto/{id}',
  tier: 'write',
  description: 'Point a PTZ camera at one of its presets, or at its home position.',
  tags: [...ptzTags, 'goto', 'turn', 'aim'],
  input: {
    camera_id,
    preset: z
      .int()
      .min(HOME_PRESET)
      .optional()
      .describe("The preset's slot, from 0 (default: home)"),
  },
  async order({ camera_id, preset = HOME_PRESET }, context) {
    const camera = await findConnected(cameras, camera_id, context);
    const position = preset === HOME_PRESET ? 'its home position' : `preset ${preset}`;
    return {
      summary: `Move camera ${camera.name} to ${position}`,
      subject: camera,
      request: post(camera, `ptz/goto/${preset}`),
      result: { preset },
      undo: 'Protect does not say where a camera was pointing.',
    };
  },
});

const patrolState = ({ activePatrolSlot }: JsonObject) => ({ activePatrolSlot });

function patrolAsItWas({ id, fields }: ProtectMatch): Reversing {
  const slot = fields.activePatrolSlot;
  return typeof slot === 'number'
    ? { tool: 'start_protect_patrol', input: { camera_id: id, slot } }
    : { tool: 'stop_protect_patrol', input: { camera_id: id } };
}

export const startProtectPatrol = defineAction({
  name: 'start_protect_patrol',
  operation: 'POST /v1/cameras/{id}/ptz/patrol/start/{id}',
  tier: 'write',
  description: "Start one of a PTZ camera's patrols.",
  tags: [...ptzTags, 'tour'],
  input: { camera_id, slot: z.int().min(0).max(4).default(0).describe('The patrol, from 0 to 4') },
  stateOf: patrolState,
  async order({ camera_id, slot }, context) {
    const camera = await findConnected(cameras, camera_id, context);
    return {
      summary: `Start patrol ${slot} on camera ${camera.name}`,
      subject: camera,
      request: post(camera, `ptz/patrol/start/${slot}`),
      after: { activePatrolSlot: slot },
      skipIfDone: true,
      result: { slot },
      undo: patrolAsItWas(camera),
    };
  },
});

export const stopProtectPatrol = defineAction({
  name: 'stop_protect_patrol',
  operation: 'POST /v1/cameras/{id}/ptz/patrol/stop',
  tier: 'write',
  description: "Stop a PTZ camera's patrol.",
  tags: [...ptzTags, 'tour'],
  input: { camera_id },
  stateOf: patrolState,
  async order({ camera_id }, context) {
    const camera = await findConnected(cameras, camera_id, context);
    return {
      summary: `Stop the patrol on camera ${camera.name}`,
      subject: camera,
      request: post(camera, 'ptz/patrol/stop'),
      after: { activePatrolSlot: null },
      skipIfDone: 'activePatrolSlot' in camera.fields,
      undo: patrolAsItWas(camera),
    };
  },
});

export const disableProtectMic = defineAction({
  name: 'disable_protect_camera_mic',
  operation: 'POST /v1/cameras/{id}/disable-mic-permanently',
  tier: 'destructive',
  description: "Disable a camera's microphone for good. Only a factory reset brings it back.",
  tags: ['mute', 'audio', 'privacy', 'permanently'],
  input: { camera_id },
  stateOf: ({ isMicEnabled }) => ({ isMicEnabled }),
  fromReply: ({ isMicEnabled }) => ({ isMicEnabled }),
  async order({ camera_id }, context) {
    const camera = await findConnected(cameras, camera_id, context);
    const finality = 'Only a factory reset of the camera brings its microphone back.';
    return {
      summary: `Permanently disable the microphone of camera ${camera.name}`,
      subject: camera,
      request: post(camera, 'disable-mic-permanently'),
      after: { isMicEnabled: false },
      warnings: [finality],
      undo: finality,
    };
  },
});

export const createProtectTalkback = defineAction({
  name: 'create_protect_talkback_session',
  operation: 'POST /v1/cameras/{id}/talkback-session',
  tier: 'write',
  description:
    "Open a session for sending sound to a camera's speaker. Its address is a secret, so ask for secrets to be shown.",
  tags: ['two-way audio', 'intercom', 'speak'],
  input: { camera_id },
  // Anyone with the URL can speak through the camera, but it holds no token that redaction would
  // find.
  conceal: (result) => ('url' in result ? { ...result, url: REDACTED } : result),
  async order({ camera_id }, context) {
    const camera = await findConnected(cameras, camera_id, context);
    return {
      summary: `Open a talkback session on camera ${camera.name}`,
      subject: camera,
      request: post(camera, 'talkback-session'),
      undo: 'The API cannot close a talkback session.',
    };
  },
});
