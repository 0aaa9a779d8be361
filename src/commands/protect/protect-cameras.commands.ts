import { toolCommand } from '../../cli/command.ts';
import { objects } from '../../core/unifi/decode/fields.ts';
import { column, reversible, sentence } from '../resource-views.ts';
import { at, secretsHint } from './views.ts';

const args = ['camera_id'];
const flagNames = { qualities: 'quality' };
const streamColumns = ['quality', column('ADDRESS', 'url')];

export const topics = {
  'protect patrol': 'Patrols of PTZ cameras',
  'protect stream': 'RTSPS streams from cameras',
  'protect file': 'Pictures and sounds for devices',
  'protect transaction': 'Sales and refunds, shown over footage',
};

export default {
  'protect camera snapshot': toolCommand({
    tool: 'get_protect_snapshot',
    args,
    out: 'required',
    examples: [['Save what it sees now', at('camera snapshot Gate --out gate.jpg')]],
    view: sentence('Saved the picture from {name} as {path}.'),
  }),
  'protect camera move': toolCommand({
    tool: 'move_protect_camera',
    args,
    examples: [
      ['Go to a preset', at('camera move Gate --preset 2')],
      ['Go home', at('camera move Gate')],
    ],
    view: sentence('Told {name} to move.'),
  }),
  'protect camera message': toolCommand({
    tool: 'set_protect_doorbell_message',
    args: ['camera_id', 'text'],
    examples: [
      ['Show some words', at('camera message "Front door" "Back at two" --duration 1h')],
      ['Clear the screen', at('camera message "Front door" --clear')],
    ],
    view: reversible('Changed what {name} shows.'),
  }),
  'protect camera disable-mic': toolCommand({
    tool: 'disable_protect_camera_mic',
    args,
    examples: [['Never record sound again', at('camera disable-mic Till')]],
    view: sentence('Disabled the microphone of {name}.'),
  }),
  'protect camera talkback': toolCommand({
    tool: 'create_protect_talkback_session',
    args,
    examples: [['Get an address to speak to', at('camera talkback "Front door" --show-secrets')]],
    view: {
      ...sentence('Send {codec} at {samplingRate} Hz and {bitsPerSample} bits to {url}'),
      summary: secretsHint,
    },
  }),
  'protect patrol start': toolCommand({
    tool: 'start_protect_patrol',
    args,
    examples: [['Start the second patrol', at('patrol start Gate --slot 1')]],
    view: reversible('Started patrol {slot} on {name}.'),
  }),
  'protect patrol stop': toolCommand({
    tool: 'stop_protect_patrol',
    args,
    examples: [['Stop it', at('patrol stop Gate')]],
    view: reversible('Stopped the patrol on {name}.'),
  }),
  'protect stream list': toolCommand({
    tool: 'list_protect_streams',
    args,
    examples: [['See their addresses', at('stream list Gate --show-secrets')]],
    view: { empty: 'No streams.', columns: streamColumns, summary: secretsHint },
  }),
  'protect stream create': toolCommand({
    tool: 'create_protect_stream',
    args,
    flagNames,
    examples: [['Offer two qualities', at('stream create Gate --quality high,low')]],
    view: {
      rows: ({ streams }) => objects(streams),
      columns: streamColumns,
      summary: (result) =>
        secretsHint(result) && 'To see an address: unifi protect stream list CAMERA --show-secrets',
    },
  }),
  'protect stream delete': toolCommand({
    tool: 'delete_protect_stream',
    args,
    flagNames,
    examples: [['Revoke all its addresses', at('stream delete Gate')]],
    view: reversible('Deleted streams from {name}: {qualities}.'),
  }),
  'protect file list': toolCommand({
    tool: 'list_protect_files',
    examples: [['See what was uploaded', at('file list')]],
    view: { empty: 'No files.', columns: ['name', column('UPLOADED AS', 'originalName')] },
  }),
  'protect file upload': toolCommand({
    tool: 'upload_protect_file',
    file: 'argument',
    examples: [['Upload a picture for a doorbell', at('file upload gate.jpg')]],
    view: sentence('Uploaded it as {name}.'),
  }),
  'protect transaction record': toolCommand({
    tool: 'record_protect_transaction',
    args,
    examples: [
      [
        'Record a sale',
        at('transaction record Till --external-id 1042 --amount 9.5 --currency EUR'),
      ],
    ],
    view: {
      ...sentence('It is recorded as event {eventId}.'),
      summary: ({ created }) => (created === false ? 'Protect already had it.' : undefined),
    },
  }),
};
