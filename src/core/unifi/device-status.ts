// From a site's device list to the counts by which its health is judged.
import { isAdopted, isGateway } from './gateway.ts';
import type { Device, SiteIdentity } from './model.ts';
import { Topology } from './topology.ts';

const OFFLINE = new Set<unknown>(['OFFLINE', 'CONNECTION_INTERRUPTED', 'ISOLATED', 'INFORM_ERROR']);
const CONNECTED = new Set<unknown>([
  'ONLINE',
  'FIRMWARE_MISMATCH',
  'UPDATING',
  'GETTING_READY',
  'ADOPTING',
  'DELETING',
]);

export const isOffline = ({ state }: Pick<Device, 'state'>) => OFFLINE.has(state);
export const isConnected = ({ state }: Device) => CONNECTED.has(state);

const nameOf = (device: Device) => device.name ?? device.macAddress ?? device.model ?? 'unnamed';

/** For each device that another has cut off, that one's MAC. */
function causesOf(offline: Device[]): Map<Device, string | null> {
  const outages = new Topology(offline).outages(offline);
  return new Map(
    outages.flatMap(({ cause, behind }) => behind.map((one) => [one, cause.macAddress])),
  );
}

/** Disabled devices are left out, as UniFi leaves them out. Also notes the gateway's MAC on the site. */
export function deviceStatus(devices: Device[], site: SiteIdentity) {
  const routes = (device: Device) =>
    isGateway(device) || (device.macAddress !== null && device.macAddress === site.gatewayMac);

  const counted = devices.filter((device) => isAdopted(device) && !device.disabled);
  const offline = counted.filter(isOffline);
  const gateways = counted.filter(routes);
  const causes = causesOf(offline);
  site.gatewayMac ??= gateways[0]?.macAddress ?? null;
  return {
    devicesTotal: counted.length,
    devicesOffline: offline.length,
    offlineDevices: offline.map((device) => {
      const behind = causes.get(device);
      return {
        name: nameOf(device),
        mac: device.macAddress,
        gateway: routes(device),
        ...(behind && { behind }),
      };
    }),
    unknownDevices: counted.filter((one) => !isOffline(one) && !isConnected(one)).map(nameOf),
    gatewayOffline: gateways.length > 0 && gateways.every(isOffline),
  };
}
