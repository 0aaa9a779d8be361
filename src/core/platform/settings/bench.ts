import { duration } from '../../util/values.ts';
import { commaList, megabytes, positiveCount, setting, text } from './settings.ts';

export const WRK_PATH = setting(
  'UNIFI_WRK_PATH',
  text,
  'wrk',
  'The wrk program: a path, or a name to find on PATH.',
);
export const BENCH_ALLOW_HOSTS = setting(
  'UNIFI_BENCH_ALLOW_HOSTS',
  commaList,
  '',
  'Hosts that may be load tested, beside loopback and local controllers: HOST or HOST:PORT, separated by commas.',
);
export const BENCH_MAX_DURATION = setting(
  'UNIFI_BENCH_MAX_DURATION',
  duration,
  '5m',
  'Length of one load test.',
);
export const BENCH_MAX_THREADS = setting(
  'UNIFI_BENCH_MAX_THREADS',
  positiveCount,
  '16',
  'Threads in one load test.',
);
export const BENCH_MAX_CONNECTIONS = setting(
  'UNIFI_BENCH_MAX_CONNECTIONS',
  positiveCount,
  '1000',
  'Connections in one load test.',
);
export const BENCH_MAX_REQUEST_BYTES = setting(
  'UNIFI_BENCH_MAX_REQUESTS_MB',
  megabytes,
  '32',
  "Size of a load test's distinct requests, once variables are filled in. Each thread holds a copy.",
);
