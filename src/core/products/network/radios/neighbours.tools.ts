// Other people's Wi-Fi, as a site's access points hear it.
import { window } from '../../../tool/inputs.ts';
import { defineTool } from '../../../tool/tool.ts';
import { bandOf } from '../../../unifi/decode/classic.ts';
import { boolean, epochTime, mac, number, text } from '../../../unifi/decode/fields.ts';
import { windowOf } from '../../../unifi/paging.ts';
import { hoursSince } from '../../../util/time.ts';
import type { JsonObject } from '../../../util/values.ts';
import { chooseDevice, type DeviceNames, deviceNames } from '../devices/device-names.ts';
import { deviceInput } from '../devices/devices.ts';
import { sinceInput } from '../since-input.ts';
import { classicOnly, onSite, querySite, requireClassic } from '../site.ts';
import { bandInput } from './band-input.ts';

export const listRadioNeighbours = defineTool({
  ...onSite,
  ...classicOnly,
  name: 'list_radio_neighbours',
  tier: 'read',
  description:
    "List the neighbouring Wi-Fi networks that a site's access points hear, strongest first, with their channels. Most are harmless.",
  tags: ['neighbors', 'rogue access points', 'nearby SSIDs', 'interference', 'scan', 'survey'],
  input: {
    device_id: deviceInput.optional().describe('Only what this access point hears'),
    band: bandInput.optional(),
    since: sinceInput('24h'),
    ...window,
  },
  async run(input, context) {
    const { device_id, band, since } = input;
    await requireClassic(context, 'listing neighbouring networks');
    const [sightings, names, listener] = await Promise.all([
      querySite(context, '/stat/rogueap', { within: hoursSince(since) }),
      deviceNames(context),
      device_id === undefined ? undefined : chooseDevice(context, device_id),
    ]);
    const heard = sightings.filter((row) => !listener || mac(row.ap_mac) === listener.macAddress);
    const neighbours = mergeSightings(heard, names).filter((one) => !band || one.band === band);
    return windowOf(neighbours, input);
  },
});

/** The controller has a row for each access point that hears a network. The loudest describes it. */
function mergeSightings(sightings: JsonObject[], names: DeviceNames) {
  const loudness = (row: JsonObject) => number(row.signal) ?? -Number.MAX_VALUE;
  const byBssid = new Map<unknown, [JsonObject, ...JsonObject[]]>();
  for (const row of sightings.toSorted((one, other) => loudness(other) - loudness(one))) {
    const key = mac(row.bssid) ?? row;
    byBssid.set(key, [...(byBssid.get(key) ?? []), row]);
  }
  return [...byBssid.values()].map((rows) => {
    const [loudest] = rows;
    const listeners = rows.flatMap(({ ap_mac }) => names.get(mac(ap_mac)) ?? mac(ap_mac) ?? []);
    return {
      ssid: text(loudest.essid),
      bssid: mac(loudest.bssid),
      band: bandOf(loudest.band ?? loudest.radio),
      channel: number(loudest.channel),
      width_mhz: number(loudest.bw),
      signal_dbm: number(loudest.signal),
      security: text(loudest.security),
      rogue: rows.some((row) => boolean(row.is_rogue)),
      device_names: [...new Set(listeners)],
      last_seen_at: epochTime(Math.max(...rows.map((row) => number(row.last_seen) ?? 0))),
    };
  });
}
