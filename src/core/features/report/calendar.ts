// A report's period, days and dates, in its time zone.
import type { Settings } from '../../platform/settings/settings.ts';
import { fromWallClock, momentIn, offsetMs } from '../../util/time-zone.ts';
import { pastMoment } from '../../util/values.ts';
import { divide, periodOf } from '../monitoring/history/period.ts';

const MOST_BARS = 62;

interface PeriodAsTyped {
  since?: string | undefined;
  until?: string | undefined;
  timezone: string;
}

export type ReportCalendar = ReturnType<typeof calendarOf>;

export function calendarOf({ since, until, timezone }: PeriodAsTyped, settings: Settings) {
  const dateOf = (text: string | undefined) => {
    const time = text === undefined ? undefined : momentIn(timezone, text, pastMoment);
    return time === undefined ? undefined : new Date(time);
  };
  const period = periodOf({ since: dateOf(since), until: dateOf(until) }, settings);
  const formatOf = (options: Intl.DateTimeFormatOptions) =>
    new Intl.DateTimeFormat('en-GB', { ...options, timeZone: timezone });
  const formatter = (options: Intl.DateTimeFormatOptions) => {
    const format = formatOf(options);
    return (time: number) => format.format(time);
  };
  const shortDate = formatter({ day: 'numeric', month: 'short' });

  const wallClock = {
    since: period.since + offsetMs(timezone, period.since),
    until: period.until + offsetMs(timezone, period.until),
  };
  const daysPerBar = Math.max(1, Math.ceil(divide(wallClock).length / MOST_BARS));
  const starts = [
    period.since,
    ...divide(wallClock, daysPerBar)
      .slice(1)
      .map((part) => fromWallClock(timezone, part.since)),
  ];
  const { timeZone } = formatOf({}).resolvedOptions();
  return {
    period,
    /** The period as the zone's clocks read, for figures that are stored by UTC day. */
    wallClock,
    daysPerBar,
    /** The period cut at the zone's midnights. */
    bars: starts.map((start, at) => {
      return { since: start, until: starts[at + 1] ?? period.until, label: shortDate(start) };
    }),
    zoneName: timeZone === 'UTC' ? 'UTC' : `the time zone ${timezone.replaceAll('_', ' ')}`,
    shortDate,
    longDate: formatter({ day: 'numeric', month: 'long', year: 'numeric' }),
    dateAndTime: formatter({ dateStyle: 'medium', timeStyle: 'short' }),
  };
}
