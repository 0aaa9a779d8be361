import { modelName } from '../../../unifi/model-names.ts';
import type { Topology } from '../../../unifi/topology.ts';
import type { Fault, Severity } from '../../findings/check.ts';
import type { DeviceReading } from '../device-readings.ts';
import { uplinkQuality } from '../wording.ts';

type CheckedFault = Fault & { check: string; severity: Severity };

/** A row for each device, after its parent's and one level deeper. */
export function topologyRows(topology: Topology<DeviceReading>, faults: CheckedFault[]) {
  return topology.depthFirst().map(({ device, depth }) => {
    const { label, macAddress, model, role, state, uplinkPortIdx } = device;
    const parent = topology.parent(device);
    return {
      name: label,
      mac: macAddress,
      model: model && modelName(model),
      role,
      state,
      depth,
      uplink_name: parent?.label ?? null,
      uplink_mac: parent?.macAddress ?? null,
      uplink_port: parent && (uplinkPortIdx ?? 0) > 0 ? uplinkPortIdx : null,
      link: uplinkQuality(device) ?? null,
      faults: faults
        .filter(({ devices }) => macAddress !== null && devices?.includes(macAddress))
        .map(({ check, severity, subject, detail }) => ({ check, severity, subject, detail })),
    };
  });
}

export type TopologyRow = ReturnType<typeof topologyRows>[number];

/** Such as "port 3, 1000 Mbit/s". */
export const linkLabel = ({ uplink_port, link }: TopologyRow) =>
  [uplink_port && `port ${uplink_port}`, link].filter(Boolean).join(', ');

/** Its faults' ids. A device that another has cut off has none, so its state is shown. */
export function marksOf({ faults, state }: TopologyRow): string[] {
  const marks = [...new Set(faults.map(({ check }) => check))];
  if (marks.length > 0 || state === 'ONLINE') return marks;
  return [(state ?? 'unknown').toLowerCase().replaceAll('_', ' ')];
}
