import { optionalSetting, text } from './settings.ts';

export const SERVER = optionalSetting(
  'UNIFI_SERVER',
  text,
  'The URL of a `unifi mcp serve --http` through which commands run, with UNIFI_TOKEN. It wins over `unifi login`.',
);
export const SERVER_FINGERPRINT = optionalSetting(
  'UNIFI_SERVER_FINGERPRINT',
  text,
  "The SHA-256 fingerprint of that server's certificate, if it is self-signed.",
);
