import * as z from 'zod';
import { optionalSetting, setting } from './settings.ts';

export const LOG_LEVEL = setting(
  'LOG_LEVEL',
  z
    .string()
    .toLowerCase()
    // The unprefixed variable is shared with other programs, which name their levels differently.
    .transform((level) => {
      if (level.startsWith('warn')) return 'warn';
      return ['error', 'critical', 'fatal'].includes(level) ? 'error' : 'info';
    }),
  'info',
  'The least that a server or a worker logs: info, warn or error.',
);

export const LOG_FORMAT = optionalSetting(
  'UNIFI_LOG_FORMAT',
  z
    .string()
    .toLowerCase()
    .pipe(z.enum(['json', 'text'])),
  'How a server or a worker logs: json or text. By default, text on a terminal and JSON elsewhere.',
);
