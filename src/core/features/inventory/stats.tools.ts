import { freshnessInput } from '../../fleet/freshness.ts';
import { siteIdOf } from '../../fleet/model.ts';
import { isOfKind, kindInput } from '../../tool/device-kinds.ts';
import { window } from '../../tool/inputs.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { modelName } from '../../unifi/model-names.ts';
import { ageOf, readFleet, whereOf } from './read.ts';

export const fleetDeviceStats = defineTool({
  name: 'fleet_device_stats',
  module: 'fleet',
  tier: 'read',
  description:
    "Show the CPU, memory and uptime of every device in the fleet, with its ports' counters and its radios' airtime. These are the readings behind the detailed Prometheus metrics.",
  tags: ['cpu', 'memory', 'load', 'counters', 'prometheus', 'telemetry'],
  target: 'fleet',
  input: { kind: kindInput, ...window, ...freshnessInput },
  async run({ offset = 0, limit, kind, cached, ...input }, context) {
    // A worker takes these snapshots only for metrics, so a running one does not imply any.
    const freshness = cached ? { ...input, cached } : { ...input, fresh: true };
    const { of, errors, age } = await readFleet(freshness, context, ['stats']);
    const rows = of.stats.flatMap((reading) =>
      reading.content
        .filter((device) => isOfKind(device, kind))
        .map((device) => ({
          ...whereOf(reading),
          site_id: siteIdOf(reading.site),
          ...device,
          model: device.model && modelName(device.model),
          ...ageOf(reading),
        })),
    );
    const shown = listOf(rows.slice(offset, limit && offset + limit));
    return { offset, limit: limit ?? null, totalCount: rows.length, ...shown, errors, ...age };
  },
});
