import { toolCommand } from '../../cli/command.ts';
import { formatValue } from '../../cli/render/format.ts';
import { formatTime } from '../../cli/render/time.ts';
import type { Column } from '../../cli/render/view.ts';
import { diffFields } from '../../core/tool/diff.ts';
import type { JsonObject } from '../../core/util/values.ts';
import { column } from '../resource-views.ts';
import { at } from './views.ts';

const flagNames = { device_id: 'device', types: 'type' };

const ENVELOPE = ['received_at', 'action', 'device_name', 'id', 'modelKey'];
const EVENT_BASICS = [...ENVELOPE, 'type', 'device', 'start'];

/** Rows are printed one by one, so only a fixed width lines them up. */
const fixed = (header: string, path: string, width: number): Column =>
  column(header.padEnd(width), path);

const leading = [
  { header: 'TIME', value: (row: JsonObject) => formatTime(String(row.received_at), 'second') },
  fixed('ACTION', 'action', 6),
  fixed('DEVICE', 'device_name', 20),
];

const details = (known: string[]): Column => ({
  header: 'DETAILS',
  value(row: JsonObject) {
    const others = Object.entries(row).filter(([field]) => !known.includes(field));
    const leaves = diffFields({}, Object.fromEntries(others));
    return leaves.map(({ field, to }) => `${field}=${formatValue(to)}`).join(' ');
  },
});

export const topics = { 'protect event': 'Motion, rings and detections, as they happen' };

export default {
  'protect event tail': toolCommand({
    tool: 'tail_protect_events',
    follows: true,
    flagNames,
    examples: [
      ['Watch for five seconds', at('event tail --duration 5s')],
      ['Wait for the next event at the gate', at('event tail --device Gate --limit 1 --json')],
    ],
    view: { columns: [...leading, fixed('TYPE', 'type', 21), details(EVENT_BASICS)] },
  }),
  'protect device tail': toolCommand({
    tool: 'tail_protect_devices',
    follows: true,
    flagNames,
    examples: [['Watch for five seconds', at('device tail --duration 5s')]],
    view: { columns: [...leading, details(ENVELOPE)] },
  }),
};
