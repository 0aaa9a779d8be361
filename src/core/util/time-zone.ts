// Wall-clock time in a named time zone.
import type * as z from 'zod';
import { MINUTE_MS } from './time.ts';

const WITHOUT_OFFSET = /^\d{4}-\d\d-\d\d([T ][\d:.]+)?$/i;

export function isTimeZone(timeZone: string): boolean {
  try {
    offsetMs(timeZone, 0);
    return true;
  } catch {
    return false;
  }
}

/** How far the zone's clocks are ahead of UTC at that moment. */
export function offsetMs(timeZone: string, at: number): number {
  const format = new Intl.DateTimeFormat('en-GB', { timeZone, timeZoneName: 'longOffset' });
  const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(format.format(at)) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * MINUTE_MS;
}

/** The moment at which the zone's clocks show what UTC's show at `wallClock`. */
export function fromWallClock(timeZone: string, wallClock: number): number {
  return wallClock - offsetMs(timeZone, wallClock - offsetMs(timeZone, wallClock));
}

/** Parses a moment, taking a date or time with no offset to be the zone's. Undefined if invalid. */
export function momentIn(timeZone: string, text: string, moment: z.ZodType<Date>) {
  const asUtc = moment.safeParse(text).data?.getTime();
  if (asUtc === undefined || !WITHOUT_OFFSET.test(text.trim())) return asUtc;
  return fromWallClock(timeZone, asUtc);
}
