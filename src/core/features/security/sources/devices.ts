import { classicDevice } from '../../../unifi/decode/classic.ts';
import { number, text } from '../../../unifi/decode/fields.ts';
import { isEndOfLife, modelName } from '../../../unifi/model-names.ts';
import { UnifiError } from '../../../util/errors.ts';
import { defineSource, type SiteReader } from '../../findings/source.ts';
import { siteRows } from './site-rows.ts';

/** An empty list is believed only where the site's health counts no device either, as at a new site. */
async function deviceRows(reader: SiteReader) {
  const rows = await siteRows(reader, '/stat/device');
  if (rows.length > 0) return rows;
  const health = await siteRows(reader, '/stat/health');
  const counts = health.flatMap(({ num_adopted }) => number(num_adopted) ?? []);
  if (counts.length > 0 && counts.every((count) => count === 0)) return rows;
  throw new UnifiError(
    'unsupported',
    'The controller lists no devices, and its health does not confirm that the site has none.',
  );
}

export const devices = defineSource('the devices', async (reader) =>
  (await deviceRows(reader))
    .map(classicDevice)
    .filter(({ adopted }) => adopted !== false)
    .map((device) => ({
      id: device.macAddress,
      name: device.name ?? device.macAddress ?? 'unnamed',
      model: modelName(device.model ?? 'unknown model'),
      isGateway: device.role === 'gateway',
      endOfLife: isEndOfLife(device),
      firmware: device.firmwareVersion,
      upgradable: device.firmwareUpdatable,
      offered: text(device.availableFirmwareVersion),
    })),
);

/** Behind another maker's router, a site keeps its gateway settings and nothing enforces them. */
export const hasGateway = defineSource('the devices', async (reader) =>
  (await reader.get(devices)).some(({ isGateway }) => isGateway),
);
