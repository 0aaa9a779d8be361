// What a port is doing now: its link, its power, its VLAN and what is plugged into it.
import { listBeside, listOfAll } from '../../../resources/collection.ts';
import { type Place, siteOf } from '../../../resources/place.ts';
import { classicSitePath } from '../../../unifi/api-router.ts';
import { classicClient, classicDevice } from '../../../unifi/decode/classic.ts';
import { boolean, number, object, objects, sum } from '../../../unifi/decode/fields.ts';
import type { JsonObject } from '../../../util/values.ts';
import { adoptedDeviceRows } from '../devices/device-rows.ts';
import { labelOf } from '../site.ts';
import { isDisabled } from './port-settings.ts';

/** Device rows whose `port_table` also has what only the device, or its neighbours, can tell. */
export async function devicesWithWiring(place: Place): Promise<JsonObject[]> {
  const rows = await adoptedDeviceRows(place);
  const devices = rows.map(classicDevice);
  return rows.map((row) => {
    const self = classicDevice(row);
    const uplink = object(row.uplink ?? row.last_uplink);
    const parent = devices.find(({ macAddress: mac }) => mac && mac === self.uplinkMacAddress);
    const children = devices.filter(({ uplinkMacAddress: mac }) => mac && mac === self.macAddress);
    const downlinks = objects(row.downlink_table);
    const port_table = objects(row.port_table).map((port) => {
      const index = number(port.port_idx);
      const isUplink = boolean(port.is_uplink) === true || number(uplink.port_idx) === index;
      // A member of an aggregate carries the same link as the port that leads it.
      const lead = number(port.aggregated_by) ?? index;
      const fed = children.filter(
        ({ uplinkPortIdx, macAddress }) =>
          uplinkPortIdx === lead ||
          downlinks.some(({ mac, port_idx }) => mac === macAddress && port_idx === lead),
      );
      return {
        ...port,
        is_uplink: isUplink || number(uplink.port_idx) === lead,
        uplink_to: isUplink && parent ? labelOf(parent) : null,
        feeds: fed.map(labelOf),
        device_online: self.state !== 'OFFLINE',
        total_max_power: row.total_max_power,
        total_used_power: row.total_used_power,
      };
    });
    return { ...row, port_table };
  });
}

export function portReadings(row: JsonObject) {
  const status = object(row.status);
  // An offline device's table is as it was when the device was last heard from.
  const live = status.device_online === false ? {} : status;
  const up = boolean(live.up);
  return {
    enabled: !isDisabled(row),
    up,
    speed_mbps: up ? number(live.speed) : null,
    full_duplex: up ? boolean(live.full_duplex) : null,
    uplink: status.is_uplink === true,
    poe_watts: boolean(live.port_poe) ? number(live.poe_power) : null,
    poe_used_watts: number(live.total_used_power),
    // A switch without PoE gives a budget of 0.
    poe_budget_watts: Number(status.total_max_power) || null,
    errors: sum([live.rx_errors, live.tx_errors]),
  };
}

/** The fields that `portReadings` and `withNeighbours` add. */
export const PORT_READINGS = [
  ...Object.keys(portReadings({})),
  ...['network_name', 'vlan', 'profile_name', 'connected'],
];

export async function withNeighbours(ports: JsonObject[], place: Place): Promise<JsonObject[]> {
  const [networks, profiles, stations] = await Promise.all([
    listBeside({ place, way: 'classic' }, 'networks'),
    listOfAll('port_profiles', place),
    place.api.classic.rows({ path: `${classicSitePath(siteOf(place))}/stat/sta` }),
  ]);
  const clients = stations.map(classicClient);
  return ports.map((port) => {
    const { uplink_to, feeds } = object(port.status);
    const profile = profiles.find(({ id }) => id === port.portconf_id);
    const nativeId = (profile ?? port).native_networkconf_id;
    const network = networks.find((one) =>
      nativeId === undefined ? one.default : one.id === nativeId,
    );
    const plugged = clients.filter(
      (one) => one.uplinkMacAddress === port.device_mac && one.uplinkPortIdx === port.port_idx,
    );
    return {
      ...port,
      network_name: network?.name ?? null,
      vlan: network?.vlanId ?? null,
      profile_name: profile?.name ?? null,
      connected: [uplink_to ?? [], feeds, plugged.map(labelOf)].flat(),
    };
  });
}
