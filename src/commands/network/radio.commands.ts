import type { Column } from '../../cli/render/view.ts';
import { radios } from '../../core/products/network/radios/radio.resource.ts';
import { formatValue } from '../../cli/render/format.ts';
import { resourceCommands } from '../resource-commands.ts';
import { column, reversible } from '../resource-views.ts';

export const topics = { radio: "See and change access points' radios" };

const SITE = '--site "Harbour Dental"';

const inUnits = (value: unknown, unit: string) =>
  value === null || value === undefined ? null : `${formatValue(value)}${unit}`;

const percent = (header: string, field: string): Column => ({
  header,
  align: 'right',
  value: (row) => inUnits(row[field], '%'),
});

/** What the radio is using now, then the setting where that says something else. */
const withSetting = (now: unknown, setting: unknown) =>
  now === null || formatValue(now) === formatValue(setting)
    ? setting
    : `${formatValue(now)} (${formatValue(setting)})`;

export default resourceCommands(radios, 'radio', {
  columns: [
    column('DEVICE', 'device_name'),
    { header: 'BAND', value: (row) => inUnits(row.band, ' GHz') },
    { header: 'CHANNEL', value: (row) => withSetting(row.current_channel, row.channel) },
    { header: 'WIDTH', value: (row) => inUnits(row.width_mhz ?? row.ht, ' MHz') },
    {
      header: 'POWER',
      value: (row) => withSetting(inUnits(row.power_dbm, ' dBm'), row.tx_power_mode),
    },
    column('CLIENTS', 'clients', { align: 'right' }),
    percent('OUR AIRTIME', 'airtime_own_percent'),
    percent("OTHERS'", 'airtime_others_percent'),
  ],
  list: [
    ["See a site's channels and airtime", `radio list ${SITE}`],
    ["See one access point's", `radio list "Lobby AP" ${SITE}`],
  ],
  get: [['Show the 5 GHz radio', `radio get "Lobby AP" 5 ${SITE}`]],
  update: {
    view: reversible('Updated the {band} GHz radio of {device_name}.'),
    examples: [
      ['Fix its channel and width', `radio update "Lobby AP" 5 --channel 44 --width 80 ${SITE}`],
      ['Turn it down', `radio update "Lobby AP" 2.4 --power low ${SITE}`],
    ],
  },
});
