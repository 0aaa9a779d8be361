import * as z from 'zod';
import { flag, optionalSetting, positiveCount, setting, text } from './settings.ts';

export const SELECTED_CONTROLLER = optionalSetting(
  'UNIFI_CONTROLLER',
  text,
  'The controller to use where a call names none.',
);
export const DEFAULT_SITE = setting(
  'UNIFI_DEFAULT_SITE',
  text,
  'default',
  'The site that a read uses where a console has several and the call names none.',
);
export const API_KEY = optionalSetting(
  'UNIFI_API_KEY',
  text,
  'Makes a controller named "default" without registering it: a cloud account, or the console at UNIFI_LOCAL_HOST.',
);
export const API_TYPE = optionalSetting(
  'UNIFI_API_TYPE',
  z
    .string()
    .toLowerCase()
    .pipe(z.enum(['local', 'cloud', 'cloud-v1', 'cloud-ea'])),
  'Whether UNIFI_API_KEY is for a local console or the cloud. Unset, UNIFI_LOCAL_HOST decides.',
);
export const CLOUD_API_URL = setting(
  'UNIFI_CLOUD_API_URL',
  text,
  'https://api.ui.com',
  'The address of every cloud account that was given none of its own.',
);
export const LOCAL_HOST = optionalSetting(
  'UNIFI_LOCAL_HOST',
  text,
  'The console that UNIFI_API_KEY belongs to.',
);
export const LOCAL_PORT = optionalSetting(
  'UNIFI_LOCAL_PORT',
  positiveCount.max(65_535),
  "That console's port, where the host names none.",
);
export const LOCAL_FINGERPRINT = optionalSetting(
  'UNIFI_LOCAL_FINGERPRINT',
  text,
  "The SHA-256 of that console's certificate.",
);
export const LOCAL_CA_FILE = optionalSetting(
  'UNIFI_LOCAL_CA_FILE',
  text,
  "A PEM file of the roots that sign that console's certificate.",
);
export const LOCAL_VERIFY_SSL = setting(
  'UNIFI_LOCAL_VERIFY_SSL',
  flag,
  'true',
  'Set to false to accept any certificate from that console.',
);
