import { formatBytes } from '../../cli/render/format.ts';
import type { View } from '../../cli/render/view.ts';
import { placeTitle } from '../../core/fleet/place-title.ts';
import type { listClientHistory } from '../../core/products/network/clients/history.tools.ts';
import type { listClients } from '../../core/products/network/clients/list.tools.ts';
import type { listTopClients } from '../../core/products/network/clients/top.tools.ts';
import type { ResultOf } from '../../core/tool/tool.ts';
import { ageOfTime, ago, inUnits, noteOf, timeColumn } from '../figures.ts';
import { numberColumn } from '../fleet/columns.ts';

type ViewOf<Tool> =
  ResultOf<Tool> extends { data: (infer Row)[] } ? View<ResultOf<Tool>, Row> : never;

const words = (...parts: (string | null)[]) => parts.filter(Boolean).join(' ');

/** On a narrow terminal, the optional columns go from the right. */
export const clientsView: ViewOf<typeof listClients> = {
  empty: 'No clients.',
  summary: noteOf,
  columns: [
    { header: 'NAME', value: (row) => row.name ?? row.macAddress },
    { header: 'IP', value: (row) => row.ipAddress },
    {
      header: 'CONNECTED TO',
      value: ({ uplinkName, uplinkMacAddress, uplinkPortIdx: port }) =>
        words(uplinkName ?? uplinkMacAddress, port === null ? null : `port ${port}`),
      tone: (row) => (row.connected ? undefined : 'dim'),
    },
    {
      header: 'LAST SEEN',
      value: (row) => (row.connected ? null : (ago(row.lastSeenAt) ?? 'unknown')),
      optional: true,
    },
    numberColumn('SIGNAL', (row) => row.signalDbm, ' dBm'),
    {
      header: 'WI-FI',
      value: (row) => words(row.ssid, inUnits(row.band, ' GHz')) || null,
      optional: true,
    },
    numberColumn('LINK', ({ downloadLinkMbps: rate }) => rate && Math.round(rate), ' Mbit/s'),
    numberColumn('RETRIES', ({ retryPercent: share }) => share && Math.round(share), '%'),
    {
      header: 'DOWN/UP',
      value: ({ downloadBytes: down, uploadBytes: up }) =>
        down === null ? null : `${formatBytes(down)} / ${formatBytes(up)}`,
      optional: true,
    },
    { header: 'MAC', value: (row) => row.macAddress, optional: true },
    { header: 'TYPE', value: (row) => row.type, optional: true },
  ],
};

const change = (before: string | null, after: string | null) =>
  before === null ? after : `${before} → ${after ?? '?'}`;

export const historyView: ViewOf<typeof listClientHistory> = {
  empty: 'It neither connected nor left in that time.',
  summary: noteOf,
  columns: [
    timeColumn,
    'event',
    { header: 'WHERE', value: (row) => change(row.previous_device_name, row.device_name) },
    {
      header: 'SIGNAL',
      value: (row) => change(inUnits(row.previous_signal_dbm, ''), inUnits(row.signal_dbm, ' dBm')),
      optional: true,
    },
    {
      header: 'WI-FI',
      value: (row) => words(row.ssid, inUnits(row.band, ' GHz')) || null,
      optional: true,
    },
    numberColumn('CHANNEL', (row) => row.channel),
  ],
};

export const topView: ViewOf<typeof listTopClients> = {
  empty: 'No traffic was counted.',
  columns: [
    { header: 'SITE', value: placeTitle },
    { header: 'NAME', value: (row) => row.name ?? row.mac },
    { header: 'DOWN', value: (row) => formatBytes(row.download_bytes), align: 'right' },
    { header: 'UP', value: (row) => formatBytes(row.upload_bytes), align: 'right' },
    { header: 'OVER', value: (row) => ageOfTime(row.since), align: 'right' },
    { header: 'MOSTLY', value: (row) => row.application_name, optional: true },
    { header: 'MAC', value: (row) => row.mac, optional: true },
  ],
  summary({ applications }) {
    const totals = applications.map(
      ({ name, download_bytes, upload_bytes }) =>
        `${name} ${formatBytes(download_bytes + upload_bytes)}`,
    );
    return totals.length > 0 ? `By application: ${totals.join(', ')}.` : undefined;
  },
};
