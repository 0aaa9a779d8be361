import * as z from 'zod';
import { ROLES, WRITE_TIERS } from '../roles.ts';
import { commaList, flag, optionalSetting, setting, text } from './settings.ts';

export const LOCAL_ROLE = setting(
  'UNIFI_STDIO_ROLE',
  z.string().toLowerCase().pipe(z.enum(ROLES)),
  'fleet-admin',
  'The role of the local caller, on the command line or over stdio.',
);
export const TOKEN = {
  ...optionalSetting(
    'UNIFI_TOKEN',
    text.min(1, 'it is set, but empty'),
    'An issued token to act as: on the server of UNIFI_SERVER or `unifi login`, or else on this machine.',
  ),
  // A script whose secret is missing must not run with the local user's rights instead.
  refusesEmpty: true,
};
export const READ_ONLY = setting(
  'UNIFI_READ_ONLY',
  flag,
  'false',
  'Refuses and hides every write.',
);
export const FORCE_DRY_RUN = setting(
  'UNIFI_DRY_RUN',
  flag,
  'false',
  'Turns every write into a preview.',
);
export const MCP_UNATTENDED = optionalSetting(
  'MCP_UNATTENDED',
  z.string().toLowerCase().pipe(z.enum(WRITE_TIERS)),
  "write, destructive or fleet-admin: up to this tier, an MCP client's `confirm` is enough, and no person is asked.",
);
export const MCP_ALLOW_SECRETS = setting(
  'MCP_ALLOW_SECRETS',
  flag,
  'false',
  'Lets an MCP client with the admin role reveal secrets, and receive those that it creates. A remote command line needs it for --show-secrets and backups.',
);
export const CREDENTIAL_KEYS = optionalSetting(
  'UNIFI_FLEET_CREDENTIAL_KEY',
  commaList,
  'Keys that encrypt stored credentials, newest first, separated by commas. Each is 32 bytes in base64, or a passphrase. Without it, a key file is generated in the data directory.',
);
