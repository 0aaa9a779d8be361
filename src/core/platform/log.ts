import type { JsonObject } from '../util/values.ts';

export const LOG_LEVELS = ['info', 'warn', 'error'] as const;

/** Where a server or a worker says what it does. The door decides on the form. */
export type Log = (
  level: (typeof LOG_LEVELS)[number],
  message: string,
  fields?: JsonObject,
) => void;
