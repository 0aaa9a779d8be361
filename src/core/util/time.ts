export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/** Rounded up, for an API that takes a period in whole hours. */
export const hoursSince = (moment: Date) =>
  Math.max(1, Math.ceil((Date.now() - moment.getTime()) / HOUR_MS));
