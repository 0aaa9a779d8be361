// Metrics for each device, port and radio. They are off by default, because there are so many.
import { Registry } from 'prom-client';
import { METRICS_DETAIL } from '../../platform/settings/mcp.ts';
import type { ResultOf } from '../../tool/tool.ts';
import type { fleetDeviceStats } from '../inventory/stats.tools.ts';
import {
  addMetrics,
  type MetricTable,
  PLACE,
  scaled,
  type Scrape,
  snapshotRows,
} from './samples.ts';

type DeviceRow = ResultOf<typeof fleetDeviceStats>['data'][number];

const DEVICE = [...PLACE, 'device', 'mac'] as const;

const DEVICE_INFO: MetricTable<DeviceRow> = {
  unifi_device_info: ["1, with the device's model and firmware as labels.", () => 1],
};

const DEVICE_METRICS: MetricTable<DeviceRow> = {
  unifi_device_up: ['1 while the device is online.', (row) => row.online],
  unifi_device_upgradable: ['1 while a firmware upgrade is offered.', (row) => row.upgradable],
  unifi_device_uptime_seconds: ['Time since the device started.', (row) => row.uptime_seconds],
  unifi_device_cpu_ratio: ['Share of the CPU in use.', (row) => scaled(row.cpu_percent, 100)],
  unifi_device_memory_ratio: [
    'Share of the memory in use.',
    (row) => scaled(row.memory_percent, 100),
  ],
  unifi_device_poe_watts: ['PoE power that the device supplies.', (row) => row.poe_watts],
  unifi_device_poe_budget_watts: ['PoE power that it can supply.', (row) => row.poe_budget_watts],
};

const PORT_METRICS: MetricTable<DeviceRow['ports'][number]> = {
  unifi_port_up: ['1 while the port has a link.', (row) => row.up],
  unifi_port_speed_bytes_per_second: [
    'Negotiated speed of the link.',
    ({ speed_mbps }) => speed_mbps && (speed_mbps * 1e6) / 8,
  ],
  unifi_port_receive_bytes_total: ['Bytes received.', (row) => row.rx_bytes],
  unifi_port_transmit_bytes_total: ['Bytes sent.', (row) => row.tx_bytes],
  unifi_port_receive_errors_total: ['Errors in receiving.', (row) => row.rx_errors],
  unifi_port_transmit_errors_total: ['Errors in sending.', (row) => row.tx_errors],
  unifi_port_poe_watts: ['PoE power that the port supplies.', (row) => row.poe_watts],
};

const RADIO_METRICS: MetricTable<DeviceRow['radios'][number]> = {
  unifi_radio_channel: ['The channel that the radio is on.', (row) => row.channel],
  unifi_radio_clients: ['Clients on the radio.', (row) => row.clients],
  unifi_radio_airtime_ratio: [
    'Share of the time that its channel is busy.',
    (row) => scaled(row.airtime_percent, 100),
  ],
};

export async function readDevices(scrape: Scrape): Promise<Registry> {
  const registry = new Registry();
  const wanted = scrape.runtime.settings.get(METRICS_DETAIL) ?? [];
  if (wanted.length === 0) return registry;

  // A stale reading has no samples, or a site that is cut off would seem to have every device up.
  const devices = (await snapshotRows<DeviceRow>(scrape, 'fleet_device_stats'))
    .filter(({ stale }) => !stale)
    .map((row) => ({ ...row, device: row.name ?? row.mac, firmware: row.firmware_version }));
  if (wanted.includes('devices')) {
    addMetrics(registry, DEVICE_INFO, [...DEVICE, 'model', 'firmware'], devices);
    addMetrics(registry, DEVICE_METRICS, DEVICE, devices);
  }
  if (wanted.includes('ports')) {
    const ports = devices.flatMap((row) =>
      row.ports.map((port) => ({ ...row, ...port, port_name: port.name })),
    );
    addMetrics(registry, PORT_METRICS, [...DEVICE, 'port', 'port_name'], ports);
  }
  if (wanted.includes('radios')) {
    const radios = devices.flatMap((row) => row.radios.map((radio) => ({ ...row, ...radio })));
    addMetrics(registry, RADIO_METRICS, [...DEVICE, 'radio', 'band'], radios);
  }
  return registry;
}
