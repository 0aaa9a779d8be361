import { duration } from '../../util/values.ts';
import { setting } from './settings.ts';

export const UNDO_RETENTION = setting(
  'UNIFI_UNDO_RETENTION',
  duration,
  '7d',
  'How long a change can be undone, after which its saved former state is deleted.',
);

export const CHANGE_LEASE = setting(
  'UNIFI_CHANGE_LEASE',
  duration,
  '10s',
  'How long a killed change keeps other changes to the same object waiting.',
);
