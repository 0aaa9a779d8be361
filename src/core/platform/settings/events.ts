import { duration } from '../../util/values.ts';
import { passwordSetting, positiveCount, setting } from './settings.ts';

export const WEBHOOK_SECRET = passwordSetting(
  'WEBHOOK_SECRET',
  'Opens /webhooks/unifi to requests that are signed with it, or carry it as a bearer token.',
);
export const EVENTS_PER_MINUTE = setting(
  'UNIFI_EVENTS_PER_MINUTE',
  positiveCount,
  '100',
  'Events that the webhook takes from one site in a minute.',
);
export const EVENT_RETENTION = setting(
  'UNIFI_EVENT_RETENTION',
  duration,
  '30d',
  'How long an event is kept.',
);
export const MAX_EVENTS = setting(
  'UNIFI_MAX_EVENTS',
  positiveCount,
  '100000',
  'The most events kept. The oldest go first.',
);
