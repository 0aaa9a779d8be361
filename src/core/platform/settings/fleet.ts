import { duration } from '../../util/values.ts';
import { optionalSetting, positiveCount, setting } from './settings.ts';

export const SWEEP_CONCURRENCY = setting(
  'UNIFI_FLEET_FANOUT_CONCURRENCY',
  positiveCount,
  '128',
  'Consoles that a sweep asks at once.',
);
export const SWEEP_TIMEOUT = setting(
  'UNIFI_FLEET_FANOUT_TIMEOUT_SECONDS',
  duration,
  '15',
  'Time that a sweep allows each console.',
);
export const SWEEP_DEADLINE = optionalSetting(
  'UNIFI_FLEET_FANOUT_DEADLINE_SECONDS',
  duration,
  'Time allowed for a whole sweep. Unset, the command line has no deadline and MCP has 60 seconds.',
);
