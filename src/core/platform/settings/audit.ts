import { flag, optionalSetting, setting, text } from './settings.ts';

export const AUDIT_FAIL_CLOSED = setting(
  'UNIFI_AUDIT_FAIL_CLOSED',
  flag,
  'true',
  'Refuses a change whose attempt cannot be written to the audit log.',
);
export const AUDIT_CHAIN_KEY = optionalSetting(
  'UNIFI_AUDIT_CHAIN_KEY',
  text,
  'Signs each audit record with HMAC-SHA256. Every process that shares the store needs the same key.',
);
