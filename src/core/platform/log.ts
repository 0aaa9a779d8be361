import type { JsonObject } from '../util/values.ts';

export const LOG_LEVELS = ['info', 'warn', 'error'] as const;

/** The log of a server or a worker. The adapter chooses the format. */
export type Log = (
  level: (typeof LOG_LEVELS)[number],
  message: string,
  fields?: JsonObject,
) => void;
