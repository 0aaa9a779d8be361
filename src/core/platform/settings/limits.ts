import { megabytes, positiveCount, setting } from './settings.ts';

export const MAX_CONTROLLERS = setting(
  'UNIFI_MAX_CONTROLLERS',
  positiveCount,
  '50000',
  'Controllers in the registry or in one file.',
);
export const MAX_INPUT_BYTES = setting(
  'UNIFI_MAX_INPUT_MB',
  megabytes,
  '20',
  'Size of an input file or JSON argument.',
);
export const MAX_INPUT_DEPTH = setting(
  'UNIFI_MAX_INPUT_DEPTH',
  positiveCount,
  '64',
  'Nesting of an input file or JSON argument.',
);
export const MAX_REPLY_BYTES = setting(
  'UNIFI_MAX_REPLY_MB',
  megabytes,
  '128',
  'Size of one API reply, or of all the pages of a listing, after decompression. Downloads stream and are exempt.',
);
export const MAX_PAGES = setting(
  'UNIFI_MAX_PAGES',
  positiveCount,
  '10000',
  'Pages in one listing.',
);
export const MAX_CLOUD_ROWS = setting(
  'UNIFI_MAX_CLOUD_ROWS',
  positiveCount,
  '50000',
  'Consoles, or sites, that one cloud account lists.',
);
export const MAX_INLINE_FILE_BYTES = setting(
  'UNIFI_MAX_INLINE_FILE_MB',
  megabytes,
  '4',
  'Size of a file returned inside a result, as over MCP.',
);
