// What a radio is doing now, beside what it is set to.
import type { Place } from '../../../resources/place.ts';
import { bandOf, classicDevice } from '../../../unifi/decode/classic.ts';
import { mac, number, object, objects, sum } from '../../../unifi/decode/fields.ts';
import type { JsonObject } from '../../../util/values.ts';
import { adoptedDeviceRows } from '../devices/device-rows.ts';
import { labelOf } from '../site.ts';

/** Device rows with `mesh_links`: each wireless uplink that the device is at either end of. */
export async function devicesWithMeshLinks(place: Place): Promise<JsonObject[]> {
  const rows = await adoptedDeviceRows(place);
  const links = rows.flatMap((row) => {
    const { type, radio, uplink_mac } = object(row.uplink ?? row.last_uplink);
    const ends = [mac(row.mac), mac(uplink_mac)];
    return type === 'wireless' ? [{ ends, radio, child: labelOf(classicDevice(row)) }] : [];
  });
  return rows.map((row) => ({
    ...row,
    mesh_links: links.filter(({ ends }) => ends.includes(mac(row.mac))),
  }));
}

export function radioStatuses(device: JsonObject): JsonObject[] {
  // An offline device's statistics are as they were when it was last heard from.
  const stats = classicDevice(device).state === 'OFFLINE' ? [] : objects(device.radio_table_stats);
  return objects(device.radio_table).map(({ name, radio }) => ({
    ...stats.find((one) => one.name === name),
    name,
    mesh_uplink_of: objects(device.mesh_links)
      .filter((link) => (link.radio ?? radio) === radio)
      .map(({ child }) => child),
  }));
}

export function radioReadings(row: JsonObject) {
  const status = object(row.status);
  const [total, own] = [number(status.cu_total), sum([status.cu_self_rx, status.cu_self_tx])];
  return {
    band: bandOf(row.radio),
    current_channel: number(status.channel),
    width_mhz: number(status.bw),
    power_dbm: number(status.tx_power),
    clients: number(status.num_sta),
    airtime_own_percent: own,
    airtime_others_percent: total === null || own === null ? null : Math.max(0, total - own),
  };
}
