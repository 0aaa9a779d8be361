// Pictures and sounds for devices to show and play.
import { hash } from 'node:crypto';
import { titleOf } from '../../fleet/model.ts';
import { checkSize } from '../../platform/files/limits.ts';
import type { ConsoleContext } from '../../tool/context.ts';
import { fileInput } from '../../tool/inputs.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { object, objects } from '../../unifi/decode/fields.ts';
import { badResponse } from '../../unifi/failures.ts';
import { invalid } from '../../util/errors.ts';
import { onProtect, protectOf, standingFor } from './api.ts';

const PATH = '/v1/files/animations';

/** The types that Protect takes, each with how its files begin when read as Latin-1. */
const MEDIA = [
  { type: 'image/gif', extension: 'gif', start: /^GIF8/ },
  { type: 'image/jpeg', extension: 'jpg', start: /^\xff\xd8\xff/ },
  { type: 'image/png', extension: 'png', start: /^\x89PNG/ },
  { type: 'audio/mpeg', extension: 'mp3', start: /^(ID3|\xff[\xe2\xe3\xf2\xf3\xfa\xfb])/ },
  { type: 'audio/mp4', extension: 'm4a', start: /^.{4}ftyp/s },
  { type: 'audio/wave', extension: 'wav', start: /^RIFF.{4}WAVE/s },
  { type: 'audio/x-caf', extension: 'caf', start: /^caff/ },
];

const tags = ['animation', 'asset', 'GIF', 'doorbell picture', 'sound'];
const { content, source } = fileInput('The file, in base64');

function mediaOf({ content, source }: { content: string; source: string }) {
  const bytes = Buffer.from(content, 'base64');
  const media = MEDIA.find(({ start }) => start.test(bytes.toString('latin1', 0, 12)));
  if (!media) {
    const kinds = MEDIA.map(({ extension }) => extension).join(', ');
    throw invalid(
      `${source} is not a picture or sound format that Protect accepts.`,
      `Give one of: ${kinds}.`,
    );
  }
  const base = source.replace(/^.*[/\\]/s, '');
  const name = /.\.\w+$/.test(base) ? base : `${base}.${media.extension}`;
  return { bytes, type: media.type, name };
}

async function listFiles(context: ConsoleContext) {
  const rows = await protectOf(context).request({ path: PATH });
  if (Array.isArray(rows)) return objects(rows);
  throw badResponse(titleOf(context), `the reply to ${PATH} is not a list`);
}

export const listProtectFiles = defineTool({
  ...onProtect,
  name: 'list_protect_files',
  tier: 'read',
  description: 'List the pictures and sounds that were uploaded for Protect devices.',
  tags,
  ...standingFor(['GET /v1/files/{id}']),
  input: {},
  run: async (_, context) => listOf(await listFiles(context)),
});

export const uploadProtectFile = defineTool({
  ...onProtect,
  name: 'upload_protect_file',
  tier: 'write',
  description: 'Upload a picture or a sound for a doorbell or another Protect device.',
  tags,
  ...standingFor(['POST /v1/files/{id}']),
  input: { content: content.meta({ ...content.meta(), contentEncoding: 'base64' }), source },
  check: (input) => void mediaOf(input),
  plan(input, { settings }) {
    const { bytes, type, name } = mediaOf(input);
    checkSize(bytes.length, input.source, settings);
    const sha256 = hash('sha256', bytes);
    const step = {
      summary: `Upload ${name} (${type}, ${bytes.length} bytes)`,
      target: { name },
      request: { method: 'POST', path: PATH, body: { file: { name, type, sha256 } } },
      data: undefined,
    };
    return { steps: [step] };
  },
  async apply(_, context, input) {
    const { bytes, type, name } = mediaOf(input);
    const form = new FormData();
    form.set('file', new Blob([bytes], { type }), name);
    const encoded = new Response(form);
    const upload = {
      contentType: encoded.headers.get('content-type') ?? '',
      bytes: new Uint8Array(await encoded.arrayBuffer()),
    };
    return object(await protectOf(context).request({ method: 'POST', path: PATH, upload }));
  },
  async verify(_, context, { name }) {
    return (await listFiles(context)).some((file) => file.name === name)
      ? { status: 'verified' }
      : { status: 'mismatch', detail: 'The file is not in the list.' };
  },
  undo: 'The API cannot delete a file.',
});
