import * as z from 'zod';
import { freshnessInput } from '../../fleet/freshness.ts';
import { siteIdOf } from '../../fleet/model.ts';
import { isOfKind, kindInput } from '../../tool/device-kinds.ts';
import { window } from '../../tool/inputs.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { DEVICE_STATES, isDeviceState } from '../../unifi/device-states.ts';
import { isEndOfLife, modelName } from '../../unifi/model-names.ts';
import { roleOf } from '../../unifi/role.ts';
import { compareVersions, parseVersion } from '../../util/identifiers.ts';
import type { DeviceRecord } from './parts.ts';
import { ageOf, readFleet, whereOf } from './read.ts';
import { isModel, modelInput } from './versions.ts';

const filters = {
  model: modelInput,
  kind: kindInput,
  state: z
    .string()
    .trim()
    .transform((state) => state.toUpperCase().replace(/[\s-]/g, '_'))
    .refine(isDeviceState, `expected one of ${DEVICE_STATES.join(', ').toLowerCase()}`)
    .optional()
    .describe('Only devices in this state, such as online or offline'),
  firmware_below: z
    .string()
    .refine((text) => parseVersion(text) !== null, 'expected a version, such as 6.6.77')
    .optional()
    .describe('Only devices on firmware older than this'),
  upgradable: z.boolean().optional().describe('Only devices for which an upgrade is offered'),
  end_of_life: z.boolean().optional().describe('Only models that get no more security updates'),
};

export const fleetInventory = defineTool({
  name: 'fleet_inventory',
  module: 'fleet',
  tier: 'read',
  description:
    'List every device in the fleet, with its site, model, state, firmware, serial and end of life.',
  tags: ['devices', 'assets', 'hardware', 'outdated', 'old', 'offline', 'export', 'spreadsheet'],
  target: 'fleet',
  input: { ...filters, ...window, ...freshnessInput },
  async run({ offset = 0, limit, ...input }, context) {
    const { of, errors, age } = await readFleet(input, context, ['devices']);
    const rows = of.devices.flatMap((reading) => {
      const { controller, console, site, qualified_name } = whereOf(reading);
      const { age_seconds, stale } = ageOf(reading);
      const site_id = siteIdOf(reading.site);
      // Spelled out, since spreading is several times slower over 200,000 rows.
      return reading.content
        .filter((device) => passes(device, input))
        .map((device) => ({
          controller,
          console,
          site,
          site_id,
          name: device.name,
          model: device.model && modelName(device.model),
          mac: device.mac,
          ip: device.ip,
          state: device.state,
          firmware_version: device.firmware_version,
          upgradable: device.upgradable,
          id: device.id,
          age_seconds,
          stale,
          ...(qualified_name && { qualified_name }),
          role: device.role ?? roleOf({ model: device.model }),
          disabled: device.disabled ?? null,
          serial: serialOf(device),
          end_of_life: isEndOfLife(device),
        }));
    });
    const shown = rows.slice(offset, limit && offset + limit);
    return {
      offset,
      limit: limit ?? null,
      totalCount: rows.length,
      ...listOf(shown),
      errors,
      ...age,
    };
  },
});

/** The official APIs give no serial, but a Network device's serial is the digits of its MAC. */
function serialOf({ serial, mac }: DeviceRecord): string | null {
  return serial ?? mac?.replaceAll(':', '').toUpperCase() ?? null;
}

function passes(device: DeviceRecord, wanted: z.output<z.ZodObject<typeof filters>>): boolean {
  const { model, kind, state, firmware_below, upgradable, end_of_life } = wanted;
  return (
    isModel(device, model) &&
    isOfKind(device, kind) &&
    (state === undefined || device.state === state) &&
    (upgradable === undefined || (device.upgradable === true) === upgradable) &&
    (end_of_life === undefined || (isEndOfLife(device) === true) === end_of_life) &&
    (firmware_below === undefined || isOlder(device.firmware_version ?? '', firmware_below))
  );
}

/** Firmware that is unknown is not known to be old. */
function isOlder(version: string, than: string): boolean {
  return parseVersion(version) !== null && compareVersions(version, than) < 0;
}
