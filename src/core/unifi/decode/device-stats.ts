// The load and counters of a device, its ports and its radios, from a row of `stat/device`.
import type { JsonObject } from '../../util/values.ts';
import { isConnected, isOffline } from '../device-status.ts';
import type { Device } from '../model.ts';
import { bandOf } from './classic.ts';
import { boolean, number, object, objects, text } from './fields.ts';

export type DeviceStats = ReturnType<typeof deviceStatsOf>;

function percent(value: unknown): number | null {
  const share = number(value);
  return share !== null && share >= 0 && share <= 100 ? share : null;
}

/** With no `row`, as where the classic API is closed, only the device's state is known. */
export function deviceStatsOf(device: Device, row: JsonObject = {}) {
  const online = isOffline(device) ? false : isConnected(device) || null;
  // An offline device's tables are as they were when it was last heard from.
  const live = online ? row : {};
  const load = object(live['system-stats']);
  return {
    name: device.name,
    mac: device.macAddress,
    ip: device.ipAddress,
    model: device.model,
    role: device.role,
    firmware_version: device.firmwareVersion,
    upgradable: device.firmwareUpdatable,
    online,
    uptime_seconds: number(live.uptime),
    cpu_percent: percent(load.cpu),
    memory_percent: percent(load.mem),
    poe_watts: number(live.total_used_power),
    // A switch without PoE gives a budget of 0.
    poe_budget_watts: Number(number(live.total_max_power)) || null,
    ports: objects(live.port_table).flatMap((port) => portStats(port) ?? []),
    radios: objects(live.radio_table_stats).map(radioStats),
  };
}

function portStats(row: JsonObject) {
  const [port, up] = [number(row.port_idx), boolean(row.up)];
  if (port === null) return undefined;
  return {
    port,
    name: text(row.name),
    up,
    speed_mbps: up ? number(row.speed) : null,
    rx_bytes: number(row.rx_bytes),
    tx_bytes: number(row.tx_bytes),
    rx_errors: number(row.rx_errors),
    tx_errors: number(row.tx_errors),
    poe_watts: boolean(row.port_poe) ? number(row.poe_power) : null,
  };
}

function radioStats(row: JsonObject) {
  return {
    // Some access points have two radios in one band.
    radio: text(row.name),
    band: bandOf(row.radio),
    channel: number(row.channel),
    clients: number(row.num_sta),
    airtime_percent: percent(row.cu_total),
  };
}
