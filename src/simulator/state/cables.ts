// The cable in each port. It is a faultless gigabit link unless its far end's `cable` says otherwise.
import type { Cable, Client, Device, Site } from './types.ts';

export const cableOf = (end?: Device | Client): Cable => ({
  speedMbps: 1000,
  fullDuplex: true,
  packets: 40_000_000,
  errors: 0,
  dropsPerDay: 0,
  ...end?.cable,
});

/** Looks up the cable in any of a device's ports. Its last port is its own uplink. */
export function cablesAt(site: Site, device: Device): (port: number) => Cable {
  const faulty = [...site.devices, ...site.clients].filter(
    ({ cable, uplink }) => cable && uplink?.deviceId === device.id,
  );
  return (port) =>
    cableOf(
      device.uplink && port === device.ports
        ? device
        : faulty.find(({ uplink }) => uplink?.port === port),
    );
}
