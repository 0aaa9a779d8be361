// The classic API's rows for a site's clients.
import { linkOf } from '../../state/client-links.ts';
import { connectedClients, legacyId, reading, seconds } from '../../state/facts.ts';
import { passOf } from '../../state/hotspot.ts';
import type { Client, Device, Site } from '../../state/types.ts';
import type { ConsoleModule } from '../context.ts';
import { classic, classicSite, classicV2, rows } from './api.ts';
import { channelOf } from './interfaces.ts';
import { withMac } from './inventory.ts';

const PACKET_BYTES = 1200;

export const parentOf = (site: Site, { uplink }: Client) =>
  site.devices.find(({ id }) => id === uplink?.deviceId);

export function knownClient(site: Site, client: Client) {
  const parent = parentOf(site, client);
  return {
    _id: legacyId(client.id),
    site_id: site.legacyId,
    mac: client.mac,
    name: client.name,
    hostname: client.hostname,
    is_wired: client.type !== 'WIRELESS',
    is_guest: client.guest,
    blocked: client.blocked,
    last_ip: client.ip,
    last_uplink_mac: parent?.mac,
    last_uplink_name: parent?.name,
    last_uplink_remote_port: client.uplink?.port ?? undefined,
    last_connection_network_name: client.guest ? 'Guest' : 'Office',
    last_radio: client.type === 'WIRELESS' ? linkOf(client).radio : undefined,
    first_seen: seconds(client.connectedAt) - reading(client.id, 0, 90) * 86_400,
    last_seen: seconds(client.connected ? Date.now() : client.connectedAt),
  };
}

export const hasMac = ({ type }: Client) => type !== 'TELEPORT';

export const knownClients = (site: Site) =>
  site.clients.filter(hasMac).map((client) => knownClient(site, client));

/** `tx` is towards the client. Rates are in kbit/s, and a `-r` suffix means bytes a second. */
function wirelessFields(site: Site, client: Client, ap: Device | undefined) {
  const { radio, signalDbm, rateMbps, retryPercent, downloadBytes, uploadBytes } = linkOf(client);
  const attempts = Math.round(downloadBytes / PACKET_BYTES);
  return {
    essid: client.ssid,
    ap_mac: ap?.mac,
    radio,
    radio_proto: 'ax',
    ...(ap && channelOf(site, ap, radio)),
    signal: signalDbm,
    noise: -95,
    rssi: signalDbm + 95,
    satisfaction: 100 - Math.round(retryPercent / 2),
    tx_rate: rateMbps * 1000,
    rx_rate: rateMbps * 800,
    wifi_tx_attempts: attempts,
    tx_retries: Math.round((attempts * retryPercent) / 100),
    // Real controllers show 0 here while the totals give 28%.
    wifi_tx_retries_percentage: 0,
    tx_bytes: downloadBytes,
    rx_bytes: uploadBytes,
    'tx_bytes-r': Math.round(downloadBytes / 40_000),
    'rx_bytes-r': Math.round(uploadBytes / 40_000),
  };
}

function wiredFields(client: Client, parent: Device | undefined) {
  const { rateMbps, downloadBytes, uploadBytes } = linkOf(client);
  return {
    sw_mac: parent?.mac,
    sw_port: client.uplink?.port,
    wired_rate_mbps: rateMbps,
    'wired-tx_bytes': downloadBytes,
    'wired-rx_bytes': uploadBytes,
    'wired-tx_bytes-r': Math.round(downloadBytes / 40_000),
    'wired-rx_bytes-r': Math.round(uploadBytes / 40_000),
  };
}

function station(site: Site, client: Client) {
  const [known, parent] = [knownClient(site, client), parentOf(site, client)];
  return Object.assign(
    known,
    {
      // Some connected clients have only `last_ip`.
      ip: reading(client.id, 0, 4) > 0 ? client.ip : undefined,
      authorized: client.guest ? passOf(site, client) !== null : undefined,
      network: known.last_connection_network_name,
      assoc_time: seconds(client.connectedAt),
      uptime: seconds(Date.now() - client.connectedAt),
    },
    client.type === 'WIRELESS' ? wirelessFields(site, client, parent) : wiredFields(client, parent),
  );
}

export const classicStations: ConsoleModule = {
  api: classic,
  routes: [
    {
      on: 'GET /s/{site}/stat/sta',
      handle: (call) => {
        const site = classicSite(call);
        return rows(
          connectedClients(site)
            .filter(hasMac)
            .map((client) => station(site, client)),
        );
      },
    },
    {
      on: 'GET /s/{site}/stat/sta/{mac}',
      handle: (call) => {
        const site = classicSite(call);
        const client = withMac(connectedClients(site), call.param('mac'), 'api.err.UnknownStation');
        return rows([station(site, client)]);
      },
    },
  ],
};

const activeClient = (client: Client) => ({
  id: hasMac(client) ? client.mac : legacyId(client.id),
  type: client.type,
  display_name: client.name,
  ip: client.ip,
  assoc_time: seconds(client.connectedAt),
  ...(hasMac(client) && { mac: client.mac }),
});

/** The only classic list that has Teleport clients. */
export const classicActiveClients: ConsoleModule = {
  api: classicV2,
  routes: [
    {
      on: 'GET /site/{site}/clients/active',
      handle: (call) => ({
        status: 200,
        body: connectedClients(classicSite(call)).map(activeClient),
      }),
    },
  ],
};
