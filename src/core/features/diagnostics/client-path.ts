// The way from one client to the internet.
import type { SiteClient } from '../../products/network/clients/clients.ts';
import type { ClassicHealth } from '../../unifi/decode/classic-health.ts';
import { counted } from '../../util/counted.ts';
import type { DiagnosedClient } from './checks/client.ts';
import { type DeviceReading, signalOf } from './device-readings.ts';
import type { CableRun, SiteNetwork } from './site-network.ts';
import { attachment, uplinkQuality, utcMinute } from './wording.ts';

export interface PathHop {
  kind: string;
  name: string;
  /** Its figures, whether or not they are a fault. */
  detail: string;
}

/** The part of a site that carries this client's traffic. Its devices are in the path's order. */
export function alongPath(network: SiteNetwork, client: DiagnosedClient): SiteNetwork {
  const { topology } = network;
  const first = topology.withMac(client.uplinkMacAddress);
  const known = first ? [first, ...topology.upstream(first)] : [];
  // Another maker's switch breaks the chain of uplinks, but traffic still leaves by the gateway.
  const gateway = [...known, ...network.devices].find(({ role }) => role === 'gateway');
  const onPath = new Set(gateway ? [...known, gateway] : known);

  const uplinkPorts = new Set(known.map((one) => `${one.uplinkMacAddress} ${one.uplinkPortIdx}`));
  if (client.type === 'WIRED')
    uplinkPorts.add(`${client.uplinkMacAddress} ${client.uplinkPortIdx}`);
  const carries = ({ socket, feeds }: CableRun) =>
    (feeds && onPath.has(feeds)) ||
    (socket && uplinkPorts.has(`${socket.device.macAddress} ${socket.port.index}`));
  return {
    ...network,
    devices: [...onPath],
    cables: network.cables.filter(carries),
    radios: network.radios.filter(({ device, band }) => device === first && band === client.band),
    outages: network.outages.filter(({ cause }) => onPath.has(cause)),
  };
}

/** The Wi-Fi clients of this client's access point, by which its coverage is judged. */
export function sharingAccessPoint(
  { uplinkMacAddress: apMac, type }: DiagnosedClient,
  all: SiteClient[],
) {
  if (type !== 'WIRELESS' || apMac === null) return [];
  return all
    .filter((one) => one.connected && one.type === type && one.uplinkMacAddress === apMac)
    .map(({ band, signalDbm }) => ({ apMac, band, signalDbm: signalOf(signalDbm) }));
}

export function hopsOf(
  client: DiagnosedClient,
  path: SiteNetwork,
  internet: ClassicHealth | undefined,
): PathHop[] {
  return [
    { kind: 'client', name: client.label, detail: clientFigures(client, path) },
    ...path.devices.map((device) => ({
      kind: device.role,
      name: device.label,
      detail: deviceFigures(device, path),
    })),
    { kind: 'internet', name: 'Internet', detail: internetFigures(internet) },
  ];
}

const joined = (parts: (string | false | null | undefined)[]) => parts.filter(Boolean).join(', ');

function clientFigures(client: DiagnosedClient, { topology }: SiteNetwork): string {
  const { ssid, band, channel, signalDbm, downloadLinkMbps, retryPercent, trafficMbps } = client;
  if (!client.connected) {
    return joined([
      'not connected',
      client.lastSeenAt && `last seen ${utcMinute(client.lastSeenAt)}`,
    ]);
  }
  const device = topology.withMac(client.uplinkMacAddress);
  return joined([
    client.ipAddress ?? (client.lastIpAddress && `last known as ${client.lastIpAddress}`),
    ssid && `on ${ssid}`,
    client.type === 'WIRED' && device && `on ${attachment(device.label, client.uplinkPortIdx)}`,
    band && `${band} GHz${channel ? ` channel ${channel}` : ''}`,
    signalDbm !== null && `${signalDbm} dBm`,
    downloadLinkMbps !== null && `${downloadLinkMbps} Mbit/s link`,
    retryPercent !== null && `${retryPercent}% retries`,
    trafficMbps !== null && `using ${trafficMbps} Mbit/s`,
  ]);
}

function deviceFigures(device: DeviceReading, { radios, topology }: SiteNetwork): string {
  const radio = radios.find((one) => one.device === device);
  const parent = topology.parent(device);
  const quality = uplinkQuality(device);
  const to = parent && ` to ${attachment(parent.label, device.uplinkPortIdx)}`;
  return joined([
    (device.state ?? 'unknown state').toLowerCase().replaceAll('_', ' '),
    radio?.airtime && `radio ${radio.airtime.total}% busy`,
    radio && radio.clients !== null && counted(radio.clients, 'client'),
    quality && `uplink${to ?? ''} (${quality})`,
  ]);
}

function internetFigures(internet: ClassicHealth | undefined): string {
  if (!internet || internet.wanUp === null) return 'not measured';
  if (!internet.wanUp) return 'down';
  const line = internet.uplinks.find(({ active }) => active);
  const latencyMs = line?.latencyMs ?? internet.connection?.latencyMs ?? null;
  return joined([
    line ? `up on ${line.name}` : 'up',
    line?.isp,
    latencyMs !== null && `${latencyMs} ms`,
  ]);
}
