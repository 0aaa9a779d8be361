// What Protect's commands share.
import type { Column } from '../../cli/render/view.ts';
import { valueAt } from '../../core/util/fields.ts';
import { REDACTED } from '../../core/util/redact.ts';
import type { JsonObject } from '../../core/util/values.ts';
import { column, optional } from '../resource-views.ts';

/** An example, aimed at a console of the demo. */
export const at = (line: string) => `protect ${line} -c harbour-dental`;

export const state = column('STATE', 'state', {
  tone: (row) => (row.state === 'CONNECTED' ? 'good' : 'bad'),
});

export const deviceColumns = (...own: Column[]) => [
  'name',
  optional('MODEL', 'type'),
  state,
  ...own,
  optional('MAC', 'mac'),
];

export const battery = (path = 'wirelessConnectionState.batteryStatus') =>
  column('BATTERY %', `${path}.percentage`, {
    align: 'right',
    optional: true,
    tone: (row) => (valueAt(row, `${path}.isLow`) === true ? 'bad' : undefined),
  });

export const secretsHint = (result: JsonObject) =>
  JSON.stringify(result).includes(REDACTED)
    ? 'An address is a secret. Add --show-secrets to see it.'
    : undefined;
