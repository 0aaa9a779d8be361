import * as z from 'zod';
import { duration } from '../../util/values.ts';
import { isLoopback } from '../http/address.ts';
import { optionalSetting, positiveCount, setting, text } from './settings.ts';

const encryptedUrl = z.string().refine((given) => {
  const url = URL.canParse(given) ? new URL(given) : undefined;
  return url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopback(url.hostname));
}, 'expected an https:// URL, or http:// for loopback');

export const HEARTBEAT_URL = optionalSetting(
  'UNIFI_FLEET_WORKER_HEARTBEAT_URL',
  encryptedUrl,
  'A URL that a worker fetches every health interval while it is working, so that a monitor notices its death.',
);
export const ALERT_HISTORY_DAYS = setting(
  'UNIFI_ALERT_HISTORY_DAYS',
  positiveCount,
  '30',
  'For how many days a resolved alert is kept.',
);
export const SCHEDULED_BACKUP_DIR = optionalSetting(
  'UNIFI_FLEET_WORKER_BACKUP_DIR',
  text,
  'A folder into which a worker backs up every console. Unset, it takes no backups.',
);
export const SCHEDULED_BACKUP_INTERVAL = setting(
  'UNIFI_FLEET_WORKER_BACKUP_SECONDS',
  duration,
  '1d',
  'How often a worker takes those backups.',
);
export const SCHEDULED_BACKUP_KEEP = optionalSetting(
  'UNIFI_FLEET_WORKER_BACKUP_KEEP',
  positiveCount,
  "How many of each console's backups a worker keeps. Unset, it deletes none.",
);
export const SCHEDULED_REVIEW_INTERVAL = optionalSetting(
  'UNIFI_FLEET_WORKER_SECURITY_SECONDS',
  duration,
  'How often a worker runs `security review`, and alerts on new high findings. Unset, it runs none.',
);
