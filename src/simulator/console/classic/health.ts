import { vpnTunnelsOf } from '../../state/configuration.ts';
import {
  byWanPort,
  connectedClients,
  gatewayOf,
  isAdopted,
  isCounted,
  isDown,
  reading,
  uplinksOf,
} from '../../state/facts.ts';
import type { Client, DeviceKind, Site } from '../../state/types.ts';

function deviceCounts(site: Site, kind: DeviceKind, countName: string) {
  const devices = site.devices.filter((device) => device.kind === kind);
  const adopted = devices.filter(isCounted).length;
  const down = devices.filter(isCounted).filter(isDown).length;
  const trouble = down === adopted ? 'error' : 'warning';
  return {
    status: adopted === 0 ? 'unknown' : down === 0 ? 'ok' : trouble,
    [countName]: adopted - down,
    num_adopted: adopted,
    num_disconnected: down,
    num_pending: devices.filter((device) => !isAdopted(device)).length,
    ...(kind === 'ap' && { num_disabled: devices.filter(({ disabled }) => disabled).length }),
  };
}

function clientCounts(clients: Client[], type: Client['type']) {
  const ofType = clients.filter((client) => client.type === type);
  const guests = ofType.filter(({ guest }) => guest).length;
  return { num_user: ofType.length - guests, num_guest: guests, num_iot: 0 };
}

const OUTAGE_SECONDS = 900;
const secondsUp = (site: Site) =>
  Math.floor((Date.now() - (gatewayOf(site)?.startedAt ?? 0)) / 1000);

export function uptimeStats(site: Site) {
  const uptime = secondsUp(site);
  return byWanPort(site, { downtime: uptime }, ({ up, latencyMs }) =>
    up
      ? { availability: 100, latency_average: latencyMs, uptime }
      : { availability: 0, downtime: OUTAGE_SECONDS },
  );
}

function vpnHealth(site: Site, online: boolean) {
  const tunnels = gatewayOf(site) ? vpnTunnelsOf(site).length : 0;
  if (tunnels === 0) return { status: 'unknown' };
  const active = online && !site.tunnelsDown ? tunnels : 0;
  return {
    status: active > 0 ? 'ok' : 'error',
    site_to_site_enabled: true,
    site_to_site_num_active: active,
    site_to_site_num_inactive: tunnels - active,
  };
}

export function healthOf(site: Site): object[] {
  const clients = connectedClients(site);
  const gateway = gatewayOf(site);
  const active = uplinksOf(site).find((uplink) => uplink.active);
  const internet = gateway ? (active ? 'ok' : 'error') : 'unknown';
  return [
    {
      subsystem: 'wlan',
      ...deviceCounts(site, 'ap', 'num_ap'),
      ...clientCounts(clients, 'WIRELESS'),
    },
    {
      subsystem: 'wan',
      ...deviceCounts(site, 'gateway', 'num_gw'),
      status: internet,
      ...(active && { wan_ip: active.ip, isp_name: active.isp, isp_organization: active.isp }),
      ...(gateway &&
        !isDown(gateway) && {
          gw_mac: gateway.mac,
          gw_name: gateway.name,
          gw_version: gateway.firmware,
          'gw_system-stats': {
            cpu: reading(gateway.id, 2, 30).toFixed(1),
            mem: reading(gateway.id, 35, 70).toFixed(1),
            uptime: String(secondsUp(site)),
          },
          num_sta: clients.length,
          uptime_stats: uptimeStats(site),
        }),
    },
    { subsystem: 'www', status: internet, ...(active && { latency: active.latencyMs }) },
    {
      subsystem: 'lan',
      ...deviceCounts(site, 'switch', 'num_sw'),
      ...clientCounts(clients, 'WIRED'),
    },
    { subsystem: 'vpn', ...vpnHealth(site, active !== undefined) },
  ];
}
