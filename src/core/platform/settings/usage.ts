import { flag, positiveCount, setting } from './settings.ts';

export const USAGE = setting(
  'UNIFI_USAGE',
  flag,
  'true',
  'Keeps local counts and timings of tool calls, for `unifi tools usage`.',
);

export const USAGE_MAX_ROWS = setting(
  'UNIFI_USAGE_MAX_ROWS',
  positiveCount,
  '20000',
  'The most usage summaries kept, each of one tool in one hour. The oldest go first.',
);
