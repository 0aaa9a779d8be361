import { toolCommand } from '../../cli/command.ts';
import type { Column } from '../../cli/render/view.ts';
import { radios } from '../../core/products/network/radios/radio.resource.ts';
import { formatValue } from '../../cli/render/format.ts';
import type { listRadioNeighbours } from '../../core/products/network/radios/neighbours.tools.ts';
import { ago, inUnits } from '../figures.ts';
import { resourceCommands } from '../resource-commands.ts';
import { column, reversible } from '../resource-views.ts';

export const topics = { radio: "See and change access points' radios" };

const SITE = '--site "Harbour Dental"';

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

const radioCommands = resourceCommands(radios, 'radio', {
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

export default {
  ...radioCommands,
  'radio neighbours': toolCommand<typeof listRadioNeighbours>({
    tool: 'list_radio_neighbours',
    args: ['device_id'],
    examples: [
      ['See whose Wi-Fi is nearby', `radio neighbours ${SITE}`],
      ['See what one hears on 2.4 GHz', `radio neighbours "Lobby AP" --band 2.4 ${SITE}`],
    ],
    view: {
      empty: 'No other networks were heard.',
      columns: [
        { header: 'SSID', value: (row) => row.ssid ?? '(hidden)' },
        { header: 'BAND', value: (row) => inUnits(row.band, ' GHz') },
        { header: 'CHANNEL', value: (row) => row.channel, align: 'right' },
        { header: 'SIGNAL', value: (row) => inUnits(row.signal_dbm, ' dBm'), align: 'right' },
        { header: 'HEARD BY', value: (row) => row.device_names, wrap: true },
        { header: 'ROGUE', value: (row) => row.rogue || null, tone: () => 'bad', optional: true },
        { header: 'WIDTH', value: (row) => inUnits(row.width_mhz, ' MHz'), optional: true },
        { header: 'LAST HEARD', value: (row) => ago(row.last_seen_at), optional: true },
        { header: 'BSSID', value: (row) => row.bssid, optional: true },
        { header: 'SECURITY', value: (row) => row.security, optional: true },
      ],
    },
  }),
};
