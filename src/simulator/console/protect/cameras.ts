// A camera's picture, streams, movement and microphone.
import { binary, fieldsOf, json } from '../../server/messages.ts';
import { atLeast } from '../../state/facts.ts';
import type { Console } from '../../state/types.ts';
import { command, toDevice } from './actions.ts';
import { demand, NO_CONTENT, type Routes } from './api.ts';
import { estateOf, type Thing } from './estate.ts';
import { change, newId, thingOf } from './things.ts';

const QUALITIES = ['high', 'medium', 'low', 'package'];

/** A plain grey JPEG of 640 by 360, in which each 8 by 8 block takes two zero bits. */
const PICTURE = Buffer.from(
  [
    'ffd8',
    `ffdb004300${'01'.repeat(64)}`, // Quantisation table
    'ffc0000b080168028001011100', // Size
    `ffc400140001${'00'.repeat(16)}`, // Huffman tables of one code each
    `ffc400141001${'00'.repeat(16)}`,
    `ffda0008010100003f00${'00'.repeat((80 * 45) / 4)}`,
    'ffd9',
  ].join(''),
  'hex',
);

const streamsOf = (console: Console, id: string) =>
  (estateOf(console).streams[thingOf(console, 'cameras', id).id] ??= {});

function offered(camera: Thing, asked: unknown): string[] {
  demand(Array.isArray(asked) && asked.length > 0, 'qualities is required');
  return asked.map(String).map((quality) => {
    const exists = quality === 'package' ? camera.hasPackageCamera : QUALITIES.includes(quality);
    demand(exists, `The camera has no ${quality} channel`);
    return quality;
  });
}

function moving(camera: Thing, activePatrolSlot: number | null) {
  demand(String(camera.type).includes('PTZ'), 'The camera does not support PTZ');
  return { activePatrolSlot };
}

export const cameraRoutes: Routes = [
  {
    ...toDevice('GET', 'cameras', 'snapshot', (camera, { query, console }) => {
      demand(!query.has('channel') || atLeast(estateOf(console).version, '7.1'), 'Unknown channel');
      if (query.get('channel') === 'package') offered(camera, ['package']);
      return binary('image/jpeg', [PICTURE]);
    }),
    query: ['channel', 'highQuality'],
  },
  command('cameras', 'ptz/goto/{slot}', (camera) => moving(camera, null)),
  command('cameras', 'ptz/patrol/stop', (camera) => moving(camera, null)),
  command('cameras', 'ptz/patrol/start/{slot}', (camera, _, param) =>
    moving(camera, Number(param('slot'))),
  ),
  toDevice('POST', 'cameras', 'disable-mic-permanently', (camera, { console }) =>
    json(change(console, camera, { isMicEnabled: false, micVolume: 0 })),
  ),
  toDevice('POST', 'cameras', 'talkback-session', () =>
    json({ url: 'rtp://192.0.2.20:7004', codec: 'opus', samplingRate: 24_000, bitsPerSample: 16 }),
  ),
  {
    on: 'GET /v1/cameras/{id}/rtsps-stream',
    handle({ console, param }) {
      const streams = streamsOf(console, param('id'));
      return json(Object.fromEntries(QUALITIES.map((one) => [one, streams[one] ?? null])));
    },
  },
  {
    on: 'POST /v1/cameras/{id}/rtsps-stream',
    handle({ console, param, body }) {
      const streams = streamsOf(console, param('id'));
      const asked = offered(thingOf(console, 'cameras', param('id')), fieldsOf(body).qualities);
      for (const one of asked) streams[one] ??= `rtsps://192.0.2.1:7441/${newId()}?enableSrtp`;
      return json(Object.fromEntries(asked.map((one) => [one, streams[one]])));
    },
  },
  {
    on: 'DELETE /v1/cameras/{id}/rtsps-stream',
    query: ['qualities'],
    handle({ console, param, query }) {
      const asked = offered(thingOf(console, 'cameras', param('id')), query.getAll('qualities'));
      for (const one of asked) Reflect.deleteProperty(streamsOf(console, param('id')), one);
      return NO_CONTENT;
    },
  },
  {
    on: 'POST /v1/pos/cameras/{id}/transactions',
    handle({ console, param, body }) {
      const { externalId } = fieldsOf(body);
      demand(typeof externalId === 'string', 'externalId is required');
      const key = `${thingOf(console, 'cameras', param('id')).id}/${externalId}`;
      const { transactions } = estateOf(console);
      return json({ created: !(key in transactions), eventId: (transactions[key] ??= newId()) });
    },
  },
];
