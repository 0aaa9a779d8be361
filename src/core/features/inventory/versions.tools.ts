import { freshnessInput } from '../../fleet/freshness.ts';
import { placeOf, targetOfConsole } from '../../fleet/model.ts';
import { isOfKind, kindInput } from '../../tool/device-kinds.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import type { InventoryReading } from './parts.ts';
import { ageOf, readFleet } from './read.ts';
import { isModel, lags, modelInput, newestOf, spreadOf } from './versions.ts';

export const fleetCompareVersions = defineTool({
  name: 'fleet_compare_versions',
  module: 'fleet',
  tier: 'read',
  description:
    "Show each model's firmware spread, and the sites that lag behind the newest in the fleet. `consoles` has each console's Network and UniFi OS versions.",
  tags: ['firmware', 'drift', 'outdated', 'behind', 'upgrade', 'patch'],
  target: 'fleet',
  input: { model: modelInput, kind: kindInput, ...freshnessInput },
  async run(input, context) {
    const { of, errors, age } = await readFleet(input, context, ['devices', 'versions']);
    const installations = of.devices.flatMap((reading) =>
      reading.content
        .filter((device) => isModel(device, input.model) && isOfKind(device, input.kind))
        .map(({ model, firmware_version }) => ({ model, version: firmware_version, reading })),
    );
    return {
      ...listOf(spreadOf(installations)),
      consoles: consoleRows(of.versions),
      errors,
      ...age,
    };
  },
});

function consoleRows(ofSites: InventoryReading<'versions'>[]) {
  const readings = [...new Map(ofSites.map((one) => [one.site.console, one])).values()];
  const newestNetwork = newestOf(readings.map(({ content }) => content.network));
  const newestOs = newestOf(readings.map(({ content }) => content.os));
  return readings.map((reading) => {
    const { network, os } = reading.content;
    return {
      ...placeOf(targetOfConsole(reading.site.console)),
      network_version: network,
      network_behind: lags(network, newestNetwork),
      os_version: os,
      os_behind: lags(os, newestOs),
      ...ageOf(reading),
    };
  });
}
