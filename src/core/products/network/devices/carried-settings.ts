// Which of a device's port and radio settings another device can take over.
import { number, objects } from '../../../unifi/decode/fields.ts';
import type { JsonObject } from '../../../util/values.ts';

/** The rest of a radio's row describes its hardware. */
const RADIO_SETTINGS = [
  ...['channel', 'ht', 'tx_power_mode', 'tx_power', 'min_rssi_enabled', 'min_rssi'],
  ...['sens_level_enabled', 'sens_level', 'loadbalance_enabled', 'maxsta', 'vwire_enabled'],
];

const radioSettings = (radio: JsonObject) =>
  Object.fromEntries(Object.entries(radio).filter(([field]) => RADIO_SETTINGS.includes(field)));

/** A device's own settings, with ports by number and radios by band, for a plan or a comparison. */
export function settingsOf(device: JsonObject) {
  const ports = objects(device.port_overrides).map(({ port_idx, ...port }) => [port_idx, port]);
  const radios = objects(device.radio_table).map((radio) => [radio.radio, radioSettings(radio)]);
  return {
    ports: Object.fromEntries(ports) as JsonObject,
    radios: Object.fromEntries(radios) as JsonObject,
  };
}

/** The fields that give `heir` the settings of `old`, and what `heir` has no place for. */
export function carryOver(old: JsonObject, heir: JsonObject) {
  const numbers = new Set(objects(heir.port_table).map(({ port_idx }) => number(port_idx)));
  const fits = ({ port_idx }: JsonObject) => numbers.has(number(port_idx));
  const [ports, radios] = [objects(old.port_overrides), objects(old.radio_table)];
  const kept = objects(heir.port_overrides).filter(
    (own) => !ports.some(({ port_idx }) => port_idx === own.port_idx),
  );
  const port_overrides = [...kept, ...ports.filter(fits)];

  const unmatched = [...radios];
  const radio_table = objects(heir.radio_table).map((own) => {
    const at = unmatched.findIndex(({ radio }) => radio === own.radio);
    const [former = {}] = at < 0 ? [] : unmatched.splice(at, 1);
    return { ...own, ...radioSettings(former) };
  });
  return {
    fields: {
      ...(ports.some(fits) && { port_overrides }),
      ...(unmatched.length < radios.length && { radio_table }),
    },
    leftOut: [
      ...ports.filter((port) => !fits(port)).map(({ port_idx }) => `port ${String(port_idx)}`),
      ...unmatched.map(({ radio }) => `radio ${String(radio)}`),
    ],
  };
}
