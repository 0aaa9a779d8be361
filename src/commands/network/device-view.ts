// A device for a person. A switch has up to 54 ports, which read well only as a table.
import { details } from '../../cli/render/details.ts';
import { table } from '../../cli/render/table.ts';
import type { Screen } from '../../cli/render/view.ts';
import { object, objects } from '../../core/unifi/decode/fields.ts';
import { modelName } from '../../core/unifi/model-names.ts';
import { rowsOf } from '../../core/util/fields.ts';
import { column, optional } from '../resource-views.ts';

const PORTS = [
  column('PORT', 'idx', { align: 'right' }),
  column('STATE', 'state', { tone: (row) => (row.state === 'UP' ? 'good' : 'dim') }),
  column('MBPS', 'speedMbps', { align: 'right' }),
  column('MAX', 'maxSpeedMbps', { align: 'right' }),
  optional('CONNECTOR', 'connector'),
  optional('POE', 'poe.enabled'),
  optional('POWER', 'poe.state'),
];

const RADIOS = [
  column('GHZ', 'frequencyGHz', { align: 'right' }),
  column('CHANNEL', 'channel', { align: 'right' }),
  column('WIDTH', 'channelWidthMHz', { align: 'right' }),
  column('STANDARD', 'wlanStandard'),
];

/** `result` is one device or, across the fleet, a list of them. */
export async function describeDevices(result: unknown, screen: Screen): Promise<string> {
  const parts = [];
  for (const { interfaces, ...device } of objects(rowsOf(result) ?? [result])) {
    const { ports, radios } = object(interfaces);
    if (typeof device.model === 'string') device.model = modelName(device.model);
    parts.push(
      details(device, screen),
      await table(objects(ports), PORTS, screen),
      await table(objects(radios), RADIOS, screen),
    );
  }
  return parts.filter(Boolean).join('\n\n');
}
