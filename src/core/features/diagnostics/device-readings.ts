// The few fields of a classic device row that diagnoses use. A real row is about 30 KB.
import { bandOf, classicDevice } from '../../unifi/decode/classic.ts';
import { boolean, number, object, objects, sum, text } from '../../unifi/decode/fields.ts';
import { isOffline } from '../../unifi/device-status.ts';
import { isAdopted } from '../../unifi/gateway.ts';
import { groupBy } from '../../util/lists.ts';
import type { JsonObject } from '../../util/values.ts';

/** One end of a cable. The counters are totals since the device started. */
const cableEnd = (row: JsonObject) => ({
  speedMbps: number(row.speed),
  fullDuplex: boolean(row.full_duplex),
  errors: sum([row.rx_errors, row.tx_errors]),
  packets: sum([row.rx_packets, row.tx_packets]),
});

const portReading = (row: JsonObject) => ({
  index: number(row.port_idx),
  enabled: boolean(row.enable) !== false && row.forward !== 'disabled',
  isUplink: boolean(row.is_uplink) === true,
  hasPoe: boolean(row.port_poe) === true,
  isFastEthernet: row.media === 'FE',
  drops: number(row.link_down_count),
  // A port that is down reports speed 0 and half duplex.
  link: boolean(row.up) ? cableEnd(row) : null,
});

function radioReading(row: JsonObject) {
  const [total, own] = [number(row.cu_total), sum([row.cu_self_rx, row.cu_self_tx])];
  const isPlausible = total !== null && own !== null && own >= 0 && total >= 0 && total <= 100;
  return {
    band: bandOf(row.radio),
    channel: number(row.channel),
    widthMhz: number(row.bw),
    clients: number(row.num_sta),
    /** In percent. The parts are rounded separately, so ours can exceed the total. */
    airtime: isPlausible ? { total, others: Math.max(0, total - own) } : null,
  };
}

const uplinkReading = (row: JsonObject) => ({
  type: text(row.type),
  ownPort: number(row.port_idx),
  maxSpeedMbps: number(row.max_speed),
  signalDbm: signalOf(row.signal),
  ...cableEnd(row),
});

/** Firmware reports 0, or a positive index, when it has no measurement. */
export function signalOf(value: unknown): number | null {
  const dbm = number(value);
  return dbm !== null && dbm < 0 && dbm >= -110 ? dbm : null;
}

function deviceReading(row: JsonObject, device: ReturnType<typeof classicDevice>) {
  const { name, macAddress, model, role, state } = device;
  const offline = isOffline(device);
  // An offline device's tables are as they were when it was last heard from.
  const live = offline ? {} : row;
  const isRunning = ({ state }: JsonObject) => (state ?? 'RUN') === 'RUN';
  return {
    /** Unique at its site. */
    label: name ?? macAddress ?? '(unnamed)',
    /** How a command names it. */
    word: { name, id: macAddress },
    macAddress,
    model,
    role,
    state,
    offline,
    lastSeenAt: text(device.lastSeenAt),
    uptimeSec: number(live.uptime),
    uplinkMacAddress: text(device.uplinkMacAddress),
    uplinkPortIdx: number(device.uplinkPortIdx),
    uplink: uplinkReading(object(live.uplink)),
    ports: objects(live.port_table).map(portReading),
    radios: objects(live.radio_table_stats).filter(isRunning).map(radioReading),
    poeBudgetWatts: number(live.total_max_power),
    poeUsedWatts: number(live.total_used_power),
  };
}

export type CableEnd = ReturnType<typeof cableEnd>;
export type PortReading = ReturnType<typeof portReading>;
export type RadioReading = ReturnType<typeof radioReading>;
export type DeviceReading = ReturnType<typeof deviceReading>;

/** Leaves out devices that are disabled or not adopted, as health does. */
export function deviceReadings(rows: JsonObject[]): DeviceReading[] {
  const devices = rows.flatMap((row) => {
    const device = classicDevice(row);
    return isAdopted(device) && !device.disabled ? deviceReading(row, device) : [];
  });
  const namesakes = groupBy(devices, ({ label }) => label);
  return devices.map((device) => {
    const { label, macAddress: id } = device;
    if (id === null || namesakes.get(label)?.length === 1) return device;
    return { ...device, label: `${label} (${id})`, word: { name: null, id } };
  });
}
