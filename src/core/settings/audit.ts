import { flag, setting } from './settings.ts';

export const AUDIT_FAIL_CLOSED = setting(
  'UNIFI_AUDIT_FAIL_CLOSED',
  flag,
  'true',
  'Refuses a change whose attempt cannot be written to the audit log.',
);
