import { classicDevice } from '../../../unifi/decode/classic.ts';
import { text } from '../../../unifi/decode/fields.ts';
import { isEndOfLife, modelName } from '../../../unifi/model-names.ts';
import { defineSource } from '../../findings/source.ts';
import { siteRows } from './site-rows.ts';

export const devices = defineSource('the devices', async (reader) =>
  (await siteRows(reader, '/stat/device'))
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
