// When steps may start: from a set time, and in certain hours of the day in some time zone.
import { DAY_MS, MINUTE_MS } from '../../util/time.ts';
import { momentIn } from '../../util/time-zone.ts';
import { futureMoment } from '../../util/values.ts';
import type { RolloutOptions, SiteWork } from './model.ts';

/** In place of a time zone's name: each site's own. */
export const SITE_ZONE = 'site';

const WINDOW = /^([01]?\d|2[0-3]):([0-5]\d)\s*[-–]\s*([01]?\d|2[0-4]):([0-5]\d)$/;
const DAY_MINUTES = 24 * 60;

/** Its ends in minutes after midnight; undefined for what is not a window, or is an empty one. */
export function parseWindow(text: string): { from: number; to: number } | undefined {
  const match = WINDOW.exec(text.trim());
  if (!match) return undefined;
  const minutes = (at: number) => Number(match[at]) * 60 + Number(match[at + 1]);
  const [from, to] = [minutes(1), minutes(3)];
  return from === to || to > DAY_MINUTES ? undefined : { from, to };
}

function clockIn(timeZone: string) {
  const time = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
  return new Intl.DateTimeFormat('en-GB', { timeZone, ...time });
}

/** Reads the zone's own clock each time, so a change to summer time needs no arithmetic. */
export function windowTest(window: string, timeZone: string): (at: number) => boolean {
  const ends = parseWindow(window);
  if (!ends) throw new Error(`"${window}" is not a window.`);
  const { from, to } = ends;
  const clock = clockIn(timeZone);
  return (at) => {
    const now = minuteOfDay(clock, at);
    return from < to ? now >= from && now < to : now >= from || now < to;
  };
}

function minuteOfDay(clock: Intl.DateTimeFormat, at: number): number {
  const [hour = 0, minute = 0] = clock.format(at).split(':').map(Number);
  return hour * 60 + minute;
}

type WindowOptions = Pick<RolloutOptions, 'window' | 'timezone'>;

/** Gives a test of whether a site's window is open now. */
export function windowOf({ window, timezone }: WindowOptions): (site: SiteWork) => boolean {
  if (!window) return () => true;
  const tests = new Map<string, (at: number) => boolean>();
  return (site) => {
    const zone = (timezone === SITE_ZONE ? site.timezone : timezone) ?? 'UTC';
    const test = tests.get(zone) ?? windowTest(window, zone);
    tests.set(zone, test);
    return test(Date.now());
  };
}

export function describeWindow({ window, timezone }: WindowOptions): string {
  return `${window ?? ''} (${timezone === SITE_ZONE ? "each site's own time" : (timezone ?? '')})`;
}

const TIME_OF_DAY = /^([01]?\d|2[0-3]):([0-5]\d)$/;

/** The moment that `--at` names. A time of day is its next occurrence. Undefined if it is no time. */
export function parseStart(text: string, timeZone = 'UTC', now = Date.now()): number | undefined {
  const [, hour, minute] = TIME_OF_DAY.exec(text) ?? [];
  if (hour && minute) {
    const [clock, wanted] = [clockIn(timeZone), Number(hour) * 60 + Number(minute)];
    // Stepping by minutes is right on the nights when summer time skips or repeats an hour.
    for (let at = now - (now % MINUTE_MS) + MINUTE_MS; at < now + 3 * DAY_MS; at += MINUTE_MS) {
      if (minuteOfDay(clock, at) === wanted) return at;
    }
  }
  return momentIn(timeZone, text, futureMoment);
}
