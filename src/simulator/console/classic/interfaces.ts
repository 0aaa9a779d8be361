// The live state of a device's ports and radios, which follows what is configured on them.
import { cableOf, cablesAt } from '../../state/cables.ts';
import { linkOf } from '../../state/client-links.ts';
import { connectedClients, isDown, livePorts, portNumbers, reading } from '../../state/facts.ts';
import type { Cable, Device, Site } from '../../state/types.ts';
import type { Fields } from '../network/collections.ts';
import { deviceSettings, portProfiles } from './config/ports.ts';
import { itemsIn, objectIn } from './config/rows.ts';

const POE_BUDGET_WATTS = 400;
const DAY_MS = 86_400_000;

const linkFields = ({ speedMbps, fullDuplex, packets, errors }: Cable, up: boolean) => ({
  up,
  speed: up ? speedMbps : 0,
  full_duplex: up && fullDuplex,
  rx_packets: up ? packets : 0,
  tx_packets: up ? packets : 0,
  rx_errors: up ? errors : 0,
  tx_errors: 0,
});

/** How a device's `uplink` describes its link to `parent`. */
export function uplinkFields(device: Device, parent: Device): Fields {
  return parent.kind === 'ap'
    ? { type: 'wireless', radio: 'na', port_idx: -1, signal: device.meshSignalDbm ?? -56 }
    : {
        type: 'wire',
        port_idx: device.ports || 1,
        max_speed: 1000,
        ...linkFields(cableOf(device), true),
      };
}

function portRow(site: Site, device: Device, index: number, hasCable: boolean, cable: Cable) {
  const overrides = itemsIn(deviceSettings(site, device).port_overrides).map(objectIn);
  const own = overrides.find(({ port_idx }) => port_idx === index) ?? {};
  const profile = portProfiles.store.list(site).find(({ _id }) => _id === own.portconf_id);
  const { forward = 'all', poe_mode = 'auto' }: Fields = { ...profile, ...own };
  const up = hasCable && forward !== 'disabled';
  const powered = site.devices.find(
    ({ kind, uplink }) => kind === 'ap' && uplink?.deviceId === device.id && uplink.port === index,
  );
  const watts = up && powered && poe_mode !== 'off' ? reading(powered.id, 50, 90) / 10 : 0;
  return {
    port_idx: index,
    name: own.name ?? `Port ${index}`,
    enable: forward !== 'disabled',
    forward,
    media: 'GE',
    ...linkFields(cable, up),
    rx_bytes: up ? cable.packets * 900 : 0,
    tx_bytes: up ? cable.packets * 300 : 0,
    link_down_count: Math.round((cable.dropsPerDay * (Date.now() - device.startedAt)) / DAY_MS),
    is_uplink: device.uplink !== null && index === device.ports,
    port_poe: device.kind === 'switch',
    ...(device.kind === 'switch' && {
      poe_mode,
      poe_enable: up && poe_mode !== 'off',
      poe_power: watts.toFixed(2),
    }),
  };
}

export function portFields(site: Site, device: Device): Fields {
  const live = livePorts(site, device);
  const cableIn = cablesAt(site, device);
  const ports = portNumbers(device).map((index) =>
    portRow(site, device, index, live.has(index), cableIn(index)),
  );
  const used = ports.reduce((total, { poe_power = 0 }) => total + Number(poe_power), 0);
  return {
    port_table: ports,
    ...(device.kind === 'switch' && {
      total_max_power: device.poeBudgetWatts ?? POE_BUDGET_WATTS,
      total_used_power: used,
    }),
  };
}

const POWER_DBM: Record<string, number> = { low: 6, medium: 14, high: 22, auto: 22 };

/** The channel that a radio is on, and its width, as its clients' rows give them. */
export function channelOf(site: Site, device: Device, band: unknown) {
  const radios = itemsIn(deviceSettings(site, device).radio_table).map(objectIn);
  const { channel, ht } = radios.find(({ radio }) => radio === band) ?? {};
  const chosen =
    band === 'ng' ? 1 + 5 * reading(device.id, 0, 2) : 36 + 8 * reading(device.id, 0, 3);
  const crowded = device.interference?.radio === band ? device.interference?.channel : undefined;
  return { channel: Number(channel) || (crowded ?? chosen), channel_width: ht };
}

export function radioFields(site: Site, device: Device): Fields {
  const radios = itemsIn(deviceSettings(site, device).radio_table).map(objectIn);
  if (radios.length === 0 || isDown(device)) return {};
  const clients = connectedClients(site).filter(({ uplink }) => uplink?.deviceId === device.id);
  const radio_table_stats = radios.map(({ name, radio, ht, tx_power, tx_power_mode }) => {
    const is2g = radio === 'ng';
    const own = clients.filter((client) => linkOf(client).radio === radio).length;
    const [received, sent] = [Math.min(own, 20), Math.min(own + 1, 25)];
    const { channel } = channelOf(site, device, radio);
    const { interference } = device;
    const background = is2g ? reading(device.id, 8, 20) : reading(device.id, 1, 5);
    const others = interference?.channel === channel ? interference.percent : background;
    return {
      name,
      radio,
      state: 'RUN',
      channel,
      bw: ht,
      tx_power: POWER_DBM[String(tx_power_mode)] ?? Number(tx_power),
      num_sta: own,
      cu_self_rx: received,
      cu_self_tx: sent,
      cu_total: Math.min(100, received + sent + others),
    };
  });
  return { radio_table_stats };
}
