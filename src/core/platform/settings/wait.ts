import { duration } from '../../util/values.ts';
import { setting } from './settings.ts';

export const WAIT_INTERVAL = setting(
  'UNIFI_WAIT_INTERVAL',
  duration,
  '2s',
  'The pause between polls of a device that --wait is following.',
);
