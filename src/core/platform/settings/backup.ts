import { duration } from '../../util/values.ts';
import { setting } from './settings.ts';

export const BACKUP_TIMEOUT = setting(
  'UNIFI_BACKUP_TIMEOUT',
  duration,
  '10m',
  'Time for a controller to make a backup, in place of UNIFI_REQUEST_TIMEOUT.',
);
