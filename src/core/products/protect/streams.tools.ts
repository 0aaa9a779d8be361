// A camera's RTSPS streams. The last part of an address is all that a viewer needs, so redaction
// hides it, and no plan or read-back holds more than whether a stream exists.
import * as z from 'zod';
import { reference } from '../../resources/read-tools.ts';
import type { ConsoleContext } from '../../tool/context.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { text } from '../../unifi/decode/fields.ts';
import type { JsonObject } from '../../util/values.ts';
import { defineAction } from './action.ts';
import { find, onProtect, type ProtectMatch, readObject, standingFor } from './api.ts';
import { requirePackageCamera } from './package-camera.ts';
import { cameras } from './protect.resource.ts';

const QUALITIES = ['high', 'medium', 'low', 'package'] as const;
const OPERATION_PATH = '/v1/cameras/{id}/rtsps-stream';

const camera_id = reference(cameras);
const qualities = z.array(z.enum(QUALITIES)).min(1);
const tags = ['RTSP', 'RTSPS', 'video feed', 'URL', 'VLC'];

async function streamsOf(camera: ProtectMatch, context: ConsoleContext): Promise<ProtectMatch> {
  const path = `${camera.path}/rtsps-stream`;
  return { ...camera, path, fields: await readObject(context, path) };
}

/** Any other field is no stream, and under the name `url` would escape redaction. */
const rowsOf = (streams: JsonObject) =>
  Object.entries(streams).flatMap(([quality, url]) =>
    /^rtsp[sx]?:\/\//i.test(text(url) ?? '') ? [{ quality, url }] : [],
  );

const existing = (streams: JsonObject) =>
  Object.fromEntries(QUALITIES.map((quality) => [quality, text(streams[quality]) !== null]));

const each = (chosen: readonly string[], exists: boolean) =>
  Object.fromEntries(chosen.map((quality) => [quality, exists]));

export const listProtectStreams = defineTool({
  ...onProtect,
  name: 'list_protect_streams',
  tier: 'read',
  description: "List a camera's RTSPS streams. Their addresses are secrets.",
  tags,
  ...standingFor([`GET ${OPERATION_PATH}`]),
  input: { camera_id },
  async run({ camera_id }, context) {
    const { fields } = await streamsOf(await find(cameras, camera_id, context), context);
    return listOf(rowsOf(fields));
  },
});

export const createProtectStream = defineAction({
  name: 'create_protect_stream',
  operation: `POST ${OPERATION_PATH}`,
  tier: 'write',
  description:
    "Offer a camera's video as an RTSPS stream, which anyone with its address can watch.",
  tags,
  input: {
    camera_id,
    qualities: qualities.default(['high']).describe(`Any of ${QUALITIES.join(', ')}`),
  },
  stateOf: existing,
  fromReply: (streams) => ({ streams: rowsOf(streams) }),
  async order({ camera_id, qualities }, context) {
    const camera = await find(cameras, camera_id, context);
    if (qualities.includes('package')) requirePackageCamera(camera);
    const subject = await streamsOf(camera, context);
    // Asking again for one that exists might change the address that others are using.
    const missing = [...new Set(qualities)].filter((one) => !text(subject.fields[one]));
    return {
      summary: `Create streams from camera ${camera.name}: ${missing.join(', ')}`,
      subject,
      request: { method: 'POST', path: subject.path, body: { qualities: missing } },
      after: each(missing, true),
      skipIfDone: true,
      undo: { tool: 'delete_protect_stream', input: { camera_id: camera.id, qualities: missing } },
    };
  },
});

export const deleteProtectStream = defineAction({
  name: 'delete_protect_stream',
  operation: `DELETE ${OPERATION_PATH}`,
  tier: 'destructive',
  description: "Delete a camera's RTSPS streams, which cuts off whatever watches or records them.",
  tags: [...tags, 'revoke'],
  input: {
    camera_id,
    qualities: qualities.optional().describe(`Any of ${QUALITIES.join(', ')} (default: all)`),
  },
  stateOf: existing,
  async order({ camera_id, qualities = QUALITIES }, context) {
    const subject = await streamsOf(await find(cameras, camera_id, context), context);
    const doomed = [...new Set(qualities)].filter((one) => text(subject.fields[one]));
    return {
      summary: `Delete streams from camera ${subject.name}: ${doomed.join(', ')}`,
      subject,
      request: { method: 'DELETE', path: subject.path, query: { qualities: doomed } },
      after: each(doomed, false),
      skipIfDone: true,
      warnings: ['A stream that is made again, even by undo, has a new address.'],
      result: { qualities: doomed },
      undo: { tool: 'create_protect_stream', input: { camera_id: subject.id, qualities: doomed } },
    };
  },
});
