// The figures that the controller keeps a history of, by the report that holds them.

export type ReportScope = 'site' | 'gw' | 'ap' | 'user';

export interface TrendMetric {
  metric: string;
  unit: string;
  attribute: string;
  /** Turns a bucket's value into the unit. */
  factor?: (bucketSeconds: number) => number;
}

const traffic = (metric: string, attribute: string): TrendMetric => ({
  metric,
  unit: 'Mbit/s',
  attribute,
  factor: (bucketSeconds) => 8 / 1e6 / bucketSeconds,
});

const percent = (metric: string, attribute: string) => ({ metric, unit: '%', attribute });
const clients = { metric: 'clients', unit: '', attribute: 'num_sta' };

export const TREND_METRICS: Record<ReportScope, TrendMetric[]> = {
  site: [clients, traffic('download', 'wan-rx_bytes'), traffic('upload', 'wan-tx_bytes')],
  gw: [percent('gateway_cpu', 'cpu'), percent('gateway_memory', 'mem')],
  ap: [
    clients,
    traffic('traffic', 'bytes'),
    percent('airtime_2.4', 'ng-cu_total'),
    percent('airtime_5', 'na-cu_total'),
    percent('airtime_6', '6e-cu_total'),
  ],
  user: [
    { metric: 'signal', unit: 'dBm', attribute: 'signal' },
    { metric: 'link_rate', unit: 'Mbit/s', attribute: 'tx_rate', factor: () => 1 / 1000 },
  ],
};
