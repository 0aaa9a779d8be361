// A site's equipment as checks see it: its devices, the cables between them, radios and outages.
import { Topology } from '../../unifi/topology.ts';
import { groupBy } from '../../util/lists.ts';
import type { DeviceReading, PortReading, RadioReading } from './device-readings.ts';

/** Both ends report on a cable between two devices. It is listed once, so it is one finding. */
export interface CableRun {
  label: string;
  /** The upstream end. Undefined where that is another maker's switch. */
  socket: { device: DeviceReading; port: PortReading } | undefined;
  /** The device that it is the uplink of. Undefined for a client's cable, or an empty port. */
  feeds: DeviceReading | undefined;
}

export interface SiteRadio extends RadioReading {
  device: DeviceReading;
}

interface Outage {
  cause: DeviceReading;
  behind: DeviceReading[];
}

export interface SiteNetwork {
  /** Always the whole site's. The other fields may be narrowed to one client's path. */
  topology: Topology<DeviceReading>;
  devices: DeviceReading[];
  cables: CableRun[];
  radios: SiteRadio[];
  outages: Outage[];
  gatewayOffline: boolean;
}

export function siteNetwork(devices: DeviceReading[]): SiteNetwork {
  const topology = new Topology(devices);
  const offline = devices.filter((device) => device.offline);
  const gateways = devices.filter(({ role }) => role === 'gateway');
  const deadGateway = gateways.every((one) => one.offline) ? gateways[0] : undefined;
  return {
    topology,
    devices,
    cables: cablesOf(devices),
    radios: devices.flatMap((device) => device.radios.map((radio) => ({ ...radio, device }))),
    // Without its gateway, no device can reach a remote controller, however it is wired.
    outages: deadGateway
      ? [{ cause: deadGateway, behind: offline.filter((one) => one !== deadGateway) }]
      : topology.outages(offline),
    gatewayOffline: deadGateway !== undefined,
  };
}

function cablesOf(devices: DeviceReading[]): CableRun[] {
  // A gateway's uplink is its internet line.
  const wired = devices.filter(({ role, uplink }) => role !== 'gateway' && uplink.type === 'wire');
  const byPort = groupBy(wired, (one) => `${one.uplinkMacAddress} ${one.uplinkPortIdx}`);
  const fromPorts = devices.flatMap((device) =>
    device.ports
      .filter(
        ({ enabled, isUplink, index }) => enabled && !isUplink && index !== device.uplink.ownPort,
      )
      .map((port): CableRun => {
        const fed = (device.macAddress && byPort.get(`${device.macAddress} ${port.index}`)) || [];
        // Several devices on one port have an unmanaged switch, and cables of their own, between.
        const feeds = fed.length === 1 ? fed[0] : undefined;
        return { label: `${device.label} port ${port.index}`, socket: { device, port }, feeds };
      }),
  );
  const matched = new Set(fromPorts.map(({ feeds }) => feeds));
  const others = wired
    .filter((device) => !matched.has(device))
    .map((feeds) => ({ label: `${feeds.label} uplink`, socket: undefined, feeds }));
  return [...fromPorts, ...others];
}
